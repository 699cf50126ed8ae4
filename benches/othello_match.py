"""Plays two GTP engines from balanced openings, and measures the processor time of each.

An opening has eight random moves, after which our search sees a lead of at most two discs. Each is
played with both colours. The first engine plays under a clock, which is adjusted after each opening
so that both take the same processor time in all. That is read from /proc, so this needs Linux.
"""

import argparse
import math
import os
import random
import shlex
import statistics
import subprocess
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

OPENING_MOVES = 8
LARGEST_LEAD = 2
JUDGE = "search:depth=12,book=false"
TICK = 1 / os.sysconf("SC_CLK_TCK")
COLOURS = ("black", "white")
SQUARES = [column + row for row in "12345678" for column in "abcdefgh"]


class Engine:
    """A GTP program. It plays game after game, so that its start is not counted."""

    def __init__(self, command: list[str], clock: float | None = None) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
        self.clock = clock
        self.ask("boardsize 8")

    def attempt(self, command: str) -> str | None:
        """The answer, or None if the command was refused."""
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        lines = []
        while (line := self.process.stdout.readline()).strip():
            lines.append(line)
        answer = "".join(lines)
        return answer[1:].strip() if answer.startswith("=") else None

    def ask(self, command: str) -> str:
        answer = self.attempt(command)
        if answer is None:
            raise SystemExit(f"{self.process.args!r} refused `{command}`")
        return answer

    def set_up(self, opening: list[str]) -> None:
        if self.clock:
            self.ask(f"time_settings {self.clock} 0 0")
        self.ask("clear_board")
        for turn, square in enumerate(opening):
            self.ask(f"play {COLOURS[turn % 2]} {square}")

    def seconds(self) -> float:
        """The processor time so far, of all its threads."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) * TICK


def openings(judge: Engine, seed: int) -> Iterator[list[str]]:
    rng, seen = random.Random(seed), set()
    while True:
        judge.set_up([])
        moves = []
        for turn in range(OPENING_MOVES):
            for square in rng.sample(SQUARES, len(SQUARES)):
                if judge.attempt(f"play {COLOURS[turn % 2]} {square}") is not None:
                    moves.append(square)
                    break
        board = judge.ask("showboard")
        if len(moves) == OPENING_MOVES and board not in seen:
            seen.add(board)
            hint = judge.ask("ggzbot-hint black 1").split()
            if hint and abs(float(hint[1])) <= LARGEST_LEAD:
                yield moves


def play(judge: Engine, players: list[Engine], opening: list[str]) -> tuple[int, int]:
    """Black's lead, and the number of moves after the opening."""
    for engine in [judge, *players]:
        engine.set_up(opening)
    turn, moves = 0, 0
    while (score := judge.attempt("final_score")) is None:
        square = players[turn].ask(f"genmove {COLOURS[turn]}")
        judge.ask(f"play {COLOURS[turn]} {square}")
        if square.lower() != "pass":
            players[1 - turn].ask(f"play {COLOURS[turn]} {square}")
            moves += 1
        turn = 1 - turn
    return int(score.replace("B+", "").replace("W+", "-")), moves


def with_interval(values: list[float]) -> str:
    mean = statistics.fmean(values)
    half = 1.96 * statistics.stdev(values) / math.sqrt(len(values))
    return f"{mean:.1f} ({mean - half:.1f} to {mean + half:.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ggzbot", help="the program that picks the openings and keeps the score")
    parser.add_argument("first", help="the command of an engine")
    parser.add_argument("second", help="the command of its opponent")
    parser.add_argument("--openings", type=int, default=100, help="each gives two games")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clock", type=float, default=1, help="seconds for its first game")
    options = parser.parse_args()
    if options.openings < 2:
        parser.error("an interval needs two openings")

    judge = Engine([options.ggzbot, "engine", "gtp", JUDGE, "--seed", "1"])
    first = Engine(shlex.split(options.first), options.clock)
    second = Engine(shlex.split(options.second))
    before = [first.seconds(), second.seconds()]
    pairs, moves, clocks = [], 0, [options.clock]
    for opening in list(islice(openings(judge, options.seed), options.openings)):
        as_black, black_moves = play(judge, [first, second], opening)
        as_white, white_moves = play(judge, [second, first], opening)
        pairs.append([as_black, -as_white])
        moves += black_moves + white_moves
        used = [first.seconds() - before[0], second.seconds() - before[1]]
        # The higher power also makes up for the games so far.
        ratio = (used[1] + TICK) / (used[0] + TICK)
        first.clock = statistics.fmean(clocks) * min(max(ratio**3, 0.7), 1.4)
        clocks.append(first.clock)

    leads = [lead for pair in pairs for lead in pair]
    wins, draws = sum(lead > 0 for lead in leads), leads.count(0)
    rates = [sum(50 * (lead > 0) + 25 * (lead == 0) for lead in pair) for pair in pairs]
    print(f"{wins} wins, {draws} draws, {len(leads) - wins - draws} losses")
    print(f"win rate {with_interval([float(rate) for rate in rates])} %, a draw counting half")
    print(f"lead {with_interval([sum(pair) / 2 for pair in pairs])} discs")
    print(f"{2000 * used[0] / moves:.1f} and {2000 * used[1] / moves:.1f} ms a move")
    for engine in (judge, first, second):
        engine.process.communicate("quit\n")


if __name__ == "__main__":
    main()
