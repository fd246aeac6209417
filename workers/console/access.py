"""Who a person is, and what their role allows."""

import getpass
import hmac
from typing import get_args

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.frozen import Frozen
from workers.config.console import Console, ReviewQueue, Role
from workers.review.upload_folders import folder_of

ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may


class NotSignedIn(ScanrouteError):
    pass


class Forbidden(ScanrouteError):
    pass


class Person(Frozen):
    name: str
    role: Role
    groups: tuple[str, ...] = ()
    folder: str = ""  # of the inbox, for their uploads
    by_provider: bool = False

    def is_at_least(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def is_member_of(self, queue: ReviewQueue) -> bool:
        return not set(queue.groups).isdisjoint(self.groups)

    def may_work_on(self, queue: ReviewQueue) -> bool:
        return self.role == "admin" or not queue.is_closed or self.is_member_of(queue)


def local_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "local"


def with_token(console: Console, token: str) -> Person | None:
    for name, entry in console.tokens.items():
        if entry.token and hmac.compare_digest(
            entry.token.get_secret_value().encode(), token.strip().encode()
        ):
            return Person(name=name, role=entry.role, groups=entry.groups, folder=folder_of(name))
    return None
