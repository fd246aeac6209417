"""Candidates for the issuer and the recipient: each piece of a line that could be a name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.folding import plain
from pipelines.domain.names import TITLES, mend_legal_form, parse_name
from pipelines.fields.candidates import Candidate, bucket, cues

# A name may start after one of these, and end before one.
BREAK = re.compile(
    r"\s*[|•·●∙▪■♦:;©®™*()_=]+\s*|\s[-\N{EN DASH}\N{EM DASH}/.]+\s?|[,\N{EN DASH}\N{EM DASH}]\s*|-\s"
    r"|\s(?=\d{2})|(?<=\d\d)\s|\s(?=www\.|\S+@|(?i:tel|[cn]\.?i\.?f|p\.? ?iva|r\.?u\.?t|vat|abn)\b)"
)
# Words that lead up to a name with no punctuation between.
LEAD = re.compile(
    r"(?i)(?:^|(?<=\s))(?:z\.? ?h(?:d|dn|änden)?|attn?|attention|f\.?a\.?o|c/o|c\.a|t\.? ?a\.? ?v"
    r"|t\.n\.v|to|for|from|by|at|of|bei|von|an|ihre?|de|chez|par|da|van|bij|spett\.? ?le|spettabile"
    r"|herrn?|frau|firma|cliente?|customer|name|choosing|die)\b\.?\s+"
)
LAST_WORD = re.compile(r"\S+(?=\s)")
DOMAIN = re.compile(r"(?:@|www\.|https?://(?:www\.)?)([\w-]+(?:\.[\w-]+)*)\.[a-z]{2,}")
EDGE = " ,;:-*#·\N{EM DASH}\"'"
LONGEST, MOST_BREAKS = 10, 2  # in words; within one name


def name_candidates(document: DocumentLayout) -> Iterator[Candidate]:
    hosts = (host.split(".") for host in DOMAIN.findall(document.text.lower()))
    domains = {parse_name(part).key for parts in hosts for part in (parts[0], parts[-1])}
    everything = re.sub(r"[\W_]", "", plain(document.text))
    for page in dict.fromkeys([document.pages[0], document.pages[-1]]):
        for line in page.lines:
            for span, value, extent in _pieces(line):
                name, words = parse_name(value), re.findall(r"[^\W_]+", plain(value))
                longest = max(words[: len(name.words)] or words, key=len)
                facts = cues(
                    extent=extent,
                    legal_form=bool(name.legal_form),
                    cut_short=bool(re.search(r"[&+]$", value)),
                    person_title=words[0] in TITLES,
                    name_words=bucket(len(name.words)),
                    domain=_likeness(name.words, domains) if domains else None,
                    echoes=bucket(everything.count("".join(words[: len(name.words)]))),
                    word_echoes=bucket(everything.count(longest)),
                )
                yield Candidate("name", mend_legal_form(value), span, facts)


def _pieces(line: LayoutLine) -> Iterator[tuple[TextSpan, str, str]]:
    """Each with its text, and with how it was cut out."""
    text = line.text
    if not re.search(r"[^\W\d_]{2}", text):
        return
    breaks = [found.span() for found in BREAK.finditer(text)]
    starts = {found.end(): "lead" for found in LEAD.finditer(text)} | {end: "break" for _, end in breaks}
    ends = {start: "break" for start, _ in breaks}
    ends |= {found.end(): "form" for found in LAST_WORD.finditer(text) if _is_legal_form(found[0])}
    seen, rest = set(), _continuation(line)
    in_order = sorted((ends | {len(text): "line"}).items())
    for start, opening in (starts | {0: "line"}).items():
        later = [(end, how) for end, how in in_order if end > start]
        for end, closing in later[: MOST_BREAKS + 1]:
            value = text[start:end].strip(EDGE)
            if value not in seen and _may_be_name(value, starts_line=opening == "line"):
                seen.add(value)
                span = TextSpan(line, at := text.index(value, start), at + len(value))
                yield span, value, f"{opening} {closing}"
                if closing == "line" and rest:
                    yield span, f"{value} {rest[0]}", f"next line {rest[1]}"


def _continuation(line: LayoutLine) -> tuple[str, str] | None:
    """The next line, where a long name may go on in it, and what speaks for that."""
    below = line.below(reach=0.9)
    if not below or not line.lines_up_with(below) or re.search(r"[\d:@]", below.text):
        return None
    rest = below.text.strip(EDGE)
    if not 0 < len(rest.split()) <= LONGEST / 2 or len(rest) < 2:
        return None
    signs = cues(
        large=min(line.height, below.height) > 1.15 * line.page.usual_height,
        joined=bool(
            re.search(r"(?:[&+-]|\b[a-z]{2,3})$", line.text) or re.match(r"[&+]|[a-z]{1,3} [A-Z]", rest)
        ),
        legal_form=bool(parse_name(f"x {rest}").legal_form),
        short=" " not in rest or len(rest) < len(line.text) / 2,
    )
    return (rest, " ".join(signs)) if signs else None


@lru_cache(maxsize=8192)
def _is_legal_form(word: str) -> bool:
    return len(word) < 14 and parse_name(f"x {word}").key == "x"


def _may_be_name(text: str, *, starts_line: bool) -> bool:
    words = text.split()
    return (
        0 < len(words) <= LONGEST
        and sum(map(str.isalpha, text)) >= max(2, 2 * sum(map(str.isdigit, text)))
        and not re.search(r"[:@%€$£|]|\d{4}", text)
        and text.count("(") == text.count(")")
        and (starts_line or not text.islower())
        and sum(word.islower() and len(word) > 3 for word in words) <= 3
        and not any(first.endswith(".") and len(first) > 6 for first, _ in pairwise(words[:-1]))
        and not _is_legal_form(text)
    )


def _likeness(words: tuple[str, ...], domains: set[str]) -> str:
    """Between a name and the hosts of the document's web and e-mail addresses."""
    key, initials = "".join(words), "".join(word[0] for word in words)
    if key in domains:
        return "same"
    if any(min(len(key), len(domain)) > 2 and (key in domain or domain in key) for domain in domains):
        return "within"
    if any(len(word) > 3 and word in domain for word in words for domain in domains):
        return "word"
    return "initials" if len(initials) > 1 and any(host.startswith(initials) for host in domains) else "none"
