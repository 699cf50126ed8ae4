import json
import runpy
import signal
import subprocess
import sys
import threading
import time

import pytest

import ggzbot

BOT = """
import ggzbot

def bot(view):
    print("thinking")
    state = view.sample(1, informed=True)[0]
    return view.legal[(view.seed + len(view.events) + len(str(state.cards))) % len(view.legal)]

if __name__ == "__main__":
    ggzbot.serve(bot)
"""


def first(view):
    return view.legal[0]


def timeless(report):
    players = [{**player, "ms_per_decision": None} for player in report["players"]]
    return {**report, "seconds": None, "players": players}


def test_it_gives_what_the_command_prints(cli):
    report = ggzbot.match("skat", {"a": "rules", "b": "random"}, games=60, seed=1)
    printed = cli("match", "skat", "a=rules", "b=random", "--games", 60, "--seed", 1, "--json")
    assert timeless(report) == timeless(json.loads(printed))


def test_a_bot_plays_alike_in_process_and_under_exec(game, tmp_path, cli):
    script = tmp_path / "bot.py"
    script.write_text(BOT)
    command = f"{sys.executable} {script}"
    courses = []
    for number, player in enumerate([runpy.run_path(script)["bot"], f"exec:{command}"]):
        out = tmp_path / f"{number}.jsonl"
        ggzbot.match(game.name, [player, "random"], games=2, seed=1, rules=game.rules, out=out)
        courses.append([json.loads(line)["actions"] for line in out.read_text().splitlines()[1:]])
    assert courses[0] == courses[1] != []


def test_a_bot_passes_the_check_with_games_that_it_joins_late(tmp_path, cli):
    (tmp_path / "bot.py").write_text(BOT)
    assert cli("check", "--bot", f"{sys.executable} bot.py").count(b"sound in") == 5


def test_each_seat_and_game_has_its_own_object():
    class Counter:
        seats = frozenset()

        def decide(self, view):
            self.seats |= {(view.seat, view.events[0]["cards"][0])}
            assert len(self.seats) == 1
            return view.legal[0]

    report = ggzbot.match("skat", [Counter, Counter(), first, lambda view: view.legal[0]], games=72)
    names = [player["name"] for player in report["players"]]
    assert names == ["Counter #1", "Counter #2", "first", "lambda"]


def test_a_fault_stops_the_match_or_is_counted():
    def divides(_):
        return 1 / 0

    with pytest.raises(ZeroDivisionError):
        ggzbot.match("skat", [divides, "rules"])
    with pytest.raises(ggzbot.MatchError, match="game 1, .* None|`None`") as stopped:
        ggzbot.match("skat", [lambda _: None, "rules"])
    assert "pass" in stopped.value.report["fault"]["legal"]
    report = ggzbot.match("skat", [divides, "rules"], games=6, on_fault="random")
    assert report["players"][0]["faults"] > 0
    for error, players, options in [
        (TypeError, [3, "rules"], {}),
        (TypeError, "rules", {}),
        (ValueError, ["rules"], {}),
        (ValueError, ["rulez", "rules"], {}),
        (ValueError, {"a=b": "rules", "c": "rules"}, {}),
        (ValueError, [first, "rules"], {"games": 0}),
        (ValueError, [first, "rules"], {"on_fault": "ignore"}),
        (ValueError, [first, "rules"], {"sweep": {"n": [1, 2]}}),
    ]:
        with pytest.raises(error):
            ggzbot.match("skat", players, **options)


def test_a_wish_to_exit_ends_a_match_that_plays_on_after_faults():
    errors = iter([ValueError()])

    def exits(_):
        raise next(errors, SystemExit(3))

    with pytest.raises(SystemExit):
        ggzbot.match("skat", [exits, "rules"], games=10**9, on_fault="random")


def test_a_strategy_plays_as_its_name_does(tmp_path):
    strategy = ggzbot.Game("skat").strategy("search:level=2")
    for out, player in [("by name", "search:level=2"), ("as object", strategy)]:
        ggzbot.match("skat", [player, "rules"], games=6, seed=1, out=tmp_path / out)
    first, second = (path.read_text().splitlines() for path in tmp_path.iterdir())
    assert "python" not in first[0] + second[0]
    assert [json.loads(line)["actions"] for line in first[1:]] == [
        json.loads(line)["actions"] for line in second[1:]
    ]


def test_a_match_is_extended_and_pooled_only_with_the_same_bot(tmp_path, cli):
    class Nth:
        def __init__(self, place):
            self.place = place

        def decide(self, view):
            return view.legal[self.place]

    def play(bot, games):
        return ggzbot.match("skat", {"mine": bot, "b": "rules"}, games=games, out=tmp_path / "m")

    play(Nth(0), 6)
    assert play(Nth(0), 12)["games"] == 12
    for other in (Nth(-1), first):
        with pytest.raises(RuntimeError, match="left as it is"):
            play(other, 18)
    for seed, place in enumerate([0, -1]):
        players = {"mine": Nth(place), "b": "rules"}
        ggzbot.match("skat", players, games=6, seed=seed, out=tmp_path / str(place))
    assert b"18 games" in cli("report", "m", "0")
    with pytest.raises(subprocess.CalledProcessError):
        cli("report", "m", "./-1")


LONG_CALLS = [
    "ggzbot.match('skat', ['best', 'best'], games=10**6)",
    "ggzbot.match('skat', [lambda view: view.legal[0], 'best'], games=10**6)",
    "ggzbot.Game('spades').start(1).play_out('search:playouts=40000')",
    "othello.strategy('search:book=false,nodes=1000000000000').choose(othello.start(1).view())",
    "ggzbot.Batch('othello', 999, opponents={0: 'search:nodes=1000000000000'}).reset()",
    "ggzbot.Game('tichu').start(1).view().sample(10**6, informed=True)",
]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c_ends_a_long_call(call):
    # A job in the background starts with the signal ignored, and Python would leave it so.
    heed = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    script = f"{heed}; import ggzbot; othello = ggzbot.Game('othello'); print(flush=True); {call}"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=60)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            child.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_an_interrupted_solver_stops_working():
    def is_idle():
        before = time.process_time()
        time.sleep(0.2)
        return time.process_time() - before < 0.002

    # The 36 empty squares after these moves would take hours.
    moves = "f5d6c3d3c4f4f6f3e6e7d7g6d8c5c6c7c8f7g5h6e3b6b5b4"
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.5)
            ggzbot.solve("othello", moves)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, usual)
    assert any(is_idle() for _ in range(300))


def test_other_threads_run_during_a_long_call():
    started, seen = threading.Event(), []

    def play():
        started.set()
        ggzbot.Game("skat").start(1).play_out("search:playouts=30000", seed=1)
        seen.append("over")

    interval = sys.getswitchinterval()
    # Python then lets this thread in only if the call gives the lock up.
    sys.setswitchinterval(100)
    try:
        thread = threading.Thread(target=play)
        thread.start()
        started.wait()
        seen.append("ran")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == ["ran", "over"]
