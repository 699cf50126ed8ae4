"""The double-dummy solvers."""

from typing import NamedTuple

from ggzbot import _native


class Solution(NamedTuple):
    """A position's exact value, at least one best action, and the nodes that were searched."""

    id: str
    value: int
    best: list[str]
    nodes: int


def solve(
    game: str,
    positions: str,
    *,
    leader: str | None = None,
    trumps: str | None = None,
    bridge: bool = False,
    outcome: bool = False,
) -> list[Solution]:
    """Solves the positions of a text on all cores. It and the options are as for `ggzbot solve`."""
    solved = _native.solve(game, positions, leader, trumps, bridge, outcome)
    return [Solution(*position) for position in solved]
