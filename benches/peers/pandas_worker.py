"""A DeepLabCut CSV to joint angles with pandas and NumPy, as compare.py's other side."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from timing import Outcome, once, serve


def measure(file: Path) -> tuple[Any, Any]:
    """The angles along the chain of body parts, and their confidences."""
    table = pd.read_csv(file, header=[0, 1, 2], index_col=0)
    points = table.to_numpy().reshape(len(table), -1, 3)
    along = np.diff(points[:, :, :2], axis=1)
    a, b = along[:, :-1], along[:, 1:]
    found = np.arctan2(
        a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0], a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]
    )
    return found, np.minimum(np.minimum(points[:, :-2, 2], points[:, 1:-1, 2]), points[:, 2:, 2])


def angles(file: Path, _: Path) -> Outcome:
    measured, results = once(lambda: measure(file))
    return measured, [np.stack([result[::1000].T for result in results], axis=1)]


if __name__ == "__main__":
    serve({"angles": angles})
