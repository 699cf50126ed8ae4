"""Bots that are written in Python."""

import contextlib
import copy
import hashlib
import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from ggzbot import _native
from ggzbot._native import Game, View

TRIAL_CHOICES = 48


class Decider(Protocol):
    def decide(self, view: View, /) -> str | int: ...


Bot = Callable[[View], str | int] | Decider | type[Any]
"""A function from a view to one of `view.legal`, or an object with such a method `decide`.

Each seat of each game gets a shallow copy of such an object, or a new instance of a class.
"""


def maker(bot: Bot) -> Callable[[], Callable[[View], str]]:
    """Gives what makes the bot's function for one seat of one game."""
    members = dir(bot)
    if "decide" not in members and "__call__" not in members:
        kind = bot.__name__ if isinstance(bot, type) else type(bot).__name__
        raise TypeError(f"a bot is a function or has a method `decide`, unlike {kind}")

    def make() -> Callable[[View], str]:
        own: Any = bot
        if isinstance(bot, type):
            own = bot()
        elif "decide" in members:
            own = copy.copy(bot)
        decide = getattr(own, "decide", own)
        return lambda view: str(decide(view))

    return make


def name_of(bot: Bot) -> str:
    """What a report calls it."""
    name: str = getattr(bot, "__name__", type(bot).__name__)
    return name.strip("<>")


def checksum(bot: Bot, game: Game) -> str:
    """Tells a bot from another version of it, by its source and by its choices in a trial game.

    The choices show a change of its data, such as a net's weights. They count only if they repeat.
    """
    try:
        source = inspect.getsource(bot if hasattr(bot, "__name__") else type(bot))  # type: ignore[arg-type]
    except (OSError, TypeError):
        source = ""
    first, second = _trial_choices(bot, game), _trial_choices(bot, game)
    return hashlib.sha256(repr((source, first == second and first)).encode()).hexdigest()[:12]


class _Enough(Exception):
    pass


def _trial_choices(bot: Bot, game: Game) -> list[str]:
    make, choices = maker(bot), list[str]()

    def noted(decide: Callable[[View], str], view: View) -> str:
        choices.append(decide(view))
        if len(choices) == TRIAL_CHOICES:
            raise _Enough
        return choices[-1]

    players = ["python:trial", "random"]
    trial = {"game": game.name, "rules": game.rules, "players": players, "games": 24, "seed": 0}
    # The match itself reports a fault, or stands in for it.
    with contextlib.suppress(Exception):
        _native.play_match({**trial, "jobs": 1}, [("trial", lambda: partial(noted, make()))])
    return choices


def serve(bot: Bot) -> None:
    """Speaks the bot protocol on standard input and output, until the input ends.

    A script that ends with this call is the strategy `exec:python3 SCRIPT`, in a match or on a GGZ
    server. From this call on, whatever the bot prints goes to standard error.
    """
    make, output = maker(bot), sys.stdout.fileno()
    with open(os.dup(output), "w", encoding="utf-8") as answers:
        # What the script has printed so far is still in the buffer, and goes there too.
        os.dup2(sys.stderr.fileno(), output)
        sys.stdout.flush()
        with open(sys.stdin.fileno(), encoding="utf-8", closefd=False) as lines:
            _native.serve(make, lines, lambda line: print(line, file=answers, flush=True))
