"""The settings that the planner and the stages go by."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pipelines.domain.options import Options
from pipelines.flow.state import VERSION
from pipelines.routing.route import Route, config_version
from pipelines.senders.memory import SenderMemory
from pipelines.splitting.model import SeamModel, shipped_seam_model


@dataclass(frozen=True)
class Policy:
    options: Options
    routes: Sequence[Route] = ()
    include: frozenset[str] = frozenset()  # wanted of every document, whatever its route: "text", "fields"
    seam_model: SeamModel = field(default_factory=shipped_seam_model)
    # It may change at any time, so the planner never asks it.
    senders: Callable[[], SenderMemory] = SenderMemory
    # Today's names of the classes that were renamed or merged since the model learnt them.
    new_names: Callable[[], Mapping[str, str]] = dict

    @cached_property
    def fingerprint(self) -> str:
        """Differs between two policies whose half-finished work must not be mixed."""
        config = config_version(self.options, self.routes)
        settings = f"{VERSION} {config} {sorted(self.include)} {self.seam_model.fingerprint}"
        return hashlib.sha256(settings.encode()).hexdigest()[:12]
