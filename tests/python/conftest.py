"""The sample clips, and the command to compare with."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def samples():
    return ROOT / "tests/data/samples"


@pytest.fixture(scope="session")
def walk(samples):
    return samples / "straight/adult.bvh"


@pytest.fixture(scope="session")
def command():
    program = [os.environ["OSTEON"]] if "OSTEON" in os.environ else [sys.executable, "-m", "osteon"]

    def run(*words):
        done = subprocess.run([*program, *map(str, words)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def many(samples, tmp_path_factory):
    """Forty clips in two classes."""
    folder = tmp_path_factory.mktemp("many")
    for file in samples.glob("*/*.bvh"):
        (folder / file.parent.name).mkdir(exist_ok=True)
        for copy in range(10):
            shutil.copy(file, folder / file.parent.name / f"{file.stem}_s{copy}.bvh")
    return folder
