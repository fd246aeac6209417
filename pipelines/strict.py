from pydantic import BaseModel, ConfigDict


class Strict(BaseModel):
    """A part of the config: a misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, defer_build=True)
