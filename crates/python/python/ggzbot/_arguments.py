"""Arguments that several functions share."""

from collections.abc import Mapping

from ggzbot._native import Game, Strategy
from ggzbot._types import Rules

Opponents = Mapping[int, str | Strategy]


def game_of(game: str | Game, rules: Rules | None) -> Game:
    """The rules change those that a Game has already."""
    if isinstance(game, Game):
        return Game(game.name, {**game.rules, **(rules or {})})
    return Game(game, rules)


def names_by_seat(opponents: Opponents | None) -> dict[int, str]:
    if opponents is None:
        return {}
    if not isinstance(opponents, Mapping) or not all(
        hasattr(seat, "__index__") and isinstance(own, str | Strategy)
        for seat, own in opponents.items()
    ):
        raise TypeError('`opponents` gives seats to ggzbot\'s strategies, as in {1: "random"}')
    return {seat: own if isinstance(own, str) else own.name for seat, own in opponents.items()}
