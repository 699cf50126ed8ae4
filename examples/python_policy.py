"""A PyTorch policy that learns Spades against random players. Needs `pip install . torch`."""

import sys

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import ggzbot

RULES = {"max_hands": 1}
GAMES, UPDATES = 256, 150
# A seat bids once and plays 13 cards, and the policy has two seats.
TURNS = 28


class Policy(nn.Module):  # type: ignore[misc]
    def __init__(self, game: ggzbot.Game) -> None:
        super().__init__()
        inputs = max(part.stop for part in game.layout.values())
        outputs = len(game.actions) + 1
        self.layers = nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, outputs))

    def forward(
        self, observations: NDArray[np.int8], masks: NDArray[np.bool_]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits of the actions, and the reward that it expects."""
        outputs = self.layers(torch.from_numpy(observations).float())
        return outputs[..., :-1].masked_fill(~torch.from_numpy(masks), -1e9), outputs[..., -1]

    def decide(self, view: ggzbot.View) -> str:
        """With this method it is a bot."""
        with torch.no_grad():
            return view.act(lambda observation, mask: int(self(observation, mask)[0].argmax()))


def train() -> Policy:
    """REINFORCE with a learned baseline."""
    batch = ggzbot.Batch("spades", GAMES, rules=RULES, opponents={1: "random", 3: "random"})
    policy = Policy(batch.game)
    optimizer = torch.optim.Adam(policy.parameters(), lr=0.003)
    step = batch.reset(seed=1)
    for _ in range(UPDATES):
        chosen, expected = [], []
        for _ in range(TURNS):
            logits, values = policy(step.observations, step.masks)
            choices = torch.distributions.Categorical(logits=logits)
            actions = choices.sample()
            chosen.append(choices.log_prob(actions))
            expected.append(values)
            step = batch.step(actions.numpy())
        advantages = torch.from_numpy(step.rewards[:, 0]) / 100 - torch.stack(expected)
        loss = (advantages.square() - advantages.detach() * torch.stack(chosen)).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return policy


def main() -> None:
    torch.manual_seed(1)
    torch.set_num_threads(1)
    report = ggzbot.match("spades", [train(), "random"], games=400, seed=2, rules=RULES)
    rate, (low, high) = report["players"][0]["win_rate"], report["players"][0]["win_rate_ci"]
    print(f"the policy wins {rate:.1%} ({low:.1%} to {high:.1%}) of its hands against random")
    sys.exit(0 if low > 0.5 else "that is not certain")


if __name__ == "__main__":
    main()
