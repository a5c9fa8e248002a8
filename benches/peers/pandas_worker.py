"""A DeepLabCut CSV to joint angles with pandas and NumPy, as compare.py's other side."""

import json
import sys
import time

import numpy as np
import pandas as pd

from memory import peak_kib


def angles(file: str) -> float:
    """The sum of the angles along the chain of body parts, to compare with ours."""
    table = pd.read_csv(file, header=[0, 1, 2], index_col=0)
    points = table.to_numpy().reshape(len(table), -1, 3)
    along = np.diff(points[:, :, :2], axis=1)
    a, b = along[:, :-1], along[:, 1:]
    found = np.arctan2(
        a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0], a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]
    )
    confidence = np.minimum(np.minimum(points[:, :-2, 2], points[:, 1:-1, 2]), points[:, 2:, 2])
    return float(found.sum() + confidence.sum())


def write(file: str, rows: int, parts: int) -> None:
    """A wandering animal, with `f32` values printed in full as DeepLabCut prints them."""
    rng = np.random.default_rng(0)
    values = (
        500 + rng.normal(size=(rows, 1, 3)).cumsum(0) / 10 + rng.normal(size=(rows, parts, 3)) * 20
    )
    values[..., 2] = rng.random((rows, parts))
    names = [["net"], [f"part{part}" for part in range(parts)], ["x", "y", "likelihood"]]
    header = pd.MultiIndex.from_product(names, names=["scorer", "bodyparts", "coords"])
    pd.DataFrame(values.reshape(rows, -1).astype(np.float32).astype(float), columns=header).to_csv(
        file
    )


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
    else:
        start = time.perf_counter()
        total = angles(sys.argv[2])
        print(
            json.dumps(
                {"seconds": time.perf_counter() - start, "peak_kib": peak_kib(), "total": total}
            )
        )
