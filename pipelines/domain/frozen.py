"""The base of every value that is stored or sent as JSON."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, validate_by_name=True, serialize_by_alias=True)

    def replace(self, **changes: object) -> Self:
        """A copy with these fields changed, as `dataclasses.replace` makes it. They are not validated."""
        return self.model_copy(update=changes)

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode()

    @classmethod
    def from_bytes(cls, content: bytes | None) -> Self | None:
        """None for no content, as a store gives it for a missing key."""
        return cls.model_validate_json(content) if content else None
