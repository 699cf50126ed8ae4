"""The games as PettingZoo environments."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ggzbot._arguments import Opponents, game_of, names_by_seat
from ggzbot._batch import Reward
from ggzbot._native import Game, State
from ggzbot._types import Rules

Observation = dict[str, NDArray[np.int8]]


class Env(AECEnv, EzPickle):  # type: ignore[misc]
    """One game at a time, with the agents `player_0` and so on. `ggzbot.env` makes one.

    An observation has the keys `observation` and `action_mask`. An illegal action raises ValueError
    and changes nothing. A copy or a pickle has only the settings; `game_state` gives the game.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "ggzbot_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: str | Game,
        *,
        rules: Rules | None = None,
        opponents: Opponents | None = None,
        reward: Reward = "lead",
        render_mode: str | None = None,
    ) -> None:
        AECEnv.__init__(self)
        EzPickle.__init__(
            self, game, rules=rules, opponents=opponents, reward=reward, render_mode=render_mode
        )
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'`render_mode` is "ansi", "human" or None, not {render_mode!r}')
        self.game, self.render_mode = game_of(game, rules), render_mode
        opponents = names_by_seat(opponents)
        self._stepper = self.game._stepper(1, opponents, reward, False, 1)
        self._names = [f"player_{seat}" for seat in range(self.game.seats)]
        self._seats = {name: seat for seat, name in enumerate(self._names) if seat not in opponents}
        self._seeds = np.random.default_rng()
        self._shown: Observation = {}
        self._is_over = True
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}
        self.action_spaces = {
            agent: spaces.Discrete(len(self.game.actions)) for agent in self._seats
        }

    def _observation_space(self) -> spaces.Dict:
        parts = self.game.layout.values()
        sizes = [part.stop - part.start for part in parts]
        low = np.repeat([part.low for part in parts], sizes).astype(np.int8)
        high = np.repeat([part.high for part in parts], sizes).astype(np.int8)
        mask = spaces.Box(0, 1, (len(self.game.actions),), np.int8)
        return spaces.Dict(observation=spaces.Box(low, high, dtype=np.int8), action_mask=mask)

    def observation_space(self, agent: str) -> spaces.Dict:
        """The same object at every call."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        """`game.actions` names the ids."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begins a game. A seed also decides the games of later calls that give none."""
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        observations, masks, seats, _, _ = self._stepper.reset(int(self._seeds.integers(2**63)))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._shown = {"observation": observations[0], "action_mask": masks[0].astype(np.int8)}
        self.agent_selection, self._is_over = self._names[seats[0]], False
        if self.render_mode == "human":
            self.render()

    def last(self, observe: bool = True) -> Any:
        """The selected agent's observation, reward, termination, truncation and info."""
        self._require_game()
        return super().last(observe)

    def _require_game(self) -> None:
        if not self.agents:
            raise RuntimeError("no game is running; call `reset` first, also on a copy")

    def observe(self, agent: str) -> Observation:
        """What the agent's seat knows. Its mask is empty unless it is to act."""
        if not self._is_over and agent == self.agent_selection:
            return dict(self._shown)
        mask = np.zeros(self.action_spaces[agent].n, np.int8)
        return {"observation": self._stepper.observe(self._seats[agent]), "action_mask": mask}

    def step(self, action: int | None) -> None:
        """Takes the selected agent's action id. Once the game is over, each agent takes None."""
        self._require_game()
        if self._is_over:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} is to act, so None is no action")
        observation, mask, seat, rewards = self._stepper.step_one(action)
        if seat >= 0:
            self._shown = {"observation": observation, "action_mask": mask}
            self.agent_selection = self._names[seat]
        else:
            self.rewards = {agent: rewards[seat] for agent, seat in self._seats.items()}
            self._cumulative_rewards = dict(self.rewards)
            self.terminations = dict.fromkeys(self.agents, True)
            self.agent_selection, self._is_over = self.agents[0], True
        if self.render_mode == "human":
            self.render()

    def game_state(self) -> State:
        """A copy of the running game, with every hidden card."""
        return self._stepper.state(0)

    def render(self) -> str | None:
        """The view of the selected agent, a field to a line."""
        if self.render_mode is None:
            return None
        fields = self.game_state().view(self._seats[self.agent_selection]).to_dict()
        text = "".join(f"{key}: {value}\n" for key, value in fields.items())
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        """It holds nothing that must be closed."""
