"""Times the Python package beside pybvh and pybvh-ml, in turn and in one process.

`cargo xtask bench` runs it, with the path of examples/bench_worker and a folder of BVH files.
"""

import json
import subprocess
import sys
import tempfile
import timeit
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pybvh
import pybvh_ml as ml
import torch
from pybvh_ml import torch as ml_torch
from torch.utils.data import DataLoader

import inputs
import osteon
import osteon.torch
from timing import repeatedly

ROUNDS = 5
CLIPS = 256


def compare(work: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object]) -> None:
    rounds = [[repeatedly(side).seconds for side in (ours, theirs)] for _ in range(ROUNDS)]
    own, other = map(median, zip(*rounds, strict=True))
    times = f"{own * 1e3:9.3f} ms  {peer:<22} {other * 1e3:9.3f} ms"
    print(f"{work:<44} {times}  {other / own:.2f}x", flush=True)


def six_d(file: Path) -> None:
    def ours() -> Any:
        return osteon.load(file).rotations("6d")

    def theirs() -> Any:
        return pybvh.read_bvh_file(file).to_6d()[1]

    np.testing.assert_allclose(ours(), theirs(), atol=1e-9)
    compare(f"Python: file to 6D, {len(ours())} frames", ours, "pybvh", theirs)


def epoch(folder: Path, scratch: Path) -> None:
    """Both augment each whole clip in the standard way, and then take its middle 64 frames."""
    archive = scratch / "theirs.npz"
    ml.preprocess_directory(folder, archive, center_root=False)
    stored = ml.load_preprocessed(archive)
    data = osteon.prepare(folder, scratch / "ours", keep_calibration=True)

    def sides(augment: bool) -> list[DataLoader[Any]]:
        ours = osteon.torch.MotionDataset(data, length_mode="crop", augment=augment)
        steps = ml.AugmentationPipeline.standard(stored["skeleton_info"]) if augment else None
        theirs = ml_torch.MotionDataset.from_preprocessed(
            stored, target_length=64, temporal="crop", augmentation=steps, seed=0
        )
        collate = ml_torch.collate_motion_batch
        return [DataLoader(ours, 32), DataLoader(theirs, 32, collate_fn=collate)]

    plain = [next(iter(side))["data"] for side in sides(augment=False)]
    np.testing.assert_allclose(plain[0], plain[1], rtol=1e-5, atol=1e-5)
    ours, theirs = sides(augment=True)
    work = f"Python: DataLoader epoch, {len(data)} clips"
    compare(work, lambda: sum(1 for _ in ours), "pybvh-ml", lambda: sum(1 for _ in theirs))


def small_call(worker: Path, scratch: Path) -> None:
    names, calls = {"call": osteon.convert_rotations, "pose": np.full((24, 4), 0.5)}, 100_000
    rounds = [
        (
            timeit.timeit("call(pose, 'quat', '6d')", globals=names, number=calls) / calls,
            json.loads(subprocess.check_output([worker, "one_pose", scratch, scratch]))["seconds"],
        )
        for _ in range(ROUNDS)
    ]
    python, rust = (median(side) * 1e6 for side in zip(*rounds, strict=True))
    times = f"{python:9.3f} µs  {'ours in Rust':<22} {rust:9.3f} µs"
    print(f"{'Python: one pose to 6D':<44} {times}  {python - rust:.2f} µs more")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    worker, source = map(Path, sys.argv[1:])
    files = sorted(source.rglob("*.bvh"))
    with tempfile.TemporaryDirectory(dir=worker.parent) as name:
        scratch = Path(name)
        six_d(inputs.clip(files[0], 1000, scratch))
        epoch(inputs.copies(files, CLIPS, scratch), scratch)
        small_call(worker, scratch)
