"""Matches and tournaments."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from ggzbot import _native
from ggzbot._arguments import game_of
from ggzbot._bots import Bot, checksum, maker, name_of
from ggzbot._native import Game, Strategy
from ggzbot._types import Rules


class MatchError(RuntimeError):
    """A match has stopped at a player's fault. `report` has the figures so far, and the position."""

    def __init__(self, message: str, report: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.report = report


def match(
    game: str | Game,
    players: Iterable[str | Bot] | Mapping[str, str | Bot],
    *,
    games: int | None = None,
    seed: int | None = None,
    rules: Rules | None = None,
    gauntlet: bool = False,
    sweep: Mapping[str, Sequence[object]] | None = None,
    move_time: float | str | None = None,
    on_fault: Literal["stop", "random"] = "stop",
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    sprt: bool = False,
    sprt_bounds: tuple[float, float] | None = None,
    alpha: float | None = None,
    beta: float | None = None,
) -> dict[str, Any]:
    """Plays strategies and Python bots against each other, and gives what `match --json` prints.

    A mapping names the players. The other arguments are the options of `ggzbot match`, with
    `move_time` also in seconds. Python bots play one game at a time, unless `jobs` says that several
    threads may call them. An exception of a bot stops the match and is raised here, and an illegal
    or late action raises MatchError.
    """
    if isinstance(players, str):
        raise TypeError("`players` is a list or a mapping, not a text")
    if move_time is not None and not isinstance(move_time, str):
        if not 0 < move_time <= 86_400:
            raise ValueError(f"`move_time` is a number of seconds up to a day, not {move_time}")
        move_time = f"{round(move_time * 1e9)}ns"
    for option, number in [("games", games), ("seed", seed), ("jobs", jobs)]:
        if number is not None and not hasattr(number, "__index__"):
            raise TypeError(f"`{option}` is a whole number, not {type(number).__name__}")
        if number is not None and number < (least := int(option != "seed")):
            raise ValueError(f"`{option}` must be {least} or more, not {number}")
    game = game_of(game, rules)
    entries, makers = _entries(players, lambda bot: f"@{checksum(bot, game)}" if out else "")
    if sweep and entries and entries[0].partition("=")[2].startswith("python:"):
        raise ValueError("a sweep is for a strategy's options; give a Python bot for each value")
    tournament = {
        "game": game.name,
        "players": entries,
        "games": games,
        "seed": seed,
        "rules": game.rules,
        "gauntlet": gauntlet,
        "sweep": sweep or {},
        "move_time": move_time,
        "on_fault": on_fault,
        "jobs": jobs or (1 if makers else None),
        "out": out,
        "sprt": sprt,
        "sprt_bounds": sprt_bounds,
        "alpha": alpha,
        "beta": beta,
    }
    report = _native.play_match(tournament, makers)
    if fault := report.get("fault"):
        place = "game {game}, action {action}, {strategy} in seat {seat}: {reason}".format(**fault)
        raise MatchError(place, report)
    return report


def _entries(
    players: Iterable[str | Bot] | Mapping[str, str | Bot],
    version: Callable[[Bot], str],
) -> tuple[list[str], list[tuple[str, Any]]]:
    """Each player as the command line has it, and the makers of the bots by their labels."""
    named: list[tuple[str | None, str | Bot]]
    if isinstance(players, Mapping):
        named = [*players.items()]
        for key in players:
            if not isinstance(key, str) or {":", "="} & set(key):
                raise ValueError(f"a name is a text without `:` or `=`, unlike {key!r}")
    else:
        named = [(None, player) for player in players]
    named = [(name, own.name if isinstance(own, Strategy) else own) for name, own in named]
    usual = [player if isinstance(player, str) else name_of(player) for _, player in named]
    entries, makers = [], []
    for place, (name, player) in enumerate(named):
        if not isinstance(player, str):
            make = maker(player)
            if name is None:
                name = usual[place] + (f" #{place + 1}" if usual.count(usual[place]) > 1 else "")
            makers.append((name + version(player), make))
            player = f"python:{makers[-1][0]}"
        entries.append(player if name is None else f"{name}={player}")
    return entries, makers
