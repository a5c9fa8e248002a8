"""pybvh-ml's side of compare.py, with the arguments and output of examples/bench_worker.rs."""

import json
import sys
import time
import warnings

import numpy as np
import pybvh
import pybvh_ml as ml

from memory import peak_kib

REPEATS = 200


def pipeline(file: str, positions: bool) -> float:
    bvh = pybvh.read_bvh_file(file)[1:65]
    clip = ml.MotionArrays.from_bvh(bvh, "6d", include_positions=positions)
    steps = ml.AugmentationPipeline.standard(ml.get_skeleton_info(bvh))
    rng = np.random.default_rng(0)
    steps(clip, rng=rng)
    start = time.perf_counter()
    for _ in range(REPEATS):
        steps(clip, rng=rng)
    return (time.perf_counter() - start) / REPEATS


def prepare(source: str, output: str, parallel: bool) -> float:
    start = time.perf_counter()
    ml.preprocess_directory(source, f"{output}.npz", parallel=parallel)
    return time.perf_counter() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    work, *paths = sys.argv[1:]
    if work.startswith("prepare"):
        seconds = prepare(paths[0], paths[1], parallel=work == "prepare_in_parallel")
    else:
        seconds = pipeline(paths[0], positions=work == "pipeline_with_positions")
    print(json.dumps({"seconds": seconds, "peak_kib": peak_kib()}))
