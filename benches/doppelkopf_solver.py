"""Times `solve doppelkopf` on random endings of normal games, in processor time on one thread.

Usage: python benches/doppelkopf_solver.py target/release/ggzbot --against OLD_BUILD
       python benches/doppelkopf_solver.py target/release/ggzbot --tricks 12 --batch 1 --outcome
An ending of twelve tricks is a whole deal. The times include the start of each process.
"""

import argparse
import json
import math
import random
import resource
import signal
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

SEATS = 4


@dataclass
class Run:
    seconds: float
    nodes: int
    answers: list[tuple[int, list[str]]]


def ending(tricks: int, rng: random.Random) -> str:
    """A row of four hands. Both queens of clubs are among them, to show the parties."""
    others = [suit + rank for suit in "CSHD" for rank in "ATKQJ9" if suit + rank != "CQ"] * 2
    cards = [*rng.sample(others, SEATS * tricks - 2), "CQ", "CQ"]
    rng.shuffle(cards)
    return "\t".join(" ".join(cards[seat::SEATS]) for seat in range(SEATS))


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def solve(binary: Path, rows: list[str], outcome: bool, limit: int) -> Run:
    """A process that reaches the limit is killed, and gives no answers."""
    command = [str(binary), "solve", "doppelkopf", "-", "--json", "--jobs", "1"]
    table = "\n".join(["hand0\thand1\thand2\thand3", *rows])
    start = processor_seconds()
    done = subprocess.run(
        command + ["--outcome"] * outcome,
        input=table,
        text=True,
        stdout=subprocess.PIPE,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
    )
    if done.returncode == -signal.SIGKILL:
        return Run(math.inf, 0, [])
    done.check_returncode()
    solved = [json.loads(line) for line in done.stdout.splitlines()]
    answers = [(row["value"], row["best"]) for row in solved]
    return Run(processor_seconds() - start, sum(row["nodes"] for row in solved), answers)


def summary(runs: list[Run], endings: int) -> str:
    times = [1000 * run.seconds for run in runs]
    if math.inf in times:
        text = f"{times.count(math.inf)} of {len(runs)} processes reached the limit"
    else:
        nodes = sum(run.nodes for run in runs) // endings
        text = f"{nodes:,} nodes, mean {sum(times) / endings:.1f} ms"
    if endings == len(runs):
        text += f", median {statistics.median(times):.1f} ms"
        text += "" if math.inf in times else f", longest {max(times):.1f} ms"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ggzbot", type=Path)
    parser.add_argument("--tricks", type=int, nargs="+", default=[4, 5, 6, 7, 8, 9])
    parser.add_argument("--endings", type=int, default=40)
    parser.add_argument("--batch", type=int, default=20, help="endings a process; 1 gives medians")
    parser.add_argument("--limit", type=int, default=3600, help="seconds for one process")
    parser.add_argument("--seed", type=int, default=2026)
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--outcome", action="store_true", help="ask only whether Re reaches 121")
    job.add_argument("--against", type=Path, help="another build, which takes turns with this one")
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    for tricks in arguments.tricks:
        rows = [ending(tricks, rng) for _ in range(arguments.endings)]
        own, other = [], []
        for first in range(0, len(rows), arguments.batch):
            batch = rows[first : first + arguments.batch]
            own.append(solve(arguments.ggzbot, batch, arguments.outcome, arguments.limit))
            if arguments.against:
                other.append(solve(arguments.against, batch, False, arguments.limit))
                if own[-1].answers != other[-1].answers:
                    raise SystemExit(f"{tricks} tricks: the builds differ in a value or a card")
        print(f"{tricks} tricks: {summary(own, len(rows))}", flush=True)
        if other:
            ratio = sum(run.seconds for run in other) / sum(run.seconds for run in own)
            print(
                f"  the other build agrees: {summary(other, len(rows))}; {ratio:.1f} times as long"
            )


if __name__ == "__main__":
    main()
