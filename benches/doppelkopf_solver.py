"""Times `solve doppelkopf` on random endings of normal games, one more trick at a time."""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

SEATS = 4


def ending(tricks: int, rng: random.Random) -> str:
    """A row of four hands. Both queens of clubs are among them, to show the parties."""
    others = [suit + rank for suit in "CSHD" for rank in "ATKQJ9" if suit + rank != "CQ"] * 2
    cards = [*rng.sample(others, SEATS * tricks - 2), "CQ", "CQ"]
    rng.shuffle(cards)
    return "\t".join(" ".join(cards[seat::SEATS]) for seat in range(SEATS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ggzbot", type=Path)
    parser.add_argument("--tricks", type=int, nargs="+", default=[4, 5, 6, 7, 8, 9])
    parser.add_argument("--endings", type=int, default=40)
    parser.add_argument("--seed", type=int, default=2026)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "endings.tsv")
        for tricks in arguments.tricks:
            rows = [ending(tricks, rng) for _ in range(arguments.endings)]
            table.write_text("\n".join(["hand0\thand1\thand2\thand3", *rows]))
            command = [arguments.ggzbot, "solve", "doppelkopf", table, "--json", "--jobs", "1"]
            output = subprocess.run(command, capture_output=True, check=True).stdout
            solved = [json.loads(line) for line in output.splitlines()]
            times = [row["ms"] for row in solved]
            print(
                f"{tricks} tricks: mean {statistics.mean(times):.2f} ms,"
                f" median {statistics.median(times):.2f} ms, longest {max(times):.1f} ms,"
                f" {statistics.mean(row['nodes'] for row in solved):,.0f} nodes"
            )


if __name__ == "__main__":
    main()
