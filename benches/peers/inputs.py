"""Makes compare.py's inputs, at any size."""

import re
import shutil
from itertools import cycle, islice
from pathlib import Path

import numpy as np

PARTS = 6


def split(file: Path) -> tuple[str, list[str]]:
    """A BVH file's text before its rows, and those rows."""
    head, rest = file.read_text().split("Frame Time:")
    seconds, *rows = rest.strip().splitlines()
    return f"{head}Frame Time: {seconds}", rows


def clip(file: Path, frames: int, folder: Path) -> Path:
    """The file's motion, repeated or cut. Its first frame, often a T-pose, is left out."""
    (head, rows), path = split(file), folder / f"{frames}_frames.bvh"
    head = re.sub(r"Frames:\s*\d+", f"Frames: {frames}", head)
    path.write_text("\n".join([head, *islice(cycle(rows[1:]), frames), ""]))
    return path


def copies(files: list[Path], count: int, folder: Path) -> Path:
    """A folder of `count` files, each of `files` in turn."""
    path = folder / f"{count}_files"
    path.mkdir()
    for index, file in enumerate(islice(cycle(files), count)):
        shutil.copyfile(file, path / f"{index:06}.bvh")
    return path


def tracks(rows: int, folder: Path) -> Path:
    """A wandering animal, with `f32` values printed in full as DeepLabCut prints them."""
    rng, distinct = np.random.default_rng(0), min(rows, 100_003)
    values = 500 + rng.normal(size=(distinct, 1, 3)).cumsum(0) / 10
    values = values + rng.normal(size=(distinct, PARTS, 3)) * 20
    values[..., 2] = rng.random((distinct, PARTS))
    lines = [",".join(map(repr, row)) for row in values.reshape(distinct, -1).astype("f4").tolist()]
    path = folder / f"{rows}_rows.csv"
    with path.open("w") as out:
        print("scorer" + ",net" * 3 * PARTS, file=out)
        print("bodyparts" + "".join(f",part{part}" * 3 for part in range(PARTS)), file=out)
        print("coords" + ",x,y,likelihood" * PARTS, file=out)
        out.writelines(f"{row},{lines[row % distinct]}\n" for row in range(rows))
    return path
