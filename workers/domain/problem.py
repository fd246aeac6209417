from enum import StrEnum

from pipelines.domain.frozen import Frozen


class ProblemKind(StrEnum):
    """The `kind` label of the metric `scanroute_problems`."""

    NOT_RUNNING = "not_running"
    REDIS = "redis"
    PLACE_MISSING = "place_missing"
    OTHER_FLEET = "other_fleet"
    RESTORED = "restored"
    DISK_FULL = "disk_full"
    RESTARTING = "restarting"
    NOT_LISTED = "not_listed"
    NOT_TAKEN = "not_taken"
    STALLED = "stalled"
    HANGING = "hanging"
    RETRYING = "retrying"
    WAITING = "waiting"
    SETTINGS_DIFFER = "settings_differ"
    LIST_UNREADABLE = "list_unreadable"


class Problem(Frozen):
    """Why mail is not moving, or may soon stop."""

    kind: ProblemKind
    cause: str
    next_step: str
    stops_mail: bool = True  # or else it is a warning
    # Some of the files concerned. Only those who may see file names are shown them.
    files: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}"
