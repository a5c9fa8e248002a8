"""Times Osteon and its Python peers in turn, and prints medians. `cargo xtask bench` runs it."""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROUNDS = 5
COPIES = 200
THEIRS = [sys.executable, str(Path(__file__).with_name("pybvh_ml_worker.py"))]
PANDAS = [sys.executable, str(Path(__file__).with_name("pandas_worker.py"))]
ROWS, PARTS = 1_000_000, 6
# Overrides that keep NumPy from its fastest kernels would flatter us.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "OPENBLAS" not in name}


@dataclass
class Result:
    seconds: float
    megabytes: float
    total: float


def measure(commands: Sequence[Sequence[str]], scratch: Path | None = None) -> list[Result]:
    """Each command's medians. With `scratch`, each run also gets a new output path there."""
    runs: list[list[Result]] = [[] for _ in commands]
    for _ in range(ROUNDS):
        for command, results in zip(commands, runs, strict=True):
            with tempfile.TemporaryDirectory(dir=scratch) as folder:
                output = [f"{folder}/out"] if scratch else []
                found = json.loads(subprocess.check_output([*command, *output], env=ENVIRONMENT))
            results.append(
                Result(
                    found["seconds"], (found["peak_kib"] or 0) * 1024 / 1e6, found.get("total", 0)
                )
            )
    return [
        Result(
            median(run.seconds for run in results),
            median(run.megabytes for run in results),
            results[0].total,
        )
        for results in runs
    ]


def copies(file: str, folder: Path, count: int) -> str:
    folder.mkdir()
    for index in range(count):
        shutil.copyfile(file, folder / f"{index:04}.bvh")
    return str(folder)


def row(work: str, ours: Result, theirs: Result) -> None:
    times = f"{ours.seconds * 1e3:.3f} ms beside {theirs.seconds * 1e3:.3f} ms"
    print(f"{work}: {times}, {theirs.seconds / ours.seconds:.1f}x", flush=True)


def tracks(worker: str) -> None:
    with tempfile.TemporaryDirectory(dir=Path(worker).parent) as folder:
        for rows in (ROWS // 10, ROWS):
            file = f"{folder}/{rows}.csv"
            subprocess.check_call([*PANDAS, "write", file, str(rows), str(PARTS)])
            ours, theirs = measure([[worker, "angles", file], [*PANDAS, "angles", file]])
            if not math.isclose(ours.total, theirs.total, rel_tol=1e-9):
                raise ValueError(f"the angles differ: {ours.total} and {theirs.total}")
            row(f"DeepLabCut CSV to angles, {rows} rows", ours, theirs)
            numbers = f"the numbers take {rows * (3 * PARTS + 1) * 8 / 1e6:.0f} MB"
            print(
                f"  peak memory: {ours.megabytes:.0f} MB beside {theirs.megabytes:.0f}; {numbers}"
            )


def main(worker: str, file: str) -> None:
    tracks(worker)
    for work in ("pipeline", "pipeline_with_positions"):
        row(work, *measure([[worker, work, file], [*THEIRS, work, file]]))
    with tempfile.TemporaryDirectory(dir=Path(worker).parent) as name:
        scratch = Path(name)
        usual = copies(file, scratch / "usual", COPIES)
        peers = [[*THEIRS, work, usual] for work in ("prepare", "prepare_in_parallel")]
        ours, *theirs = measure([[worker, "prepare", usual], *peers], scratch)
        fastest = min(theirs, key=lambda result: result.seconds)
        row(f"prepare, {COPIES} files", ours, fastest)
        print(f"  peak memory: {ours.megabytes:.1f} MB beside {fastest.megabytes:.0f} MB")
        large = copies(file, scratch / "large", 10 * COPIES)
        [tenfold] = measure([[worker, "prepare", large]], scratch)
        print(f"prepare, {10 * COPIES} files: {tenfold.seconds:.2f} s, {tenfold.megabytes:.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
