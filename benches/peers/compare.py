"""Times Osteon and its Python peers in turn, then Osteon on ten times the input.

`cargo xtask bench` runs it, with the path of examples/bench_worker and a folder of BVH files.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

import inputs

ROUNDS = 5
FOLDER_BYTES = 60e6
CSV_ROWS = 1_000_000
PYBVH = [sys.executable, Path(__file__).with_name("pybvh_worker.py")]
PANDAS = [sys.executable, Path(__file__).with_name("pandas_worker.py")]
# Overrides that keep NumPy from its fastest kernels would flatter us.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}

# A worker, its job and its source.
Command = Sequence[object]


@dataclass
class Result:
    seconds: float
    megabytes: float
    values: np.ndarray


def run(command: Command, scratch: Path) -> Result:
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        found = json.loads(subprocess.check_output([*map(str, command), folder], env=ENVIRONMENT))
        written = Path(folder, "written.bvh")
        values = (
            np.loadtxt(inputs.split(written)[1]).ravel()
            if written.exists()
            else np.fromfile(Path(folder, "values"))
        )
    return Result(found["seconds"], (found["peak_kib"] or np.nan) * 1024 / 1e6, values)


def measure(commands: Sequence[Command], scratch: Path) -> list[Result]:
    """Each command's medians, over rounds in which they take turns."""
    rounds = [[run(command, scratch) for command in commands] for _ in range(ROUNDS)]
    return [
        Result(
            median(result.seconds for result in results),
            median(result.megabytes for result in results),
            results[0].values,
        )
        for results in zip(*rounds, strict=True)
    ]


def compare(
    work: str, command: Command, peers: dict[str, Command], tolerance: float, scratch: Path
) -> None:
    ours, *others = measure([command, *peers.values()], scratch)
    for peer, theirs in zip(peers, others, strict=True):
        if ours.values.size == 0:
            raise ValueError(f"{work}: there is nothing to compare")
        np.testing.assert_allclose(
            ours.values, theirs.values, tolerance, tolerance, False, f"{work}, beside {peer}"
        )
        print(
            f"{work:<44} {ours.seconds * 1e3:9.3f} ms  {peer:<22} {theirs.seconds * 1e3:9.3f} ms"
            f"  {theirs.seconds / ours.seconds:.2f}x"
            f"  ({ours.megabytes:.0f} MB beside {theirs.megabytes:.0f})",
            flush=True,
        )


def prepared(worker: Path, source: Path) -> Path:
    output = source.with_name(f"{source.name}_prepared")
    output.mkdir()
    subprocess.check_output([worker, "prepare", source, output])
    return (output / "dataset").rename(source.with_name(f"{source.name}_dataset"))


def main(worker: Path, source: Path, scratch: Path) -> None:
    files = sorted(source.rglob("*.bvh"))
    count = len(files) * max(1, round(FOLDER_BYTES / sum(file.stat().st_size for file in files)))
    # Each at its usual size, and at ten times that.
    short = [inputs.clip(files[0], frames, scratch) for frames in (64, 640)]
    long = [inputs.clip(files[0], frames, scratch) for frames in (1000, 10_000)]
    folders = [inputs.copies(files, size, scratch) for size in (count, 10 * count)]
    tables = [inputs.tracks(rows, scratch) for rows in (CSV_ROWS // 10, CSV_ROWS)]
    datasets = [prepared(worker, folder) for folder in folders]
    # Or the disk would still be taking the inputs while `prepare` waits for it.
    if hasattr(os, "sync"):
        os.sync()

    def beside(work: str, job: str, path: Path, tolerance: float, peers: dict[str, str]) -> None:
        commands: dict[str, Command] = {peer: [*PYBVH, its, path] for peer, its in peers.items()}
        compare(work, [worker, job, path], commands, tolerance, scratch)

    # pybvh writes six decimals, and our shards hold `f32`.
    beside("write BVH, 1000 frames", "write", long[0], 1e-6, {"pybvh": "write"})
    peers = {"pybvh": "six_d", "upc-pymotion": "six_d_by_pymotion"}
    beside("Euler to 6D, 1000 frames", "six_d", long[0], 1e-9, peers)
    # pybvh-ml works in `f64` whatever it is given, so it gets that and casts nothing.
    for job in ("pipeline", "pipeline_with_positions"):
        for dtype, tolerance in (("f32", 1e-5), ("f64", 1e-9)):
            work = f"{job.replace('_', ' ')}, 64 frames, {dtype}"
            beside(work, f"{job}_{dtype}", short[0], tolerance, {"pybvh-ml": job})
    peers = {"pybvh-ml": "prepare", "pybvh-ml, parallel": "prepare_in_parallel"}
    beside(f"prepare {count} files, 2 threads", "prepare", folders[0], 1e-7, peers)
    compare(
        f"an epoch of {count} clips, 2 threads",
        [worker, "batches_on_2_threads", datasets[0]],
        {"ours on 1 thread": [worker, "batches_on_1_thread", datasets[0]]},
        0.0,
        scratch,
    )
    compare(
        f"DeepLabCut CSV to angles, {CSV_ROWS} rows",
        [worker, "angles", tables[1]],
        {"pandas and NumPy": [*PANDAS, "angles", tables[1]]},
        1e-9,
        scratch,
    )
    print(f"  its numbers take {CSV_ROWS * (3 * inputs.PARTS + 1) * 8 / 1e6:.0f} MB as f64")

    print("\nTime and the process's peak memory, at ten times the input")
    sizes = dict.fromkeys(("parse", "write", "six_d", "fk"), long)
    sizes |= {"pipeline_with_positions_f32": short, "prepare": folders}
    sizes |= {"epoch_memory": datasets, "angles": tables}
    for job, paths in sizes.items():
        usual, tenfold = measure([[worker, job, path] for path in paths], scratch)
        print(
            f"{job + ' from ' + paths[0].stem:<44}"
            f" {usual.seconds * 1e3:9.3f} to {tenfold.seconds * 1e3:9.3f} ms"
            f" {tenfold.seconds / usual.seconds:5.1f}x"
            f"  {usual.megabytes:6.1f} to {tenfold.megabytes:6.1f} MB"
            f" {tenfold.megabytes / usual.megabytes:5.1f}x",
            flush=True,
        )


if __name__ == "__main__":
    worker, source = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory(dir=worker.parent) as scratch:
        main(worker, source, Path(scratch))
