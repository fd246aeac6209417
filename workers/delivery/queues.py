"""Which of the config's review queues a document lies in. What is closed to whom follows from this alone."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from pathlib import PurePosixPath

from pipelines.analysis.catalogue import kind_of
from pipelines.domain.folding import fold, plain
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.choice import choose_route, named, possible_routes
from workers.config.console import ReviewQueue
from workers.config.settings import Settings
from workers.domain.decision import Decision

# Until a person has decided, a document may be of any class that is at least this likely.
PLAUSIBLE = 0.02
# Only admins see this queue. It holds what belongs to a closed queue that the config no longer has,
# and what waits to learn whether it is closed.
ADMINS_ONLY = "\0admins"
UPLOADED_INTO = re.compile(r"(?:^|/)uploads/[^/]+/(closed-[0-9a-f]{8})/")
_PERSONAL = (
    "personal|private|addressee only|personlich|persoenlich|privat|eigenhandig|personnel(?:le)?|prive"
    "|personale|privado|persoonlijk"
)
_CONFIDENTIAL = "confidential|vertraulich|confidentiel(?:le)?|riservat[ao]|confidencial|vertrouwelijk"
_STRICTLY = "strictly|streng|strictement|strettamente|estrictamente|strikt"
# "Personal" alone is also a heading, and "confidential" alone is printed on much business mail.
MARKED_PERSONAL = re.compile(
    rf"^\W*(?:(?:{_STRICTLY})\W+)?(?:{_PERSONAL})\W+(?:(?:and|und|et|e|y|en)\W+)?(?:(?:{_STRICTLY})\W+)?(?:{_CONFIDENTIAL})\W*$"
    rf"|^\W*(?:{_CONFIDENTIAL})\W+(?:(?:and|und|et|e|y|en)\W+)?(?:{_PERSONAL})\W*$"
    r"|^\W*(?:(?:for the )?addressee only|personlich|persoenlich|eigenhandig|persoonlijk)\W*$",
    re.MULTILINE,
)


def queues_of(settings: Settings, decision: Decision, record: Record, *, unread: bool = True) -> set[str]:
    """An open queue goes by the likeliest class, and a closed one by every class that is plausible.

    With `unread`, a closed queue also holds what its words may yet be found in.
    """
    queues, key = settings.console.queues, decision.upload.key
    result = decision.result(record.id).replace(record=record)
    found = {name for name, queue in queues.items() if _lies_in(queue, settings, key, result, unread)}
    found |= {name if name in queues else ADMINS_ONLY for name in record.kept_in}
    if marked := UPLOADED_INTO.search(key):
        found.add(next((name for name in queues if marker(name) == marked[1]), ADMINS_ONLY))
    closed = settings.console.closed_queues
    if closed and not record.decided_by and found.isdisjoint(closed) and _is_personal(result):
        found.update(closed)
    return found


def exposes_personal_mail(settings: Settings, key: str, routed: DocumentResult) -> bool:
    """Whether it is marked personal, and no closed queue is meant for its route, class or folder."""
    if not (closed := settings.console.closed_queues) or not _is_personal(routed):
        return False
    # A class that it merely may have closes it in the console, but does not change where it is delivered.
    certain = routed.replace(record=routed.record.replace(runners_up=(), explanation=(), duplicate_of=None))
    return not any(_lies_in(queue, settings, key, certain, unread=False) for queue in closed.values())


def queues_within(settings: Settings, decision: Decision, *, unread: bool = True) -> dict[str, set[str]]:
    """By record id. A part that is not routed may hold pages of any other part, and is closed with each."""
    own = {record.id: queues_of(settings, decision, record, unread=unread) for record in decision.records}
    closed = closed_among(settings, own.values())
    return {r.id: own[r.id] | (set() if r.outcome is Outcome.ROUTED else closed) for r in decision.records}


def closed_among(settings: Settings, queues: Iterable[set[str]]) -> set[str]:
    open_to_all = settings.console.queues.keys() - settings.console.closed_queues.keys()
    return set().union(*queues) - open_to_all


def kept_closed(
    settings: Settings, earlier: Decision, decision: Decision, opened: Collection[str] = ()
) -> Decision:
    """What was closed in `earlier` is still closed, except for the records in `opened`.

    A queue whose conditions no longer hold a record is entered in its `kept_in`.
    """
    if not earlier.records or not (settings.console.closed_queues or any(r.kept_in for r in earlier.records)):
        return decision
    before = queues_within(settings, earlier, unread=False)

    def kept(record: Record) -> Record:
        if record.revision != decision.number or record.id in opened:
            return record
        sources = [old for old in earlier.records if old.overlaps(record)]
        was = closed_among(settings, (before[old.id] | {*old.kept_in} for old in sources)) - {ADMINS_ONLY}
        return keeping_in(record, was - queues_of(settings, decision, record, unread=False))

    return decision.replace(records=tuple(map(kept, decision.records)))


def keeping_in(record: Record, queues: Iterable[str]) -> Record:
    return record.replace(kept_in=tuple(sorted({*record.kept_in, *queues})))


def class_names(settings: Settings, queue: ReviewQueue) -> list[str]:
    """The classes that a queue is about: its own, and those that its routes take with no other condition."""
    routes = dict(named(settings.routes))
    conditions = (routes[name].when for name in queue.route if name in routes)
    whole = (when for when in conditions if when.model_fields_set <= {"label", "min_confidence"})
    return [*(() if queue.folder else queue.label), *(label for when in whole for label in when.label)]


def plausible_labels(record: Record) -> set[str]:
    """The look of a page alone is too weak to speak against the class that a document was routed as."""
    is_routed = record.outcome is Outcome.ROUTED
    if is_routed and record.decided_by:
        return {record.label or ""}
    of_pages = (guess for page in record.explanation for guess in (page.text, not is_routed and page.image))
    guesses = (guess for guess in (*record.runners_up, *of_pages) if guess)
    titles = (page.title for page in record.explanation if page.title)
    return {record.label or "", *titles, *(guess.label for guess in guesses if guess.confidence >= PLAUSIBLE)}


def plain_folder(name: str) -> str:
    """Case is ignored, since a share from Windows or macOS ignores it too."""
    return fold(str(PurePosixPath(name.strip("/")))) + "/"


def marker(queue_name: str) -> str:
    """The folder of the inbox for what members upload into a closed queue."""
    return "closed-" + hashlib.sha256(queue_name.encode()).hexdigest()[:8]


def _lies_in(queue: ReviewQueue, settings: Settings, key: str, result: DocumentResult, unread: bool) -> bool:
    path, record = fold(key).lstrip("/"), result.record
    if queue.folder and not any(path.startswith(plain_folder(name)) for name in queue.folder):
        return False
    labels = plausible_labels(record) if queue.is_closed else {record.label or ""}
    own = class_names(settings, queue) if queue.is_closed else []
    if own and not record.pages:
        labels |= _named_in(PurePosixPath(path).stem, own)

    def has_one_of(names: Iterable[str]) -> bool:
        return any(settings.taxonomy.covers(name, label) for name in names for label in labels)

    if queue.label and not has_one_of(queue.label):
        return False
    # Its class counts also where a route further up has taken it.
    if not queue.route or (not queue.label and has_one_of(own)):
        return True
    routes = _routes_of(settings, key, result, labels, closed=queue.is_closed, unread=unread)
    return not set(queue.route).isdisjoint(routes)


def _routes_of(
    settings: Settings, key: str, result: DocumentResult, labels: set[str], *, closed: bool, unread: bool
) -> Iterator[str]:
    """Those that took the document, or that might take it under one of these labels."""
    record = result.record
    if record.rule:
        yield record.rule
    if record.outcome is Outcome.ROUTED and not (closed and (record.duplicate_of or record.routed_by_hand)):
        # Its route may have had another name then.
        if not record.routed_by_hand and (choice := choose_route(settings.routes, record, key, result.text)):
            yield choice.name
        labels, unread = labels - {record.label or ""}, False
    # A copy belongs where the first one would go. A route by hand overrules the conditions that were met.
    for label in () if record.routed_by_hand else labels:
        guess = record.replace(label=label, duplicate_of=None if closed else record.duplicate_of)
        yield from possible_routes(settings.routes, guess, key, result.text, result.doubtful_words)
    if unread and record.pages and not result.fully_read:
        for name, route in named(settings.routes):
            when = route.when
            if (
                when.uses("words", "patterns")
                and when.fits_file(record, key)
                and any(map(when.takes, labels))
            ):
                yield name


def _named_in(file_name: str, labels: Iterable[str]) -> set[str]:
    """Of a file that cannot be opened, such as a locked `Lohnabrechnung_Mai.pdf`, only the name is known."""
    words = re.findall(r"[^\W\d_]+", file_name)
    phrases = [*words, *map(" ".join, pairwise(words))]
    kinds = {kind.name for kind in map(kind_of, phrases) if kind}
    return {
        label
        for label in labels
        if plain(label).replace("_", " ") in map(plain, phrases)
        or ((kind := kind_of(label)) and kind.name in kinds)
    }


def _is_personal(result: DocumentResult) -> bool:
    first_page = result.text.lstrip("\f").partition("\f")[0]
    return bool(MARKED_PERSONAL.search(plain(first_page)))
