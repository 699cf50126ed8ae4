import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray

from ggzbot._types import Choice, Outcome, Part, Rules, Value

__all__ = [
    "GAMES",
    "Game",
    "Records",
    "State",
    "Stepper",
    "Strategy",
    "View",
    "__version__",
    "play_match",
    "records",
    "restore_state",
    "restore_view",
    "serve",
    "solve",
]

__version__: str
GAMES: tuple[str, ...]

@final
class Game:
    """A game under some rules. `rules` are changes to those of a match."""

    def __new__(cls, name: str, rules: Rules | None = None) -> Game: ...
    @property
    def name(self) -> str: ...
    @property
    def seats(self) -> int: ...
    @property
    def rules(self) -> dict[str, bool | int | str]: ...
    @property
    def actions(self) -> list[str]:
        """The name of each action id."""
    @property
    def cards(self) -> list[str]:
        """The cards, in the order that an observation has them."""
    @property
    def layout(self) -> dict[str, Part]:
        """The parts of an observation by name, in their order."""
    @property
    def strategies(self) -> list[dict[str, Any]]:
        """Each strategy's name, summary and options."""
    def strategy(self, name: str) -> Strategy:
        """One of those strategies, such as `best` or `search:level=5`."""
    def start(
        self, seed: int | None = None, *, deal: Sequence[str | Sequence[str]] | None = None
    ) -> State:
        """Begins a game. `deal` has each seat's cards for the first deal."""
    def position(self, text: str) -> View:
        """The view of a position that is typed as for `ggzbot analyse`."""
    def _stepper(
        self, size: int, opponents: dict[int, str], reward: str, restarts: bool, threads: int | None
    ) -> Stepper: ...

@final
class State:
    """A game in progress, with every hidden card."""

    @property
    def game(self) -> str: ...
    @property
    def seat(self) -> int | None:
        """The seat that is to act, or None at the end."""
    @property
    def legal(self) -> list[str]:
        """The actions of that seat."""
    @property
    def actions(self) -> list[str]:
        """The actions since the state was started or sampled."""
    @property
    def cards(self) -> list[list[str]]:
        """The cards that each seat holds, and in Skat then those of the skat."""
    @property
    def outcome(self) -> Outcome | None:
        """The result, or None while the game goes on."""
    def apply(self, action: str) -> None:
        """Takes an action of the seat that is to act. An illegal one raises ValueError."""
    def clone(self) -> State: ...
    def view(self, seat: int | None = None) -> View:
        """What a seat knows, by default the one that is to act."""
    def observation(self, seat: int | None = None) -> NDArray[np.int8]:
        """The same as `view(seat).observation`, but quicker."""
    def play_out(
        self, strategy: str | Strategy | None = None, *, seed: int | None = None
    ) -> Outcome:
        """The result if a strategy, or else `random`, plays every seat from here."""
    def solve(self) -> dict[str, int]:
        """What the side of the seat to act ends with after each card, with open hands."""
    def __copy__(self) -> State: ...
    def __deepcopy__(self, _memo: object) -> State: ...

@final
class View:
    """What one seat knows, and nothing else."""

    @property
    def game(self) -> str: ...
    @property
    def seat(self) -> int: ...
    @property
    def rules(self) -> dict[str, bool | int | str]: ...
    @property
    def legal(self) -> list[str]:
        """The seat's actions. There are none if it is not to act."""
    @property
    def events(self) -> list[dict[str, Any]]:
        """All that the seat has been told, as the bot protocol has it."""
    @property
    def observation(self) -> NDArray[np.int8]:
        """The view as numbers. `Game.layout` names their parts."""
    @property
    def mask(self) -> NDArray[np.bool_]:
        """For each action id, whether a legal action begins with it."""
    @property
    def seed(self) -> int:
        """A random number. For a bot in a match, the match's seed decides it."""
    @property
    def time_left(self) -> float | None:
        """For a bot with a deadline: the seconds until then."""
    def to_dict(self) -> dict[str, Any]:
        """The fields of the bot protocol's view."""
    def ids(self, action: str) -> list[int]:
        """The ids of a legal action."""
    def act(self, policy: Callable[[NDArray[np.int8], NDArray[np.bool_]], SupportsIndex]) -> str:
        """The action that `policy(observation, mask)` chooses by its ids."""
    def sample(self, count: int, *, informed: bool = False, seed: int | None = None) -> list[State]:
        """Whole states that look like this view to its seat, with the hidden cards dealt anew."""
    def __getitem__(self, key: str, /) -> Any: ...
    def __contains__(self, key: object, /) -> bool: ...

@final
class Strategy:
    """One of ggzbot's strategies for a game. Called with a view, it gives its action."""

    @property
    def name(self) -> str: ...
    def choose(
        self, view: View, *, move_time: float | None = None, seed: int | None = None
    ) -> Choice:
        """Its action, with its reason and the candidates that it weighed."""
    def values(self, view: View, *, work: float = 1.0, seed: int | None = None) -> dict[str, Value]:
        """What every legal action is worth, with the best first. Only `search` and `best` can say."""
    def __call__(self, view: View) -> str: ...

@final
class Stepper:
    def reset(self, seed: int | None) -> list[Any]: ...
    def step(self, ids: NDArray[np.int64]) -> list[Any]: ...
    def step_one(self, id: int) -> tuple[NDArray[np.int8], NDArray[np.int8], int, list[float]]: ...
    def state(self, index: int) -> State: ...
    def observe(self, seat: int) -> NDArray[np.int8]: ...

@final
class Records:
    def __iter__(self) -> Iterator[Any]: ...
    def __next__(self) -> Any: ...

def records(path: str | os.PathLike[str]) -> Records: ...
def restore_state(game: str, text: str) -> State: ...
def restore_view(game: str, text: str) -> View: ...
def play_match(
    tournament: Mapping[str, object], makers: list[tuple[str, Any]]
) -> dict[str, Any]: ...
def serve(maker: object, lines: Iterable[str], write: Callable[[str], object]) -> None: ...
def solve(
    game: str, text: str, leader: str | None, trumps: str | None, bridge: bool, outcome: bool
) -> list[tuple[str, int, list[str], int]]: ...
