"""What is checked before a console starts."""

import re
from collections.abc import Collection, Iterator, Sequence

from pipelines.domain.errors import UsageError
from pipelines.routing.choice import named
from pipelines.routing.route import did_you_mean
from workers.config.settings import Settings
from workers.delivery.queues import plain_folder
from workers.feedback.versions import Versions
from workers.review.upload_folders import folder_of
from workers.state.state import open_state
from workers.storage.places import PlaceMissing


def check_console(settings: Settings) -> None:
    """Refuses a console that would be open to all, or a queue that could never hold a document."""
    console = settings.console
    console.check_sign_in()
    guarded = [name for name, route in named(settings.routes) if route.second_person]
    if guarded and not console.has_sign_in:
        raise UsageError(
            f"routes: '{guarded[0]}' asks for a second person, but all visitors are one person without "
            "sign-in: give `console.tokens` or `console.oidc`."
        )
    if not console.queues:
        return
    try:
        labels = [*Versions(settings, open_state(settings).store).labels(), *settings.classes]
    except PlaceMissing:  # the console starts all the same, to say so, and the learnt classes are unknown
        labels = [label for queue in console.queues.values() for label in queue.label]
    if problems := list(_queue_problems(settings, labels, [folder_of(name) for name in console.tokens])):
        raise UsageError("\n".join(problems))


def _queue_problems(
    settings: Settings, labels: Sequence[str], upload_folders: Collection[str]
) -> Iterator[str]:
    """Why a queue could never hold what it is meant to. `upload_folders` are those of the tokens."""
    routes = dict(named(settings.routes))
    for name, queue in settings.console.queues.items():
        where = f"console.queues.{name}"
        for route in queue.route:
            if route not in routes:
                yield f"{where}.route: no route has the name '{route}'; {did_you_mean(route, routes)}"
        if not queue.is_closed:
            continue
        for label in queue.label:
            if not any(settings.taxonomy.covers(label, known) for known in labels):
                yield f"{where}.label: there is no class '{label}'; {did_you_mean(label, labels)}"
        for folder in queue.folder:
            if problem := _folder_problem(settings, folder, upload_folders):
                yield f"{where}.folder: {problem}"
        taking = [routes[route].when for route in queue.route if route in routes]
        if queue.label and taking and not any(when.takes(label) for when in taking for label in queue.label):
            yield f"{where}: its routes take none of its classes, and a document must meet both conditions"


def _folder_problem(settings: Settings, folder: str, upload_folders: Collection[str]) -> str | None:
    steps = plain_folder(folder).split("/")[:-1]
    inbox = settings.inbox.removeprefix(f"{settings.folder.resolve()}/")
    from_outside = any(
        plain_folder(folder).startswith(plain_folder(whole)) for whole in (inbox, settings.inbox)
    )
    if from_outside or re.search(r"://|[\\*?]", folder) or {".", ".."} & set(steps):
        return f"'{folder}' must be a plain path below the inbox, such as hr/"
    if steps[0] == "uploads" and len(steps) > 1:
        of_a_provider = settings.console.oidc and re.fullmatch("_[0-9a-f]{20}", steps[1])
        if not of_a_provider and f"uploads/{steps[1]}/" not in upload_folders:
            return (
                f"nobody's uploads go to '{folder}'. A member of the queue's `groups` "
                "can upload into the queue without it"
            )
    return None
