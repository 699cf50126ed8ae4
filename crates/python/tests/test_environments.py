import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

import ggzbot


def random_ids(masks, rng):
    return (masks * (1 + rng.random(masks.shape))).argmax(axis=1)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("opponents", [{}, {0: "random"}])
def test_it_passes_the_tests_of_pettingzoo(game, opponents):
    def make(**options):
        return ggzbot.env(game.name, rules=game.rules, opponents=opponents, **options)

    api_test(make(), num_cycles=1000)
    seed_test(make)
    render_test(make)
    assert pickle.loads(pickle.dumps(make())).possible_agents == make().possible_agents


def test_an_agent_sees_its_view_and_gets_its_lead(game):
    env, rewards = ggzbot.env(game.name, rules=game.rules), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        shown, reward, is_over, _, _ = env.last()
        rewards[agent] = reward
        view = env.game_state().view(int(agent[-1]))
        known = game.layout["chosen"].start if game.name == "tichu" else None
        assert np.array_equal(shown["observation"][:known], view.observation[:known])
        env.step(None if is_over else env.action_space(agent).sample(shown["action_mask"]))
    assert [rewards[agent] for agent in env.possible_agents] == pytest.approx(
        env.game_state().outcome.leads
    )


def test_an_observation_has_the_hand_in_its_place(game):
    if game.cards:
        view, part = game.start(1).view(), game.layout["hand"]
        counts = view.observation[part.start : part.stop]
        assert sorted(np.repeat(game.cards, counts)) == sorted(view["hand"])
        assert {game.actions[id] for id in view.mask.nonzero()[0]} == set(view.legal)


def test_the_docs_name_every_part(game, root):
    page = (root / "protocols/environments.md").read_text()
    section = page.split(f"## {game.name.capitalize()}")[1].split("\n## ")[0]
    rows = [line.split(" | ")[:2] for line in section.splitlines() if line.startswith("| `")]
    shapes = {name: "{} × {}".format(*part.shape) for name, part in game.layout.items()}
    assert rows == [[f"| `{name}`", shape.removeprefix("1 × ")] for name, shape in shapes.items()]
    size = max(part.stop for part in game.layout.values())
    assert f"{size} entries" in section and f"{len(game.actions)} ids" in section


def test_every_action_of_tichu_can_be_chosen_by_its_ids():
    state = ggzbot.Game("tichu").start(1)
    while len(state.actions) < 40:
        view = state.view()
        for action in view.legal[::5]:
            ids, start = view.ids(action), ggzbot.Game("tichu").layout["chosen"].start
            assert view.act(lambda seen, _, ids=ids, at=start: ids[seen[at:].max()]) == action
        state.apply(view.legal[len(view.legal) // 2])


def test_a_batch_gives_the_same_games_on_any_threads(game):
    def course(threads):
        options = {"rules": game.rules, "opponents": {1: "search:level=3"}, "threads": threads}
        batch, rng = ggzbot.Batch(game.name, 9, **options), np.random.default_rng(1)
        steps = [batch.reset(seed=1)]
        while sum(step.done.sum() for step in steps) < 12:
            steps.append(batch.step(random_ids(steps[-1].masks, rng)))
        assert batch.state(8).seat == steps[-1].seats[8]
        return [np.concatenate(arrays) for arrays in zip(*steps)]

    _, _, seats, rewards, done = alone = course(1)
    assert all(map(np.array_equal, alone, course(3)))
    assert 1 not in seats and not rewards[~done].any()
    assert rewards[done, 1].mean() > 0


def test_an_illegal_action_moves_no_game():
    batch = ggzbot.Batch("othello", 3, reward="result")
    with pytest.raises(RuntimeError, match="reset"):
        batch.step([0, 0, 0])
    ids = batch.reset(seed=1).masks.argmax(axis=1)
    for error, cause, actions in [
        (ValueError, "game 2: the action id 27", [*ids[:2], 27]),
        (ValueError, "game 0: the action id -1", [-1, *ids[1:]]),
        (ValueError, "shape", ids[:2]),
        (TypeError, "whole numbers", ids / 1),
    ]:
        with pytest.raises(error, match=cause):
            batch.step(actions)
    assert batch.state(0).actions == []
    for options in [{"opponents": {0: "mc", 1: "mc"}}, {"opponents": {2: "mc"}}, {"reward": "x"}]:
        with pytest.raises(ValueError):
            ggzbot.Batch("othello", 3, **options)


def test_it_takes_a_game_and_a_strategy_in_place_of_their_names():
    game = ggzbot.Game("spades", {"max_hands": 1})
    env = ggzbot.env(game, opponents={1: game.strategy("static")})
    assert env.game.rules == game.rules and len(env.possible_agents) == 3
    state = game.start(1)
    assert state.play_out(game.strategy("static"), seed=1) == state.play_out("static", seed=1)
    with pytest.raises(RuntimeError, match="reset"):
        env.last()
    with pytest.raises(TypeError, match="as in"):
        ggzbot.env(game, opponents=["static"])


FORKS = """
import multiprocessing, ggzbot

batch = ggzbot.Batch("skat", 256, threads=2)

def draws():
    seed = ggzbot.match("skat", ["random", "random"], games=1)["seed"]
    return [str(batch.game.start().cards), batch.reset().observations.tobytes(), seed]

context, seen = multiprocessing.get_context("fork"), [draws()]
for _ in range(2):
    with context.Pool(1) as pool:
        seen.append(pool.apply_async(draws).get(timeout=60))
assert all(len(set(kind)) == 3 for kind in zip(*seen))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_forked_processes_go_on_with_games_of_their_own():
    subprocess.run([sys.executable, "-c", FORKS], check=True)
