import doctest
import re
import subprocess
import sys

import pytest

import ggzbot


@pytest.mark.parametrize("name", ["python_search.py", "python_policy.py"])
def test_an_example_beats_its_opponent(name, root):
    subprocess.run([sys.executable, root / "examples" / name], check=True)


def test_the_code_of_the_manual_runs(root, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    (tmp_path / "fixtures").symlink_to(root / "fixtures")
    script = "\n".join(blocks)
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, input=b"", check=True)
    assert len(blocks) > 5 and doctest.testmod(ggzbot).failed == 0


def test_all_that_is_public_has_a_docstring():
    for name in set(ggzbot.__all__) - {"GAMES", "Bot", "__version__"}:
        item = getattr(ggzbot, name)
        members = [getattr(item, own) for own in vars(item) if not own.startswith("_")]
        assert all(member.__doc__ for member in [item, *members]), name
