"""Times `solve skat` on one thread: against skat-dds, or with each technique turned off in turn.

Usage: python benches/skat_solver.py target/release/ggzbot DEALS.tsv --peer libskatdds.so
       python benches/skat_solver.py target/release/ggzbot DEALS.tsv --techniques
The table holds whole deals, with the columns that `solve skat` reads.
"""

import argparse
import csv
import ctypes
import json
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HANDS = ["forehand", "middlehand", "rearhand"]
POINTS = {"A": 11, "T": 10, "K": 4, "Q": 3, "J": 2}
FOR_TRUMPS = ["table", "early_end", "equivalence", "sure_tricks", "ordering"]
BEYOND_THE_PAPER = ["shapes", "neighbours", "guide", "endings"]
TECHNIQUES = {
    "exact": [*FOR_TRUMPS, "windows", "guess", *BEYOND_THE_PAPER],
    "win or loss": [*FOR_TRUMPS, *BEYOND_THE_PAPER],
    "null": ["table", "equivalence", "ordering", "safe_hands", "shapes", "dominance"],
}
# Some techniques stand in for each other, so they are also turned off together.
TOGETHER = [
    "early_end,sure_tricks",
    "equivalence,neighbours",
    "shapes,neighbours,guide,endings,guess,dominance",
]

Row = dict[str, str]


@dataclass
class Run:
    seconds: float
    values: list[int]
    nodes: int


def ours(binary: Path, rows: list[Row], work: str, without: str = "") -> Run:
    """The seconds are those inside the solver, as the command reports them."""
    with tempfile.NamedTemporaryFile("w", suffix=".csv") as file:
        writer = csv.DictWriter(file, [*HANDS, "skat", "declarer", "game"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
        file.flush()
        command = [str(binary), "solve", "skat", file.name, "--jobs", "1", "--json"]
        command += ["--outcome"] * (work == "win or loss") + ["--without", without]
        answers = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    seconds = sum(row["ms"] for row in answers) / 1000
    return Run(seconds, [row["value"] for row in answers], sum(row["nodes"] for row in answers))


def mask(cards: str) -> int:
    places = (8 * "DHSC".index(card[0]) + "789TJQKA".index(card[1]) for card in cards.split("."))
    return sum(1 << place for place in places)


def peer(library: ctypes.CDLL, rows: list[Row], work: str) -> Run:
    """The seconds are those inside its solver. Its table is cleared before the clock starts."""
    run = Run(0.0, [], 0)
    for row in rows:
        value, nodes = ctypes.c_int16(), ctypes.c_uint64()
        skat = sum(POINTS.get(card[1], 0) for card in row["skat"].split("."))
        arguments = (
            1,
            (ctypes.c_uint32 * 3)(*(mask(row[hand]) for hand in HANDS)),
            (ctypes.c_int8 * 2)(-1, -1),
            ctypes.byref(ctypes.c_int8(0)),
            ctypes.byref(ctypes.c_int8(int(row["declarer"]))),
            ctypes.byref(ctypes.c_int8("DHSCGN".index(row["game"]))),
            ctypes.byref(ctypes.c_int16(skat)),
            int(work == "win or loss"),
            ctypes.byref(ctypes.c_int16(61)),
            0,
            ctypes.byref(value),
            ctypes.byref(nodes),
            1,
        )
        library.skat_reset()
        start = time.perf_counter()
        library.skat_solve_batch(*arguments)
        run.seconds += time.perf_counter() - start
        run.values.append(value.value)
        run.nodes += nodes.value
    return run


def race(binary: Path, library: ctypes.CDLL, rows: list[Row], work: str, runs: int) -> None:
    pairs = [(ours(binary, rows, work), peer(library, rows, work)) for _ in range(runs)]
    if any(own.values != theirs.values for own, theirs in pairs):
        raise SystemExit(f"{work}: the values differ from the peer's")
    ratios = [theirs.seconds / own.seconds for own, theirs in pairs]
    own_ms, their_ms = (
        1000 * statistics.median(pair[side].seconds for pair in pairs) / len(rows)
        for side in (0, 1)
    )
    print(
        f"{work:12}{len(rows):5} deals agree: {own_ms:6.2f} ms and {pairs[0][0].nodes // len(rows)}"
        f" nodes a deal, the peer {their_ms:.2f} ms; {statistics.median(ratios):.1f} times as fast"
        f" ({min(ratios):.1f} to {max(ratios):.1f})"
    )


def weigh_techniques(binary: Path, rows: list[Row], work: str) -> None:
    print(f"{work}, {len(rows)} deals: times the nodes, and times the time, without")
    for without in TECHNIQUES[work] + TOGETHER:
        full, run = ours(binary, rows, work), ours(binary, rows, work, without)
        if run.values != full.values:
            raise SystemExit(f"{work}: the values change without {without}")
        print(f"{run.nodes / full.nodes:9.2f}{run.seconds / full.seconds:9.2f}  {without}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("table", type=Path)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("--peer", type=Path, help="skat-dds as a shared library")
    job.add_argument("--techniques", action="store_true")
    parser.add_argument("--deals", type=int, help="only so many deals for each kind of work")
    parser.add_argument("--runs", type=int, default=3, help="against the peer")
    arguments = parser.parse_args()
    table = list(csv.DictReader(arguments.table.read_text().splitlines(), delimiter="\t"))

    for work in TECHNIQUES:
        rows = [row for row in table if (row["game"] == "N") == (work == "null")][: arguments.deals]
        if rows and arguments.peer:
            library = ctypes.CDLL(str(arguments.peer.resolve()))
            race(arguments.binary, library, rows, work, arguments.runs)
        elif rows:
            weigh_techniques(arguments.binary, rows, work)


if __name__ == "__main__":
    main()
