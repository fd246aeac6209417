"""What is checked before any role starts, so that a mistake is one clear message and not a log of retries."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from redis import RedisError, ResponseError

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.stage import Stage
from pipelines.system.disk import check_cache
from workers.config.file import ConfigFile
from workers.config.load import check_labels
from workers.config.settings import Settings
from workers.describe import describe
from workers.feedback.versions import Versions
from workers.logs import log
from workers.queue.connect import check_server, connect
from workers.storage.places import PlaceMissing
from workers.storage.stores import destination_folders, establish, is_folder, open_store, state_guard

BROKER_PATIENCE_SECONDS = 15
DESTINATION_PATIENCE_SECONDS = 5


def preflight(config: ConfigFile, settings: Settings, roles: Sequence[str], *, can_wait: bool) -> str:
    """Gives the version of the config's model. With `can_wait`, a missing folder is no error."""
    check_cache()
    versions = Versions(settings, open_store(settings.state, settings))
    model = versions.base
    if "console" in roles:
        from workers.review.start_checks import check_console

        check_console(settings)
    if Stage.CLASSIFY in roles:
        for warning in model.warnings(settings):
            log.warning(warning)
    if "intake" in roles and is_folder(settings.inbox):
        _check("state", lambda: state_guard(settings).check_inbox(), settings)
    try:
        _check("state", lambda: _make_ready(settings.state, settings), settings)
        check_labels(config, settings, versions.labels())
        if "intake" in roles or not is_folder(settings.inbox):
            _check("inbox", lambda: _make_ready(settings.inbox, settings), settings)
    except PlaceMissing as error:
        if not can_wait:
            raise
        log.error("waiting for a folder", problem=str(error))
    if Stage.CLASSIFY in roles:
        from pipelines.vision.backbones import prepare_backbone

        prepare_backbone(model.vision, settings)
    if Stage.DELIVER in roles:
        # In the background, since one that hangs must not keep the fleet from starting.
        roots = dict.fromkeys((settings.review, settings.rejected, *destination_folders(settings)))
        checks = threading.Thread(target=_check_destinations, args=(list(roots), settings), daemon=True)
        checks.start()
        checks.join(DESTINATION_PATIENCE_SECONDS)
    return model.version


def _check(key: str, check: Callable[[], None], settings: Settings) -> None:
    try:
        check()
    except ScanrouteError:
        raise
    except Exception as error:
        raise ScanrouteError(
            f"{key}: {getattr(settings, key)} cannot be used. {describe(error)}\n"
            "`scanroute doctor` says more; `scanroute init` creates buckets."
        ) from None


def _check_destinations(roots: Sequence[str], settings: Settings) -> None:
    for root in roots:
        try:
            _make_ready(root, settings)
        except Exception as error:
            log.warning("documents will wait for this destination", destination=root, problem=describe(error))


def _make_ready(location: str, settings: Settings) -> None:
    establish(location, settings)
    open_store(location, settings).check()


def wait_for_broker(url: str) -> None:
    deadline = time.monotonic() + BROKER_PATIENCE_SECONDS
    while True:
        try:
            (redis := connect(url)).ping()
            with suppress(ResponseError):  # an ACL may forbid INFO
                check_server(redis)
            return
        except RedisError as error:
            if time.monotonic() > deadline:
                raise ScanrouteError(f"broker: Redis does not answer. {describe(error)}") from None
            time.sleep(0.05)
