"""Times `solve spades` against DDS in the same run, each on one thread, and compares the values.

Usage: python benches/solver.py target/release/ggzbot [DEALS.tsv]
It needs `endplay` from PyPI. Without a table it makes random deals.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from endplay import _dds
from endplay.dds.solve import SolveMode, solve_board
from endplay.types import Deal, Denom, Player

COMPASS = ["north", "east", "south", "west"]
RANKS = "AKQJT98765432"

Row = dict[str, str]


def random_rows(count: int, seed: int) -> list[Row]:
    rng, deck, rows = random.Random(seed), list(range(52)), []
    for _ in range(count):
        rng.shuffle(deck)
        row = {"leader": rng.choice("NESW")}
        for seat, name in enumerate(COMPASS):
            hand = sorted(deck[seat::4])
            suits = (
                "".join(RANKS[card % 13] for card in hand if card // 13 == s) for s in range(4)
            )
            row[name] = ".".join(suits)
        rows.append(row)
    return rows


def dds(rows: list[Row]) -> tuple[float, list[int]]:
    """The seconds inside DDS, asked for one best card, and the tricks of north and south."""
    seconds, values = 0.0, []
    for row in rows:
        deal = Deal("N:" + " ".join(row[name] for name in COMPASS))
        deal.first, deal.trump = Player.find(row["leader"]), Denom.spades
        start = time.perf_counter()
        board = solve_board(deal, SolveMode.OptimalOne)
        seconds += time.perf_counter() - start
        tricks = max((tricks for _, tricks in board), default=0)
        values.append(tricks if row["leader"] in "NS" else 13 - tricks)
    return seconds, values


def ours(binary: Path, rows: list[Row], flags: list[str]) -> tuple[float, list[int]]:
    """The seconds of the whole command, and the values."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        writer = csv.DictWriter(file, [*COMPASS, "leader"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
        file.flush()
        command = [str(binary), "solve", "spades", file.name, "--jobs", "1", "--json", *flags]
        start = time.perf_counter()
        output = subprocess.check_output(command)
        seconds = time.perf_counter() - start
    return seconds, [json.loads(line)["value"] for line in output.splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("table", type=Path, nargs="?")
    parser.add_argument("--deals", type=int, default=200, help="how many random deals")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.table:
        rows = list(csv.DictReader(arguments.table.read_text().splitlines(), delimiter="\t"))
    else:
        rows = random_rows(arguments.deals, arguments.seed)

    _dds.SetMaxThreads(1)
    times: dict[str, list[float]] = {"DDS": [], "bridge": [], "spades": []}
    for _ in range(arguments.runs):
        seconds, expected = dds(rows)
        times["DDS"].append(seconds)
        seconds, values = ours(arguments.binary, rows, ["--bridge"])
        times["bridge"].append(seconds)
        if values != expected:
            wrong = [row for row, a, b in zip(rows, values, expected, strict=True) if a != b]
            raise SystemExit(f"the values differ from DDS's: {wrong}")
        times["spades"].append(ours(arguments.binary, rows, [])[0])

    print(f"All {len(rows)} bridge values agree with DDS.")
    for name, runs in times.items():
        ratios = [theirs / own for theirs, own in zip(times["DDS"], runs, strict=True)]
        print(
            f"{name:7}{1000 * statistics.median(runs) / len(rows):6.1f} ms a deal, "
            f"{statistics.median(ratios):.2f} times as fast as DDS "
            f"({min(ratios):.2f} to {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
