from typing import Annotated

from fastapi import APIRouter, Path

from workers.console.requester import Admin
from workers.review.service import NotFound
from workers.state.configs import VERSION, KeptConfig, kept_config

router = APIRouter(tags=["Documents"])


@router.get("/api/configs/{version}")
def config(requester: Admin, version: Annotated[str, Path(pattern=VERSION)]) -> KeptConfig:
    """The routes, lists and settings behind a record's `config`."""
    if (kept := kept_config(requester.services.state, version)) is None:
        raise NotFound("No config of this version is kept. Those from before scanroute 0.3.0 were not.")
    return kept
