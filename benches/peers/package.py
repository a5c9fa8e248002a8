"""Times the Python package beside pybvh, pybvh-ml and PyTorch, in turn and in one process.

`cargo xtask bench` runs it, with the path of examples/bench_worker and a folder of BVH files.
"""

import json
import subprocess
import sys
import tempfile
import timeit
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pybvh
import pybvh_ml as ml
import torch
from pybvh_ml import torch as ml_torch
from torch.utils.data import DataLoader

import by_hand
import inputs
import osteon
import osteon.torch
from timing import repeatedly

ROUNDS = 5
CLIPS = 48
LENGTH = 64
BATCH = 32


def compare(work: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object]) -> None:
    rounds = [[repeatedly(side).seconds for side in (ours, theirs)] for _ in range(ROUNDS)]
    own, other = map(median, zip(*rounds, strict=True))
    times = f"{own * 1e3:9.3f} ms  {peer:<22} {other * 1e3:9.3f} ms"
    ratio = f"{other / own:.2f}x" if other > own else f"{own / other:.2f}x its time"
    print(f"{work:<44} {times}  {ratio}", flush=True)


def six_d(file: Path) -> None:
    def ours() -> Any:
        return osteon.load(file).rotations("6d")

    def theirs() -> Any:
        return pybvh.read_bvh_file(file).to_6d()[1]

    np.testing.assert_allclose(ours(), theirs(), atol=1e-9)
    compare(f"Python: file to 6D, {len(ours())} frames", ours, "pybvh", theirs)


def kernels(file: Path) -> None:
    """Conversion and FK, on the `f64` that pybvh has and the `f32` that PyTorch's users have."""
    bvh, clip = pybvh.read_bvh_file(file), osteon.load(file)
    angles, order = np.array(bvh.joint_angles), bvh.euler_orders[0]
    if set(bvh.euler_orders) != {order}:
        raise ValueError("the first clip's joints must all have one Euler order")

    def convert(angles: Any) -> Any:
        return osteon.convert_rotations(angles, "euler", "6d", order)

    work = f"Python: Euler to 6D, {len(angles)} frames"
    np.testing.assert_allclose(convert(angles), bvh.to_6d()[1], atol=1e-9)
    compare(f"{work}, f64", lambda: convert(angles), "pybvh", bvh.to_6d)
    narrow = angles.astype("f4")
    tensor = torch.from_numpy(narrow)
    np.testing.assert_allclose(convert(narrow), by_hand.six_d(tensor, order), atol=1e-5)
    compare(
        f"{work}, f32", lambda: convert(narrow), "PyTorch", lambda: by_hand.six_d(tensor, order)
    )

    parents = [int(parent) for parent in clip.parents]
    offsets = np.array([node.offset for node in bvh.nodes if not node.is_end_site()], "f4")
    arrays = [clip.rotations("quat").astype("f4"), offsets, np.array(bvh.root_pos, "f4")]
    tensors = [torch.from_numpy(array) for array in arrays]

    def ours() -> Any:
        return osteon.forward_kinematics(arrays[0], parents, arrays[1], arrays[2])

    def theirs() -> Any:
        return by_hand.positions(tensors[0], parents, *tensors[1:])

    np.testing.assert_allclose(ours(), theirs(), atol=1e-5 * np.abs(ours()).max())
    compare(f"Python: FK, {len(angles)} frames, f32", ours, "PyTorch", theirs)


def epoch(folder: Path, scratch: Path) -> None:
    """Both sides augment the same windows by the same steps, with new noise in each frame."""
    archive = scratch / "theirs.npz"
    ml.preprocess_directory(folder, archive, center_root=False)
    stored = ml.load_preprocessed(archive)
    data = osteon.prepare(folder, scratch / "ours", keep_calibration=True)
    options: dict[str, Any] = {"length": LENGTH, "batch_size": BATCH, "jobs": 1}
    plain = osteon.Loader(data, no_shuffle=True, **options)
    # pybvh-ml would augment a whole clip to get one window, so it is given them ready cut.
    stored["clips"] = [
        {
            key: stored["clips"][clip][key][start : start + LENGTH]
            for key in ("root_pos", "joint_rot")
        }
        for batch in plain.epoch(0)
        for clip, start in zip(batch.indices, batch.starts, strict=True)
    ]

    def peer(steps: Any) -> DataLoader[Any]:
        windows = ml_torch.MotionDataset.from_preprocessed(
            stored, names=None, labels=None, target_length=LENGTH, augmentation=steps, seed=0
        )
        shuffle = steps is not None
        return DataLoader(windows, BATCH, shuffle, collate_fn=ml_torch.collate_motion_batch)

    for own, other in zip(plain.epoch(0), peer(None), strict=True):
        np.testing.assert_allclose(own.data, other["data"], rtol=1e-5, atol=1e-5)
    theirs = peer(ml.AugmentationPipeline.standard(stored["skeleton_info"]))
    ours = osteon.Loader(data, augment=True, independent_noise=True, **options)
    through = DataLoader(osteon.torch.MotionDataset(ours), BATCH, shuffle=True)
    batches = [batch.data for batch in ours.epoch(0)]
    target = np.empty_like(batches[0])

    def copy() -> None:
        for batch in batches:
            target[: len(batch)] = batch

    def drain(batches: Iterable[object]) -> None:
        deque(batches, maxlen=0)

    work = f"Python: an epoch of {len(stored['clips'])} windows"
    compare(work, lambda: drain(ours.epoch(0)), "pybvh-ml", lambda: drain(theirs))
    compare("  through DataLoader", lambda: drain(through), "pybvh-ml", lambda: drain(theirs))
    compare(work, lambda: drain(ours.epoch(0)), "copying its batches", copy)
    usual = osteon.Loader(data, augment=True, normalize=True, **options)
    work = "  with smooth noise, normalised"
    compare(work, lambda: drain(usual.epoch(0)), "copying its batches", copy)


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
        long = inputs.clip(files[0], 1000, scratch)
        six_d(long)
        kernels(long)
        epoch(inputs.copies(files, CLIPS, scratch), scratch)
        small_call(worker, scratch)
