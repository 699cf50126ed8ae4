"""Measures how many questions a second the short Python bot answers in a match.

Usage: python benches/outside_bot.py target/release/ggzbot
"""

import argparse
import json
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


def match(binary: str, game: str, bot: str) -> list[str]:
    options = f"{MATCHES[game]} --jobs 1 --seed 1 --json".split()
    return [binary, "match", game, f"exec:{bot}", "random", *options]


def questions(binary: str, game: str) -> int:
    """Counted in a run of its own, which the seed repeats."""
    with tempfile.NamedTemporaryFile() as log:
        logged = shlex.join(["sh", "-c", f"tee -a {shlex.quote(log.name)} | {BOT}"])
        result = json.loads(subprocess.check_output(match(binary, game, logged)))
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
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    for game in MATCHES:
        count, command = questions(arguments.binary, game), match(arguments.binary, game, BOT)
        rates = sorted(count / seconds(command) for _ in range(arguments.runs))
        spread = f"{rates[0]:,.0f} to {rates[-1]:,.0f}"
        print(f"{game}: {statistics.median(rates):,.0f} a second ({spread}), of {count:,}")


if __name__ == "__main__":
    main()
