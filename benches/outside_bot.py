"""Measures how many questions a second the short Python bot answers in a match.

Usage: python benches/outside_bot.py target/release/ggzbot
It needs Linux and two cores.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BOT = shlex.join([sys.executable, str(Path(__file__).parent.parent / "examples/random_bot.py")])
# Each has about 30,000 questions for the bot.
MATCHES = {
    "spades": "--games 1500 --rules max_hands=1",
    "skat": "--games 4200",
    "tichu": "--games 1000 --rules max_rounds=1",
    "doppelkopf": "--games 1400",
    "othello": "--games 1200",
}
# Cores and jobs. The first two are what `match` does by default. Where waking an idle core is
# slow, the last is the worst.
SETTINGS = [(1, 1), (2, 2), (2, 1)]


def match(binary: str, game: str, bot: str, jobs: int) -> list[str]:
    options = f"{MATCHES[game]} --jobs {jobs} --seed 1 --json".split()
    return [binary, "match", game, f"exec:{bot}", "random", *options]


def questions(binary: str, game: str) -> int:
    """Counted in a run of its own, which the seed repeats."""
    with tempfile.NamedTemporaryFile() as log:
        logged = shlex.join(["sh", "-c", f"tee -a {shlex.quote(log.name)} | {BOT}"])
        result = json.loads(subprocess.check_output(match(binary, game, logged, 4)))
        if result["players"][0]["faults"]:
            raise RuntimeError("the bot had faults")
        return log.read().count(b'"type":"decide"')


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    for game in MATCHES:
        count = questions(arguments.binary, game)
        for width, jobs in SETTINGS:
            os.sched_setaffinity(0, cores[:width])
            command = match(arguments.binary, game, BOT, jobs)
            rates = sorted(count / seconds(command) for _ in range(arguments.runs))
            rate = f"{statistics.median(rates):,.0f} ({rates[0]:,.0f} to {rates[-1]:,.0f})"
            print(f"{game}, {count:,} questions, {width} cores, {jobs} jobs: {rate} a second")


if __name__ == "__main__":
    main()
