"""Measures steps with observations from Python, with OpenSpiel in the same run, on one core.

It needs Linux, and `pip install . open-spiel`. A step gets the legal actions and the observation of
the seat to act, and takes a legal action. OpenSpiel deals in chance steps, which are left out of its
time: each of its games is a clone of a state that was dealt before. Our time includes dealing.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python import rl_environment, vector_env

import ggzbot

RULES: dict[str, dict[str, int]] = {"spades": {"max_hands": 1}, "skat": {}}
BATCH = 1024


def dealt_states(name: str, count: int) -> list[Any]:
    game, states = pyspiel.load_game(name), []
    for _ in range(count):
        state = game.new_initial_state()
        while state.is_chance_node():
            state.apply_action(random.choice(state.legal_actions()))
        states.append(state)
    return states


def open_spiel(states: list[Any]) -> float:
    steps, start = 0, time.perf_counter()
    for dealt in states:
        state = dealt.clone()
        while not state.is_terminal():
            legal = state.legal_actions()
            state.observation_tensor()
            state.apply_action(legal[steps % len(legal)])
            steps += 1
    return steps / (time.perf_counter() - start)


def open_spiel_vector(name: str) -> float:
    """OpenSpiel's own way to step many games. It deals inside the time."""
    games = [rl_environment.Environment(name) for _ in range(64)]
    batch, start = vector_env.SyncVectorEnv(games), time.perf_counter()
    steps = batch.reset()
    for _ in range(60):
        legal = [step.observations["legal_actions"][step.current_player()] for step in steps]
        chosen = [SimpleNamespace(action=random.choice(actions)) for actions in legal]
        steps = batch.step(chosen, reset_if_done=True)[0]
    return 60 * len(games) / (time.perf_counter() - start)


def by_state(name: str) -> float:
    game, steps, start = ggzbot.Game(name, RULES[name]), 0, time.perf_counter()
    for seed in range(1000):
        state = game.start(seed)
        while legal := state.legal:
            state.observation()
            state.apply(legal[steps % len(legal)])
            steps += 1
    return steps / (time.perf_counter() - start)


def by_pettingzoo(name: str) -> float:
    env, steps, start = ggzbot.env(name, rules=RULES[name]), 0, time.perf_counter()
    for _ in range(1000):
        env.reset()
        while not env.terminations[env.agent_selection]:
            legal = env.observe(env.agent_selection)["action_mask"].nonzero()[0]
            env.step(legal[steps % len(legal)])
            steps += 1
    return steps / (time.perf_counter() - start)


def recorded_actions(name: str) -> list[Any]:
    """Random legal actions for a batch. A policy's time is no part of the environment's."""
    batch, rng, actions = ggzbot.Batch(name, BATCH, rules=RULES[name]), np.random.default_rng(1), []
    step = batch.reset(seed=1)
    for _ in range(560):
        actions.append((step.masks * (1 + rng.random(step.masks.shape))).argmax(axis=1))
        step = batch.step(actions[-1])
    return actions


def by_batch(name: str, actions: list[Any]) -> float:
    batch = ggzbot.Batch(name, BATCH, rules=RULES[name], threads=1)
    start = time.perf_counter()
    batch.reset(seed=1)
    for ids in actions:
        batch.step(ids)
    return BATCH * len(actions) / (time.perf_counter() - start)


def compare(title: str, runs: int, ours: Callable[[], float], theirs: Callable[[], float]) -> None:
    """Alternates the two, so that a busy spell slows both."""
    pairs = [(ours(), theirs()) for _ in range(runs)]
    ratios = sorted(own / other for own, other in pairs)
    own, other = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    ratio = f"{statistics.median(ratios):.1f} x ({ratios[0]:.1f} to {ratios[-1]:.1f})"
    print(f"{title}: {own:,.0f} steps/s against {other:,.0f}, {ratio}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=11)
    runs = parser.parse_args().runs
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:1])
    random.seed(1)
    for name in RULES:
        theirs = partial(open_spiel, dealt_states(name, 400))
        compare(f"{name}, State", runs, partial(by_state, name), theirs)
        compare(f"{name}, env", runs, partial(by_pettingzoo, name), theirs)
        batch = partial(by_batch, name, recorded_actions(name))
        compare(f"{name}, Batch", runs, batch, theirs)
        compare(f"{name}, Batch and SyncVectorEnv", runs, batch, partial(open_spiel_vector, name))


if __name__ == "__main__":
    main()
