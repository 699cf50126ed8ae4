"""Measures how the strength of `search` grows with its time, and plots it.

Each amount of work plays the amount before it, from the nets alone to ten times that of `best`.
The matches are kept in a folder, so the same command resumes them. The plot needs matplotlib.
"""

import argparse
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Course:
    """The matches of one game."""

    # The work of level 10.
    playouts: int
    # For each step, at a scale of 1.
    games: tuple[int, ...]


COURSES = {
    "spades": Course(4200, (600, 200, 50, 16)),
    "skat": Course(6000, (6000, 2400, 900, 180)),
    "tichu": Course(2200, (400, 150, 40, 14)),
    "doppelkopf": Course(3000, (4000, 1600, 480, 96)),
}


@dataclass
class Point:
    """A step's time for a choice, and the sum of the leads up to it."""

    milliseconds: float
    lead: float
    margin: float


def strategies(course: Course) -> list[str]:
    least, most = (
        f"search:playouts={work}" for work in (course.playouts // 50, 10 * course.playouts)
    )
    return ["search:level=8", least, "search:level=9", "best", most]


def play(arguments: argparse.Namespace, game: str, step: int) -> Any:
    course, out = COURSES[game], arguments.folder / f"{game}-{step}.jsonl"
    weaker, stronger = strategies(course)[step : step + 2]
    games = math.ceil(arguments.scale * course.games[step])
    settings = ["--games", games, "--seed", arguments.seed, "--jobs", arguments.jobs, "--out", out]
    job = ["report", out] if arguments.plot_only else ["match", game, stronger, weaker, *settings]
    command = [arguments.binary, *map(str, job), "--json"]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    (low, high), first = report["lead_ci"], report["players"][0]
    rates = [100 * rate for rate in [first["win_rate"], *first["win_rate_ci"]]]
    print(
        f"{game}, {stronger} against {weaker}, {report['games']} games:",
        f"lead {report['lead']:+.2f} ({low:.2f} to {high:.2f}),",
        "wins {:.1f} % ({:.1f} to {:.1f}),".format(*rates),
        f"{milliseconds(report):.2f} ms",
        flush=True,
    )
    return report


def milliseconds(report: Any) -> float:
    return float(report["players"][0]["ms_per_decision"])


def points(reports: list[Any]) -> list[Point]:
    found, lead, variance = [], 0.0, 0.0
    for report in reports:
        low, high = report["lead_ci"]
        lead, variance = lead + report["lead"], variance + ((high - low) / 2) ** 2
        found.append(Point(milliseconds(report), lead, math.sqrt(variance)))
    return found


def plot(curves: dict[str, list[Point]], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import FormatStrFormatter, NullFormatter

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "strength"})
    figure = Figure(figsize=(9, 6), layout="constrained")
    for place, (game, curve) in enumerate(curves.items(), 1):
        axes = figure.add_subplot(2, 2, place, title=game.capitalize(), xscale="log")
        times, leads = [point.milliseconds for point in curve], [point.lead for point in curve]
        axes.errorbar(times, leads, [point.margin for point in curve], marker="o", capsize=3)
        for name, point in zip(["level 9", "best"], curve[1:], strict=False):
            axes.annotate(
                name, (point.milliseconds, point.lead), (6, -12), textcoords="offset points"
            )
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.set_xlim(0.6, 400)
    figure.supxlabel("milliseconds for a choice")
    figure.supylabel("lead over the nets alone, in points a game")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of ggzbot")
    parser.add_argument("folder", type=Path, help="where the matches are kept")
    parser.add_argument("--games", nargs="+", choices=COURSES, default=list(COURSES))
    parser.add_argument("--steps", nargs="+", type=int, choices=range(4), default=range(4))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the numbers of games")
    parser.add_argument("--seed", type=int, default=3202)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--plot", type=Path, help="where the plot goes")
    parser.add_argument("--plot-only", action="store_true", help="read the matches as they are")
    arguments = parser.parse_args()
    if arguments.plot and list(arguments.steps) != list(range(len(arguments.steps))):
        parser.error("a plot needs the steps from 0 on")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    curves = {
        game: points([play(arguments, game, step) for step in arguments.steps])
        for game in arguments.games
    }
    if arguments.plot:
        plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
