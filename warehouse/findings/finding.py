"""A row as a model reads it."""

from dataclasses import dataclass
from typing import Literal

from benchsift.extract.row import Measurement

Verdict = Literal["confirms", "corrects", "dismisses", "adds"]

# The rule of evidence that a model pointed to.
PROOFREAD_RULE = "proofread"


@dataclass(frozen=True, slots=True)
class Finding:
    """The comments on the table `findings` explain the fields."""

    row: Measurement
    verdict: Verdict
    overrules: bool
