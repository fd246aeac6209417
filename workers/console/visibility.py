"""What one person may see. Every page and endpoint gets its documents through this."""

import re
from collections.abc import Iterable
from functools import cached_property

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Guess, PageExplanation, Record, Step
from workers.config.settings import Settings
from workers.console.access import Person
from workers.console.index.store import SearchIndex
from workers.console.index.terms import tagged, under
from workers.console.index.view import IndexView
from workers.delivery.queues import ADMINS_ONLY, class_names
from workers.domain.problem import Problem
from workers.review.class_names import ClassNames
from workers.review.upload_folders import upload_folder
from workers.state.lookup import ID


class Visibility:
    def __init__(self, settings: Settings, person: Person, index: SearchIndex, classes: ClassNames) -> None:
        self._settings, self._person, self._classes = settings, person, classes
        self._closed = {n: q for n, q in settings.console.queues.items() if not person.may_work_on(q)}
        self.view = IndexView(index, self._visible(), self._hidden(), self.mask)

    def is_secret(self, label: str | None) -> bool:
        return label in self._secret_labels

    @property
    def sees_everything(self) -> bool:
        return not self._closed and self._person.role != "uploader"

    def mask(self, reason: str) -> str:
        """A reason without the closed classes and the closed documents that it names."""
        reason = ID.sub(
            lambda found: found[0] if self.view.rows_of_upload(found[0]) else "another upload", reason
        )
        return self._secret_words.sub("another class", reason) if self._secret_labels else reason

    def redacted(self, record: Record) -> Record:
        """A visible document's record, without what it says of closed classes and closed documents."""
        if self._person.role == "admin":
            return record

        def shown(guess: Guess | None) -> Guess | None:
            return None if guess and self.is_secret(guess.label) else guess

        def step(earlier: Step) -> Step:
            secret = self.is_secret(earlier.label)
            return earlier.replace(label=None, destinations=()) if secret else earlier

        def page(seen: PageExplanation) -> PageExplanation:
            title = None if self.is_secret(seen.title) else seen.title
            return seen.replace(image=shown(seen.image), text=shown(seen.text), title=title)

        def reason(given: Reason) -> Reason:
            masked = {name: self.mask(value) for name, value in given.parameters.items()}
            return given.replace(parameters=masked)

        twin = record.duplicate_of
        return record.replace(
            reasons=tuple(map(reason, record.reasons)),
            kept_in=tuple(name for name in record.kept_in if name not in self._closed),
            runners_up=tuple(filter(shown, record.runners_up)),
            explanation=tuple(map(page, record.explanation)),
            history=tuple(map(step, record.history)),
            duplicate_of=twin if twin and self.view.rows_of_upload(twin) else None,
        )

    def problems(self, problems: Iterable[Problem]) -> list[Problem]:
        """Only an admin is given the names of files, and an uploader learns only that mail is waiting."""
        if self._person.role == "admin":
            return list(problems)
        if self._person.role == "uploader":
            words = {"cause": "Mail is not moving just now.", "next_step": "Tell an administrator."}
            return [problem.replace(**words, files=()) for problem in problems if problem.stops_mail][:1]
        return [one.replace(cause=self.mask(one.cause), files=()) for one in problems]

    def _visible(self) -> str:
        """An uploader sees their own uploads, also those that a closed queue has taken."""
        folder, settings = self._person.folder, self._settings
        closed = (upload_folder(settings, name, folder) for name in settings.console.closed_queues)
        return under(folder, *closed) if self._person.role == "uploader" else ""

    def _hidden(self) -> str:
        return tagged("queue", ADMINS_ONLY, *self._closed) if self._person.role == "reviewer" else ""

    @cached_property
    def _secret_labels(self) -> set[str]:
        """The classes that their closed queues are about, and those learnt from closed documents alone."""
        if not self._closed:
            return set()
        names = [name for queue in self._closed.values() for name in class_names(self._settings, queue)]
        covers, configured = self._settings.taxonomy.covers, self._classes.configured
        named = (label for label in self._classes.every() if any(covers(name, label) for name in names))
        learnt = (label for label in self._classes.learnt() if label not in configured)
        made = self._classes.closed().items()
        return {
            *names,
            *(label for label, queues in made if not self._closed.keys().isdisjoint(queues)),
            *named,
            *(label for label in learnt if not self.view.rows(tagged("label", label), most=1)),
        }

    @cached_property
    def _secret_words(self) -> re.Pattern[str]:
        longest_first = sorted(self._secret_labels, key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")
