import copy
import json
import pickle
import random
from collections import Counter

import numpy as np
import pytest

import ggzbot

SKAT_DEAL = [
    "JC JS JH AC TC KC AS TS AH 7D",
    "JD QC 9C 8C KS QS TH KH AD TD",
    "7C 9S 8S 7S QH 9H 8H 7H KD QD",
]


def states(game, seed):
    """Each state of a random game, but the last."""
    state, rng = game.start(seed), random.Random(seed)
    while state.legal:
        yield state
        state = state.clone()
        state.apply(rng.choice(state.legal))


def test_a_seed_repeats_a_game_and_copies_go_their_own_ways(game):
    *_, last = states(game, 1)
    again = game.start(1)
    for action in last.actions:
        again.apply(action)
    assert again.view().to_dict() == last.view().to_dict() != game.start(2).view().to_dict()
    for twin in (last.clone(), copy.copy(last), copy.deepcopy(last)):
        twin.apply(twin.legal[0])
        assert twin.actions[:-1] == last.actions
    assert last.outcome is None and sum(last.play_out(seed=1).leads) == pytest.approx(0)


def test_pickles_go_on_as_their_originals_do(game):
    for state in list(states(game, 2))[::23]:
        view = state.view()
        for original in (state, view.sample(1, seed=1)[0]):
            restored = pickle.loads(pickle.dumps(original))
            assert (restored.cards, restored.legal) == (original.cards, original.legal)
            assert restored.play_out(seed=3) == original.play_out(seed=3)
        restored = pickle.loads(pickle.dumps(view))
        assert (restored.to_dict(), restored.events) == (view.to_dict(), view.events)
        assert restored.sample(1, seed=1)[0].cards == view.sample(1, seed=1)[0].cards
    assert pickle.loads(pickle.dumps(game)).rules == game.rules
    assert pickle.loads(pickle.dumps(game.strategy("best"))).name == game.strategy("best").name


def test_stored_pickles_open(root):
    stored = pickle.loads((root / "fixtures/pickles/v1.pickle").read_bytes())
    assert {state.game for state, *_ in stored} == set(ggzbot.GAMES)
    for state, sampled, view, cards, legal in stored:
        assert [state.cards, sampled.cards] == cards
        assert state.legal == sampled.legal == view.legal == legal


@pytest.mark.parametrize("informed", [False, True])
def test_nothing_of_a_view_tells_the_true_state_from_a_sampled_one(game, informed):
    differs = game.name == "othello"
    for state in list(states(game, 3))[::7]:
        view = state.view()
        for sampled in view.sample(2, informed=informed, seed=1):
            assert pickle.dumps(sampled.view()) == pickle.dumps(view)
            assert sampled.view().to_dict() == view.to_dict()
            assert np.array_equal(sampled.observation(), view.observation)
            differs |= sampled.cards != state.cards
    assert differs


def test_plain_samples_are_even_and_informed_ones_follow_the_bids():
    state = ggzbot.Game("skat").start(deal=[SKAT_DEAL[2], SKAT_DEAL[0], SKAT_DEAL[1]])
    for action in ["18", "pass", "pass", "grand_hand"]:
        state.apply(action)

    def holders(informed):
        deals = (own.cards for own in state.view().sample(2200, informed=informed, seed=1))
        return Counter(pile for cards in deals for pile in range(4) if "JC" in cards[pile])

    assert holders(False) == pytest.approx({1: 1000, 2: 1000, 3: 200}, abs=70)
    assert holders(True)[1] > 1500


def test_a_given_deal_is_dealt(game):
    if game.name == "othello":
        with pytest.raises(ValueError, match="no cards"):
            game.start(deal=[[], []])
        return
    deal = next(state.cards for state in states(game, 4) if len(state.cards[0]) > 8)
    state = game.start(5, deal=deal)
    while state.cards != deal:
        assert game.name == "tichu" and state.cards == [hand[:8] for hand in deal]
        state.apply("decline")
    assert state.seat == (1 if game.name == "skat" else 0)
    for wrong, cause in [
        (deal[:2], "hands, not 2"),
        ([deal[0][1:], *deal[1:]], "hand 0 has"),
        ([deal[0], deal[0], deal[0], *deal[3:]], "dealt too often"),
        ([["1X", *deal[0][1:]], *deal[1:]], "`1X` is no card"),
    ]:
        with pytest.raises(ValueError, match=cause):
            game.start(deal=wrong)


def test_the_solvers_agree_with_minimax_and_with_the_command(root, cli):
    state = ggzbot.Game("spades", {"max_hands": 1}).start(1)
    while len(state.cards[state.seat]) > 3:
        state.apply(state.legal[len(state.legal) // 4])
    team = state.seat % 2

    def tricks(state, action):
        state = state.clone()
        state.apply(action)
        if state.seat is None:
            return sum(state.view(0)["tricks"][team::2])
        return (max if state.seat % 2 == team else min)(tricks(state, own) for own in state.legal)

    assert state.solve() == {action: tricks(state, action) for action in state.legal}
    path = root / "fixtures/positions/skat-deals.tsv"
    printed = [
        json.loads(line)["value"] for line in cli("solve", "skat", path, "--json").splitlines()
    ]
    assert [solution.value for solution in ggzbot.solve("skat", path.read_text())] == printed != []


def test_every_strategy_chooses_and_the_search_values_every_action(game):
    view = next(state.view() for state in states(game, 5) if 2 < len(state.legal) < 30)
    for info in game.strategies:
        if not info["takes_command"] and not info["sees_all_hands"]:
            choice = game.strategy(info["name"]).choose(view, seed=1)
            assert choice.action in view.legal
    best = game.strategy("best")
    assert best.choose(view, seed=1) == best.choose(view, seed=1)
    losses = [value.loss for value in best.values(view, work=0.05, seed=1).values()]
    assert len(losses) > 1 and losses == sorted(losses) and losses[0] == 0


def test_a_typed_position_is_a_view(root):
    skat = ggzbot.Game("skat")
    view = skat.position("\ufeff" + (root / "fixtures/analysis/skat-v1.txt").read_text())
    choice = skat.strategy("best").choose(view, seed=1)
    assert view["game"] == "grand" and next(iter(choice.values)) == choice.action
    assert sorted(view.sample(1)[0].cards[3]) == ["TD", "TH"]


def test_bad_arguments_raise_ordinary_exceptions():
    skat = ggzbot.Game("skat")
    state = skat.start(deal=SKAT_DEAL)
    view, other = state.view(), ggzbot.Game("othello").start().view()
    for error, cause, call in [
        (ValueError, "did you mean `skat`", lambda: ggzbot.Game("skta")),
        (ValueError, "no such rule", lambda: ggzbot.Game("skat", {"jumps": True})),
        (ValueError, "a seed is", lambda: skat.start(-1)),
        (TypeError, "str", lambda: skat.start("1")),
        (TypeError, "hand 1", lambda: skat.start(deal=[SKAT_DEAL[0], None, None])),
        (ValueError, "Legal are pass 18", lambda: state.apply("JC")),
        (ValueError, "xyz", lambda: state.apply("xyz")),
        (ValueError, "seats 0 to 2", lambda: state.view(3)),
        (ValueError, "no solver", state.solve),
        (ValueError, "`count`", lambda: view.sample(0)),
        (KeyError, "hnad", lambda: view["hnad"]),
        (ValueError, "not legal", lambda: view.act(lambda *_: 0)),
        (ValueError, "sees all hands", lambda: skat.strategy("open")),
        (ValueError, "not to act", lambda: skat.strategy("rules")(state.view(0))),
        (ValueError, "not of othello", lambda: skat.strategy("rules")(other)),
        (ValueError, "does not value", lambda: skat.strategy("rules").values(view)),
        (ValueError, "`move_time`", lambda: skat.strategy("best").choose(view, move_time=-1)),
        (ValueError, "no solver", lambda: ggzbot.solve("tichu", "")),
        (ValueError, "does not apply", lambda: ggzbot.solve("skat", "", bridge=True)),
        (FileNotFoundError, "nowhere", lambda: list(ggzbot.read("nowhere"))),
    ]:
        with pytest.raises(error, match=cause):
            call()
    assert state.actions == [] and view.seed == view.seed >= 0
