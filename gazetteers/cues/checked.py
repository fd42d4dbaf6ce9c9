"""What the models of all cue files share."""

from pydantic import BaseModel, ConfigDict

Words = tuple[str, ...]


class Checked(BaseModel):
    """A misspelt key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")
