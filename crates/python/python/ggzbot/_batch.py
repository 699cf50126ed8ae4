"""Many games that step together."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ggzbot._arguments import Opponents, game_of, names_by_seat
from ggzbot._native import Game, State
from ggzbot._types import Rules

Reward = Literal["lead", "result"]


class Step(NamedTuple):
    """Where each game stands, with a row for each game. Later steps leave the arrays as they are.

    `observations` and `masks` are those of the seat in `seats`, which is to act. Where `done` is
    set, a game has just ended, `rewards` has a column for each of its seats, and the other arrays
    are of the next game already.
    """

    observations: NDArray[np.int8]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]
    rewards: NDArray[np.float32]
    done: NDArray[np.bool_]


class Batch:
    """`size` games that step together, on all cores unless `threads` says otherwise.

    `opponents` gives some seats to ggzbot's strategies, as in `{1: "rules", 2: "best"}`. A reward
    comes at the end of a game. It is the seat's lead in points, or with `reward="result"` 1, 0 or
    -1. A seed gives the same games with any number of threads.
    """

    def __init__(
        self,
        game: str | Game,
        size: int,
        *,
        rules: Rules | None = None,
        opponents: Opponents | None = None,
        reward: Reward = "lead",
        threads: int | None = None,
    ) -> None:
        self.game = game_of(game, rules)
        self.size = size
        self._stepper = self.game._stepper(size, names_by_seat(opponents), reward, True, threads)

    def reset(self, seed: int | None = None) -> Step:
        """Begins new games."""
        return Step(*self._stepper.reset(seed))

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action id in each game. An illegal one raises ValueError, and no game moves."""
        ids = np.asarray(actions)
        if ids.dtype.kind not in "iu":
            raise TypeError(f"actions are whole numbers, not {ids.dtype}")
        if ids.shape != (self.size,):
            raise ValueError(f"actions have the shape ({self.size},), not {ids.shape}")
        return Step(*self._stepper.step(ids.astype(np.int64, copy=False)))

    def state(self, index: int) -> State:
        """A copy of one game, with every hidden card."""
        return self._stepper.state(index)
