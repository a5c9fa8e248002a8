"""Runs our binaries. `cargo xtask parity` says where they and the recordings are."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def recordings(folder: str) -> list[Path]:
    files = sorted((Path(os.environ["OSTEON_DATA"]) / "bvh" / folder).glob("*.bvh"))
    if not files:
        raise FileNotFoundError(f"no BVH files in bvh/{folder}")
    return files


CMU = recordings("cmu")
RIGS = recordings("rigs")


def osteon(*arguments: object) -> str:
    command = [os.environ["OSTEON"], *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def info(file: Path) -> Any:
    return json.loads(osteon("info", file, "--json"))


def pack(file: Path, *flags: object) -> tuple[NDArray[np.floating[Any]], Any]:
    """The tensor as `numpy.load` opens it, and its description."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.npy"
        description = json.loads(osteon("pack", file, "-o", out, "--json", *flags))
        return np.load(out), description


def probe(ask: str, **fields: object) -> Any:
    request = json.dumps({"ask": ask, **fields}, default=str).encode()
    done = subprocess.run(
        [os.environ["OSTEON_PROBE"]], input=request, check=True, stdout=subprocess.PIPE
    )
    return json.loads(done.stdout)


class Gaps:
    """Compares numbers, and remembers the largest difference under each label."""

    def __init__(self) -> None:
        self.largest: dict[str, float] = {}

    def check(
        self, label: str, ours: ArrayLike, theirs: ArrayLike, tolerance: float = 1e-9
    ) -> None:
        """`ours` has the shape of `theirs`, or is flat."""
        found, expected = np.asarray(ours), np.asarray(theirs)
        assert found.shape in (expected.shape, (expected.size,)) and expected.size > 0
        gap = float(np.abs(found.reshape(expected.shape) - expected).max())
        assert gap <= tolerance, f"{label}: off by {gap}"
        self.largest[label] = max(gap, self.largest.get(label, 0.0))


GAPS = Gaps()
