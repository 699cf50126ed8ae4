"""The plain values that the compiled part gives."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Rules = Mapping[str, bool | int | str]


class Outcome(NamedTuple):
    """How a game ended, by seat. A lead is the seat's points less the mean of its opponents'."""

    points: tuple[int, ...]
    leads: tuple[float, ...]
    results: tuple[Literal["win", "loss", "draw"], ...]


class Choice(NamedTuple):
    """A strategy's action, and the candidates that it weighed, with the best first.

    `reason` says what the values are. A search also has `errors`: the standard error of the first
    value, and of each other's difference from it.
    """

    action: str
    reason: str
    values: dict[str, float]
    errors: dict[str, float]


class Value(NamedTuple):
    """The lead to expect after an action, and its loss against the best with a standard error."""

    lead: float
    loss: float
    error: float


class Part(NamedTuple):
    """A part of an observation: where it starts, its rows and columns, and its entries' range."""

    start: int
    shape: tuple[int, int]
    low: int
    high: int

    @property
    def stop(self) -> int:
        """Where the next part starts."""
        return self.start + self.shape[0] * self.shape[1]
