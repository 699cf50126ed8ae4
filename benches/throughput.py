"""Measures the speed and memory of headless matches, with OpenSpiel in the same run.

Usage: python benches/throughput.py target/release/ggzbot
It needs Linux, and `open-spiel` from PyPI.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel

SPADES_HANDS = "spades random random --rules max_hands=1"
STATIC_HANDS = "spades static static --rules max_hands=1"
OTHELLO_GAMES = "othello random random --rules opening_moves=0"


def command(binary: Path, match: str, games: int, jobs: int) -> list[str]:
    return [str(binary), *f"match {match} --games {games} --jobs {jobs} --seed 1 --json".split()]


def ours(binary: Path, match: str, games: int, cores: list[int]) -> float:
    """Games a second, timed over the whole command."""
    os.sched_setaffinity(0, cores)
    start = time.perf_counter()
    output = subprocess.check_output(command(binary, match, games, len(cores)))
    return int(json.loads(output)["games"]) / (time.perf_counter() - start)


def open_spiel(name: str, games: int, cores: list[int]) -> float:
    """Games a second. Each game runs wholly in OpenSpiel's C++."""
    os.sched_setaffinity(0, cores)
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    start = time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return games / (time.perf_counter() - start)


def peak_megabytes(binary: Path, match: str, games: int) -> float:
    """Polled from /proc, since `getrusage` would count the forked interpreter."""
    peak = 0
    with subprocess.Popen(command(binary, match, games, 2), stdout=subprocess.DEVNULL) as child:
        while child.poll() is None:
            lines = Path(f"/proc/{child.pid}/status").read_text().splitlines()
            peak = next((int(line.split()[1]) for line in lines if "VmHWM" in line), peak)
            time.sleep(0.01)
    if child.returncode != 0:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return peak / 1024


def compare(title: str, runs: int, first: Callable[[], float], second: Callable[[], float]) -> None:
    """Alternates the two, so that a busy spell slows both."""
    pairs = [(first(), second()) for _ in range(runs)]
    ratios = [one / other for one, other in pairs]
    one, other = (statistics.median(rates) for rates in zip(*pairs, strict=True))
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(
        f"{title}: {one:,.0f}/s against {other:,.0f}/s, {statistics.median(ratios):.2f} x ({spread})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ggzbot", type=Path)
    parser.add_argument("--runs", type=int, default=21)
    arguments = parser.parse_args()
    binary, runs = arguments.ggzbot.resolve(), arguments.runs
    two = sorted(os.sched_getaffinity(0))[:2]
    one = two[:1]
    compare(
        "random Spades hands, against OpenSpiel",
        runs,
        lambda: ours(binary, SPADES_HANDS, 400_000, one),
        lambda: open_spiel("spades", 20_000, one),
    )
    compare(
        "random Othello games, against OpenSpiel",
        runs,
        lambda: ours(binary, OTHELLO_GAMES, 200_000, one),
        lambda: open_spiel("othello", 2_000, one),
    )
    compare(
        "static hands, two cores against one",
        runs,
        lambda: ours(binary, STATIC_HANDS, 800_000, two),
        lambda: ours(binary, STATIC_HANDS, 400_000, one),
    )
    os.sched_setaffinity(0, two)
    for games in (500_000, 5_000_000):
        print(
            f"peak memory at {games:,} hands: {peak_megabytes(binary, STATIC_HANDS, games):.1f} MB"
        )


if __name__ == "__main__":
    main()
