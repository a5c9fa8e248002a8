"""The package as a whole: its stubs, its docs, its command and its manners."""

import doctest
import inspect
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import osteon

ROOT = Path(__file__).parents[2]


def python(*words, **options):
    return subprocess.run(
        [sys.executable, *map(str, words)], capture_output=True, text=True, **options
    )


def test_the_stubs_match_the_module(tmp_path):
    done = python("-m", "mypy.stubtest", "osteon._core", cwd=tmp_path)
    assert done.returncode == 0, done.stdout


def test_every_public_name_has_a_docstring():
    owners = [osteon, osteon.steps, *(it for it in vars(osteon).values() if inspect.isclass(it))]
    for owner in owners:
        for name, value in vars(owner).items():
            if not name.startswith("_") and (
                callable(value) or isinstance(value, property | classmethod)
            ):
                assert value.__doc__, name


@pytest.mark.parametrize("name", ["osteon", "osteon._clip", "osteon._pipeline"])
def test_docstrings_run(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testmod(sys.modules[name], extraglobs={"osteon": osteon})
    assert tried and not failed


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/pybvh-ml.md"])
def test_the_manuals_programs_run(page, tmp_path):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)
    ours = [
        block
        for block in blocks
        if not re.search(r"torch|ray|import pybvh", block.replace("array", ""))
    ]
    done = python("-c", "\n".join(ours), cwd=tmp_path)
    assert ours and done.returncode == 0, done.stderr


def test_numpy_is_all_that_it_imports():
    done = python(
        "-c", "import osteon, sys; print({'pandas', 'ray', 'torch'} & sys.modules.keys())"
    )
    assert done.stdout == "set()\n"


def test_it_has_the_command(walk, command):
    assert python("-m", "osteon", "info", walk).stdout == command("info", walk)
    assert [python("-m", "osteon", *it).returncode for it in (["info", "none"], ["x"])] == [1, 2]


@pytest.fixture
def pipe(tmp_path):
    """A file that is not read to its end until the test lets it be."""
    if not hasattr(os, "mkfifo"):
        pytest.skip("no named pipes")
    os.mkfifo(tmp_path / "slow.bvh")
    return tmp_path / "slow.bvh"


def test_other_threads_run_during_a_call(pipe, walk):
    # The call could never end if it held the GIL.
    threading.Thread(target=lambda: pipe.write_bytes(walk.read_bytes()), daemon=True).start()
    assert len(osteon.load(pipe)) == 120


def test_ctrl_c_stops_a_call(pipe):
    program = [sys.executable, "-c", "import osteon, sys; osteon.load(sys.argv[1])", pipe]

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    child = subprocess.Popen(
        program, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal
    )
    with pipe.open("w"):
        child.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in child.communicate(timeout=60)[1]
