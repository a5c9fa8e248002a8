"""What the Python workers share. They take and print what examples/bench_worker does."""

import json
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

SPAN = 0.3


@dataclass
class Measured:
    seconds: float
    peak_kib: int | None


# The measurement, and the arrays to compare with the other side's.
Outcome = tuple[Measured, list[Any]]


def peak_kib() -> int | None:
    """On Linux."""
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else None


def once(work: Callable[[], Any]) -> tuple[Measured, Any]:
    start = time.perf_counter()
    result = work()
    return Measured(time.perf_counter() - start, peak_kib()), result


def repeatedly(work: Callable[[], object]) -> Measured:
    """The mean of as many calls as fill SPAN, after one to warm up."""
    work()
    start, calls = time.perf_counter(), 0
    while calls == 0 or time.perf_counter() - start < SPAN:
        work()
        calls += 1
    return Measured((time.perf_counter() - start) / calls, peak_kib())


def serve(jobs: Mapping[str, Callable[[Path, Path], Outcome]]) -> None:
    warnings.simplefilter("ignore")
    job, source, folder = sys.argv[1:]
    measured, arrays = jobs[job](Path(source), Path(folder))
    np.concatenate([np.empty(0), *map(np.ravel, arrays)]).tofile(Path(folder) / "values")
    print(json.dumps(asdict(measured)))
