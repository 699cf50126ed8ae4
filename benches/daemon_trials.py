"""Trials of the daemon on loopback: a crowd of bots, a server's restart, and a soak with faults.

It reads /proc, so it needs Linux. docs/measurements.md has the commands and the results.
"""

import argparse
import asyncio
import contextlib
import json
import random
import shlex
import signal
import socket
import statistics
import tempfile
import time
import urllib.request
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

# The game, how many seats are ours, how many are the server's, and the rules of a short game.
TABLES = [
    ("spades", 2, 2, "max_hands = 1"),
    ("othello", 2, 0, ""),
    ("skat", 2, 1, ""),
    ("tichu", 2, 2, "max_rounds = 1"),
    ("doppelkopf", 3, 1, ""),
]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def configuration(port: int, tables: list[tuple[str, int, int, str]], keys: str) -> str:
    text = f'server = "127.0.0.1:{port}"\n'
    for number, (game, ours, theirs, rules) in enumerate(tables):
        names = [f"t{number}s{seat}" for seat in range(ours)]
        seats = json.dumps(names + ["bot" if game == "spades" else "bot:easy"] * theirs)
        for name in names:
            text += f'[[bot]]\nname = "{name}"\ngame = "{game}"\n{keys}\n'
            text += f"host = {seats}\nrules = {{ {rules} }}\n" if name == names[0] else ""
    return text


def kilobytes(process: Process, key: str) -> int:
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(key))


@contextlib.asynccontextmanager
async def running(*command: str, output: int = DEVNULL) -> AsyncIterator[Process]:
    """The process is killed at the end."""
    process = await asyncio.create_subprocess_exec(*command, stdout=output, stderr=DEVNULL)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


class Daemon:
    """A running daemon, and the events that it has printed."""

    def __init__(self, process: Process) -> None:
        self.process = process
        self.events: Counter[str] = Counter()
        self.finishers: set[str] = set()
        self.reading = asyncio.create_task(self.read())

    async def read(self) -> None:
        assert self.process.stdout
        async for line in self.process.stdout:
            event = json.loads(line)
            self.events[event["event"]] += 1
            if event["event"] == "game_over":
                self.finishers.add(event["bot"])

    async def until_all_finish_a_game(self, bots: int) -> None:
        self.finishers.clear()
        async with asyncio.timeout(120):
            while len(self.finishers) < bots:
                await asyncio.sleep(0.05)


@contextlib.asynccontextmanager
async def daemon(binary: str, text: str, *flags: str) -> AsyncIterator[Daemon]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bots.toml")
        path.write_text(text)
        command = [binary, "run", "--json", "--config", str(path), *flags]
        async with running(*command, output=PIPE) as process:
            yield Daemon(process)


async def crowd(binary: str, tables: list[tuple[str, int, int, str]], strategy: str) -> None:
    port, start, peak, seated = free_port(), time.monotonic(), 0, 0
    # The pace keeps the first table playing until the last is seated.
    text = configuration(port, tables, f'strategy = "{strategy}"\npace = "250ms"')
    count = sum(ours for _, ours, _, _ in tables)
    async with (
        running(binary, "serve", "--listen", f"127.0.0.1:{port}") as server,
        daemon(binary, text, "--games", "1") as bots,
    ):
        while not bots.reading.done():
            seated = max(seated, bots.events["seated"] - bots.events["left"])
            with contextlib.suppress(OSError, StopIteration):
                peak = kilobytes(bots.process, "VmHWM")
            await asyncio.sleep(0.05)
        print(f"{len(bots.finishers)} of {count} bots finished, {dict(bots.events)}")
        print(f"{seated} were seated at once")
        print(f"{time.monotonic() - start:.0f} s, exit status {await bots.process.wait()}")
        print(f"peak memory: daemon {peak / 1000:.0f} MB, ", end="")
        print(f"server {kilobytes(server, 'VmHWM') / 1000:.0f} MB")


async def restart(binary: str, server: str | None, port: int, outages: list[float]) -> None:
    command = shlex.split(server) if server else [binary, "serve", "--listen", f"127.0.0.1:{port}"]
    count = sum(ours for _, ours, _, _ in TABLES)
    async with daemon(binary, configuration(port, TABLES, 'strategy = "random"')) as bots:
        for outage in [0.0, *outages]:
            await asyncio.sleep(outage)
            async with running(*command):
                start = time.monotonic()
                await bots.until_all_finish_a_game(count)
                seconds = time.monotonic() - start
            print(f"after {outage:.0f} s down, {count} bots had played a game in {seconds:.1f} s")
        print(dict(bots.events))


class Proxy:
    """Passes connections on to a port, and spoils one when it is told to."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.stalled_until: dict[asyncio.StreamWriter, float] = {}

    async def serve(self, reader: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        self.stalled_until[client] = 0
        with contextlib.suppress(OSError, asyncio.CancelledError):
            replies, server = await asyncio.open_connection("127.0.0.1", self.port)
            await asyncio.gather(
                self.pump(reader, server, client), self.pump(replies, client, client)
            )
        client.close()
        del self.stalled_until[client]

    async def pump(
        self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, client: asyncio.StreamWriter
    ) -> None:
        with contextlib.closing(sink), contextlib.suppress(OSError):
            while data := await source.read(65536):
                await asyncio.sleep(self.stalled_until[client] - time.monotonic())
                sink.write(data)
                await sink.drain()

    def spoil(self, lots: random.Random) -> None:
        if not self.stalled_until:
            return
        client = lots.choice(list(self.stalled_until))
        if lots.random() < 0.6:
            client.transport.abort()
        else:
            self.stalled_until[client] = time.monotonic() + lots.uniform(1, 50)


def sample(process: Process, status: int) -> tuple[int, int, int]:
    with urllib.request.urlopen(f"http://127.0.0.1:{status}/metrics") as response:
        tasks = next(int(line.split()[1]) for line in response if line.startswith(b"ggzbot_tasks"))
    return kilobytes(process, "VmRSS"), tasks, len(list(Path(f"/proc/{process.pid}/fd").iterdir()))


async def soak(binary: str, minutes: float) -> None:
    port, front, status, lots = free_port(), free_port(), free_port(), random.Random(1)
    proxy, end = Proxy(port), time.monotonic() + 60 * minutes
    text = configuration(front, TABLES * 2, 'strategy = "random"\npace = "50ms"')
    samples: list[tuple[int, int, int]] = []
    async with (
        await asyncio.start_server(proxy.serve, "127.0.0.1", front),
        daemon(binary, text, "--status", f"127.0.0.1:{status}") as bots,
    ):
        while time.monotonic() < end:
            async with running(binary, "serve", "--listen", f"127.0.0.1:{port}"):
                crash = min(end, time.monotonic() + lots.uniform(60, 600))
                while time.monotonic() < crash:
                    await asyncio.sleep(5)
                    samples.append(await asyncio.to_thread(sample, bots.process, status))
                    proxy.spoil(lots)
            bots.process.send_signal(signal.SIGHUP)
        print(f"{len(samples)} faults, {dict(bots.events)}")
    size = len(samples) // 4
    for column, name in enumerate(["memory in kB", "tasks", "descriptors"]):
        quarters = [[row[column] for row in samples[n * size :][:size]] for n in range(4)]
        figures = ", ".join(f"{statistics.median(part):.0f} ({max(part)})" for part in quarters)
        print(f"{name}, median (most) by quarter: {figures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the ggzbot to try")
    parser.add_argument("trial", choices=["crowd", "best", "restart", "soak"])
    parser.add_argument("--tables", type=int, default=250, help="crowd: with four bots each")
    parser.add_argument("--server", help="restart: a command that runs a ggzd in the foreground")
    parser.add_argument("--port", type=int, help="restart: that server's port on 127.0.0.1")
    parser.add_argument("--outages", type=float, nargs="+", default=[1, 10, 45], help="in seconds")
    parser.add_argument("--minutes", type=float, default=60, help="soak: its length")
    given = parser.parse_args()
    if given.trial == "crowd":
        asyncio.run(crowd(given.binary, [("spades", 4, 0, "")] * given.tables, "static"))
    elif given.trial == "best":
        full = [(game, ours + theirs, 0, rules) for game, ours, theirs, rules in TABLES]
        asyncio.run(crowd(given.binary, 12 * full, "best"))
    elif given.trial == "restart":
        asyncio.run(restart(given.binary, given.server, given.port or free_port(), given.outages))
    else:
        asyncio.run(soak(given.binary, given.minutes))


if __name__ == "__main__":
    main()
