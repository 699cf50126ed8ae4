"""Recorded games."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from ggzbot import _native
from ggzbot._native import View
from ggzbot._types import Outcome


class Decision(NamedTuple):
    """A choice among several legal actions. `number` counts them from 1, as `review` does."""

    number: int
    view: View
    action: str


class Record(NamedTuple):
    """One game of a file, with its players by seat. A game that stops early has no outcome."""

    game: str
    number: int
    players: list[str]
    decisions: list[Decision]
    outcome: Outcome | None


def read(path: str | os.PathLike[str]) -> Iterator[Record]:
    """The games of any file that `ggzbot replay` reads, one at a time.

    If some are damaged, it first gives all that it can follow, and then raises ValueError.
    """
    return (
        Record(game, number, players, [Decision(*decision) for decision in decisions], outcome)
        for game, number, players, (decisions, outcome) in _native.records(path)
    )
