"""Names of companies and people, reduced to what tells one from another."""

import re
from functools import lru_cache
from typing import NamedTuple

from pipelines.domain.folding import plain

# Each spelling, without its points and spaces, and the legal form that it stands for.
LEGAL_FORMS = {
    spelling: spellings.split()[0]
    for spellings in (
        "ltd limited pvtltd privatelimited ptyltd ptylimited pteltd coltd",
        "inc incorporated",
        "corp corporation",
        "gmbh mbh ggmbh gesmbh gesellschaftmitbeschrankterhaftung",
        "gmbhcokg gmbhco mbhcokg gmbhcokgaa gmbhcoohg agcokg secokg",
        "ug ughaftungsbeschrankt",
        "ag aktiengesellschaft",
        "bhd berhad sdnbhd sb",
        "ek ekfm ekfr",
        "sas sasu",
        "sl slu",
        "sa sau",
        "srl srls",
        *"plc llc llp lp co kg kgaa ohg gbr ev eg se og partg partgmbb sarl eurl snc sci scop selarl".split(),  # noqa: SIM905
        *"sprl sagl spa scarl sacv sadecv bv nv vof bvba cvba vzw asbl ab aps oy oyj spzoo sro kft".split(),  # noqa: SIM905
        *("doo", "dd", "ou", "lda", "ltda", "sac"),
    )
    for spelling in spellings.split()
}
LONGEST_FORM = 6  # in words: "S.A. de C.V."
TITLES = frozenset(
    "mr mrs ms miss mx messrs sir dr prof herr herrn frau firma fa dipl ing med "  # noqa: SIM905
    "monsieur madame mme mlle maitre sr sra srta don dona senor senora sig sigra signor signora dott "
    "dottssa avv spett spettle spettabile egr dhr mevr mevrouw mw heer the".split()
)
CONJUNCTIONS = frozenset(("and", "und", "et", "y", "e", "en"))
# What OCR mistakes for each other, and umlauts with and without their e.
LOOK_ALIKES = (("rn", "m"), ("ii", "u"), ("vv", "w"), ("ae", "a"), ("oe", "o"), ("ue", "u"))
SAME_SHAPE = str.maketrans("01l5", "oiis")


class Name(NamedTuple):
    words: tuple[str, ...]
    legal_form: str | None

    @property
    def key(self) -> str:
        """The same for two prints of one name, wherever the spaces fall."""
        return "".join(self.words)


@lru_cache(maxsize=100_000)
def parse_name(text: str) -> Name:
    words = re.findall(r"[^\W_]+", plain(re.sub(r"(?i)\bspett\.le\b|\b(sig|dott)\.(ra|ssa)\b", "", text)))
    while len(words) > 1 and words[0] in TITLES:
        del words[0]
    for count in range(min(LONGEST_FORM, len(words) - 1), 0, -1):
        ending = "".join(word for word in words[-count:] if word not in ("and", "und"))
        if form := LEGAL_FORMS.get(ending.replace("rn", "m")) or LEGAL_FORMS.get(ending.replace("1", "l")):
            return Name(_shapes(words[:-count]), form)
    return Name(_shapes(words), None)


@lru_cache(maxsize=20_000)
def name_word(word: str) -> str:
    """One printed word as it stands in a name's key."""
    return _shape(plain(word))


def mend_legal_form(name: str) -> str:
    """In many fonts OCR cannot tell the l of "S.r.l." from a capital I."""
    return re.sub(r"\b([Ss]\.(?:[aà]\.)?r\.)[I1]\b", r"\1l", name)


def _shapes(words: list[str]) -> tuple[str, ...]:
    kept = [word for at, word in enumerate(words) if word not in CONJUNCTIONS or at in (0, len(words) - 1)]
    return tuple(map(_shape, kept))


def _shape(word: str) -> str:
    if word.isdigit():
        return word
    for printed, meant in LOOK_ALIKES:
        word = word.replace(printed, meant)
    return word.translate(SAME_SHAPE)
