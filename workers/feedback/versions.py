"""The models that were learnt on top of the config's, and which of them is in use."""

import tempfile
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pipelines.domain.errors import UsageError
from pipelines.splitting.model import SeamModel
from pipelines.system.files import is_clutter
from workers.config.settings import Settings
from workers.feedback.cards import VersionCard
from workers.feedback.feedback_queue import GIVEN_LABELS
from workers.logs import log
from workers.storage.store import Store

if TYPE_CHECKING:
    from pipelines.classifier.model import Model

MODELS = "models/"
SEAMS_FILE = "seams.json"


class Versions:
    """All is kept under the version of the config's model, so that changing `model` takes effect at once.

    A new starter is not the user's doing, so what was learnt on an earlier one stays listed and in use.
    """

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        # By version: the base that it was learnt on, and its card.
        self._cards: dict[str, tuple[str, VersionCard]] = {}
        self._read_once = cache(store.read)

    @cached_property
    def base(self) -> "Model":
        from pipelines.classifier.folder import configured_model

        return configured_model(self._settings)

    def in_use(self) -> str:
        chosen = (self._store.read(f"{MODELS}{base}/in-use") for base in self._bases)
        return self._or_base(next(filter(None, chosen), b"").decode())

    def history(self) -> list[VersionCard]:
        """Newest first."""
        entries = (entry for base in self._bases for entry in self._store.entries(f"{MODELS}{base}/cards/"))
        cards = map(self.card, {Path(entry.key).stem for entry in entries})
        return sorted(filter(None, cards), key=lambda card: card.made_at, reverse=True)

    def card(self, version: str) -> VersionCard | None:
        """None for the config's model."""
        for base in self._bases if version.isalnum() and version not in self._bases else ():
            if version in self._cards:
                break
            if content := self._store.read(f"{MODELS}{base}/cards/{version}.json"):
                self._cards[version] = base, VersionCard.model_validate_json(content)
        return self._cards[version][1] if version in self._cards else None

    def is_rolled_back(self) -> bool:
        """Whether a person has chosen another version than the newest."""
        return any(newest.version != self.in_use() for newest in self.history()[:1])

    def is_on_earlier_starter(self, version: str) -> bool:
        return self.card(version) is not None and self._cards[version][0] != self.base.version

    def labels(self) -> list[str]:
        """Those that people have given, and those of any version, so that a rollback breaks no route."""
        learnt = (label for card in self.history() for label in card.labels)
        given = (
            self._read_once(entry.key)
            for entry in self._store.entries(GIVEN_LABELS)
            if not is_clutter(entry.key)
        )
        return list(
            dict.fromkeys([*self.base.labels, *learnt, *sorted(name.decode() for name in given if name)])
        )

    def load(self, version: str) -> "Model":
        from pipelines.classifier.folder import configured_model

        if version == self.base.version:
            return self.base
        with tempfile.TemporaryDirectory() as folder:
            for entry in self._store.entries(self._folder_of(version)):
                self._store.download(entry.key, Path(folder) / Path(entry.key).name)
            return replace(
                configured_model(self._settings, Path(folder)), vision=self.base.vision, folder=None
            )

    def seam_model(self, version: str) -> SeamModel | None:
        """None where the version goes with the shipped one."""
        content = version != self.base.version and self._store.read(self._folder_of(version) + SEAMS_FILE)
        return SeamModel.model_validate_json(content) if content else None

    def keep(self, model: "Model", seam_model: SeamModel | None = None) -> str:
        """Stores a model's heads, and gives its version. It counts once it is promoted."""
        from pipelines.classifier.folder import save_model

        with tempfile.TemporaryDirectory() as folder:
            # The backbone stays the base's, which every worker has.
            saved = save_model(replace(model, vision=replace(model.vision, tuned=None)), Path(folder))
            if seam_model:
                Path(folder, SEAMS_FILE).write_text(seam_model.model_dump_json())
            for path in Path(folder).iterdir():
                self._store.put(self.key(f"{saved.version}/{path.name}"), path)
        return saved.version

    def promote(self, card: VersionCard) -> None:
        self._store.put(self.key(f"cards/{card.version}.json"), card.to_bytes())
        self.use(card.version, card.made_by)

    def use(self, version: str, by: str) -> None:
        if version != self.base.version:
            self._folder_of(version)
        self._store.put(self.key("in-use"), version.encode())
        log.info("model changed", version=version, by=by)

    def previous(self) -> str:
        if card := self.card(self.in_use()):
            return self._or_base(card.parent)
        raise UsageError("The config's own model is in use, so there is nothing to go back to.")

    def key(self, name: str) -> str:
        return f"{MODELS}{self.base.version}/{name}"

    @cached_property
    def _bases(self) -> tuple[str, ...]:
        from pipelines.classifier.folder import EARLIER_STARTERS

        return tuple(dict.fromkeys([self.base.version, *(() if self._settings.model else EARLIER_STARTERS)]))

    def _or_base(self, version: str) -> str:
        """An earlier starter is no longer installed, so today's stands in for it."""
        return version if version and version not in self._bases else self.base.version

    def _folder_of(self, version: str) -> str:
        if self.card(version) is None:
            raise UsageError("There is no such model version; `scanroute models` lists them.")
        return f"{MODELS}{self._cards[version][0]}/{version}/"
