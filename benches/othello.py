"""Times Othello: perft and endings against Edax, and playouts against the portable path.

Usage: python benches/othello.py target/release/ggzbot --edax EDAX --endings ffo.tsv --ids 40-44
Edax runs in its own folder, where it looks for `data/eval.dat`. The table has the columns `id`,
`board`, `side` and `score`. All run on one thread. With `--threads N`, the endings are instead
solved on so many threads against one, which needs no Edax.
"""

import argparse
import csv
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

PERFT_DEPTH = 12
PLAYOUTS = 2_000_000

# Seconds, and what was counted in them.
Run = tuple[float, int]


def talk(binary: Path, strategy: str, command: str, is_portable: bool = False) -> tuple[float, str]:
    """The seconds are those of the whole process."""
    environment = {**os.environ, "GGZBOT_PORTABLE": str(int(is_portable))}
    call = [str(binary), "engine", "gtp", strategy]
    start = time.perf_counter()
    answer = subprocess.check_output(call, input=command, text=True, env=environment)
    if not answer.startswith("="):
        raise SystemExit(f"{command}: {answer}")
    return time.perf_counter() - start, answer[1:].strip()


def our_playouts(binary: Path, is_portable: bool) -> Run:
    strategy = f"mc:playouts={PLAYOUTS},book=false"
    return talk(binary, strategy, "genmove black", is_portable)[0], PLAYOUTS


def our_perft(binary: Path) -> Run:
    seconds, leaves = talk(binary, "random", f"ggzbot-perft {PERFT_DEPTH}")
    return seconds, int(leaves)


def our_endings(binary: Path, obf: Path, scores: list[int], threads: int) -> Run:
    call = [str(binary), "solve", "othello", str(obf), "--jobs", "1", "--json"]
    call += ["--threads", str(threads)]
    answers = [json.loads(line) for line in subprocess.check_output(call).splitlines()]
    if [row["value"] for row in answers] != scores:
        raise SystemExit("our scores differ from the table's")
    return sum(row["ms"] for row in answers) / 1000, sum(row["nodes"] for row in answers)


def edax_says(edax: Path, arguments: list[str], commands: str = "") -> str:
    call = [str(edax.resolve()), "-n", "1", "-book-usage", "off", *arguments]
    return subprocess.check_output(
        call, input=commands, text=True, cwd=edax.parent, stderr=subprocess.DEVNULL
    )


def on_its_clock(pattern: str, text: str) -> Run:
    found = re.search(pattern + r" +(\d+):([\d.]+)", text, re.MULTILINE)
    if not found:
        raise SystemExit(f"Edax said:\n{text}")
    return 60 * int(found[2]) + float(found[3]), int(found[1])


def edax_perft(edax: Path) -> Run:
    text = edax_says(edax, [], f"perft {PERFT_DEPTH}\n")
    return on_its_clock(rf"^ *{PERFT_DEPTH}, +(\d+),.*,", text)


def edax_endings(edax: Path, obf: Path) -> Run:
    return on_its_clock(r"(\d+) nodes in", edax_says(edax, ["-l", "60", "-solve", str(obf)]))


def race(work: str, ours: Callable[[], Run], theirs: Callable[[], Run], runs: int) -> None:
    pairs = [(ours(), theirs()) for _ in range(runs)]
    ratios = [other[0] / own[0] for own, other in pairs]
    seconds = [statistics.median(pair[side][0] for pair in pairs) for side in (0, 1)]
    print(
        f"{work}: {pairs[0][0][1]:,} in {seconds[0]:.2f} s, against {pairs[0][1][1]:,} in"
        f" {seconds[1]:.2f} s; {statistics.median(ratios):.2f} times as fast"
        f" ({min(ratios):.2f} to {max(ratios):.2f})"
    )


def race_endings(arguments: argparse.Namespace, ids: str) -> None:
    first, last = (int(end) for end in ids.split("-"))
    rows = list(csv.DictReader(arguments.endings.read_text().splitlines(), delimiter="\t"))
    rows = [row for row in rows if first <= int(row["id"]) <= last]
    scores = [int(row["score"]) for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        obf = Path(folder, "endings.obf")
        obf.write_text("".join(f"{row['board']} {row['side']};\n" for row in rows))
        ours = partial(our_endings, arguments.binary, obf, scores)
        if arguments.threads > 1:
            work = f"nodes of endings {ids} on {arguments.threads} threads, and on one"
            race(work, lambda: ours(arguments.threads), lambda: ours(1), arguments.runs)
        elif arguments.edax:
            work = f"nodes of endings {ids}, and Edax"
            race(work, lambda: ours(1), lambda: edax_endings(arguments.edax, obf), arguments.runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--edax", type=Path)
    parser.add_argument("--endings", type=Path)
    parser.add_argument("--ids", nargs="+", default=["40-44"], metavar="FIRST-LAST")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    binary, edax, runs = arguments.binary, arguments.edax, arguments.runs

    work = "playouts, and the portable path"
    race(work, lambda: our_playouts(binary, False), lambda: our_playouts(binary, True), runs)
    if edax:
        work = f"leaves of perft {PERFT_DEPTH}, and Edax"
        race(work, lambda: our_perft(binary), lambda: edax_perft(edax), runs)
    if arguments.endings:
        for ids in arguments.ids:
            race_endings(arguments, ids)


if __name__ == "__main__":
    main()
