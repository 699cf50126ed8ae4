"""Spades, Skat, Tichu, Doppelkopf and Othello: rules, solvers, strong bots and environments.

>>> import ggzbot
>>> skat = ggzbot.Game("skat")
>>> state, best = skat.start(seed=1), skat.strategy("best")
>>> while state.seat is not None:
...     state.apply(best(state.view()))
>>> len(state.outcome.points)
3
"""

from typing import TYPE_CHECKING

from ggzbot._arguments import Opponents
from ggzbot._batch import Batch, Reward, Step
from ggzbot._bots import Bot, serve
from ggzbot._match import MatchError, match
from ggzbot._native import GAMES, Game, State, Strategy, View, __version__
from ggzbot._records import Decision, Record, read
from ggzbot._solve import Solution, solve
from ggzbot._types import Choice, Outcome, Part, Rules, Value

if TYPE_CHECKING:
    from ggzbot.aec import Env

__all__ = [
    "GAMES",
    "Batch",
    "Bot",
    "Choice",
    "Decision",
    "Game",
    "MatchError",
    "Outcome",
    "Part",
    "Record",
    "Solution",
    "State",
    "Step",
    "Strategy",
    "Value",
    "View",
    "__version__",
    "env",
    "match",
    "read",
    "serve",
    "solve",
]


def env(
    game: str | Game,
    *,
    rules: Rules | None = None,
    opponents: Opponents | None = None,
    reward: Reward = "lead",
    render_mode: str | None = None,
) -> "Env":
    """A PettingZoo AEC environment, with an agent for each seat that `opponents` leaves free.

    `rules`, `opponents` and `reward` are as for `Batch`. `render_mode` is "ansi" or "human".
    """
    # Importing PettingZoo takes a while, and a match starts many processes of a bot.
    from ggzbot.aec import Env

    return Env(game, rules=rules, opponents=opponents, reward=reward, render_mode=render_mode)
