"""The folders of the inbox that people's uploads go to."""

import hashlib
import re
from pathlib import PurePosixPath

from pipelines.routing.choice import named
from workers.config.settings import Settings
from workers.delivery.queues import marker


def folder_of(identity: str) -> str:
    """No two people share one, also on a file system that ignores case."""
    if re.fullmatch("[a-z][a-z0-9_-]{0,40}", identity):
        return f"uploads/{identity}/"
    return f"uploads/_{hashlib.sha256(identity.encode()).hexdigest()[:20]}/"


def upload_folder(settings: Settings, queue_name: str, own_folder: str) -> str:
    """Where a member's uploads into a closed queue go: below its folder, so that its routes take them."""
    queue, routes = settings.console.queues[queue_name], dict(named(settings.routes))
    prefixes = (prefix for name in queue.route for prefix in routes[name].when.prefix)
    folders = [
        *queue.folder,
        *(prefix for prefix in prefixes if prefix.endswith("/") and "://" not in prefix),
    ]
    base = f"{PurePosixPath(folders[0].strip('/'))}/" if folders else ""
    return f"{'' if base.startswith('uploads/') else base}{own_folder}{marker(queue_name)}/"
