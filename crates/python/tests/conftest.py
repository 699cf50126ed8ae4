import os
import subprocess
from pathlib import Path

import pytest

import ggzbot

ROOT = Path(__file__).parents[3]
SHORT = {"spades": {"max_hands": 2}, "tichu": {"max_rounds": 2}}


@pytest.fixture(params=ggzbot.GAMES)
def game(request):
    return ggzbot.Game(request.param, SHORT.get(request.param))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def cli(tmp_path):
    """Runs the program that GGZBOT names, and gives its standard output."""
    binary = Path(os.environ.get("GGZBOT", ROOT / "target/release/ggzbot")).resolve()
    return lambda *words: subprocess.check_output([binary, *map(str, words)], cwd=tmp_path)
