"""Tracker files and joint angles with pandas, h5py, c3d and NumPy, sharing nothing with Osteon."""

import io
import os
import re
from pathlib import Path
from typing import Any

import c3d
import h5py
import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
# Each individual's and keypoint's rows: time, coordinates, then any confidence.
Series = dict[tuple[str, str], Floats]

FOLDER = Path(os.environ["OSTEON_DATA"]) / "tracks"
ONLY = "individual1"


def csv(source: Path | str, **options: Any) -> Any:
    source_file = source if isinstance(source, Path) else io.StringIO(source)
    return pd.read_csv(source_file, **options)


def long(source: Path | str, keys: tuple[str, str] | None = None, time: str = "time") -> Series:
    first = list(csv(source, nrows=0).columns)
    keys = keys or (first[0], first[1])
    table = csv(source, dtype=dict.fromkeys(keys, str))
    # A leading `'` keeps a name text in a spreadsheet, and is no part of it.
    for name in keys:
        table[name] = table[name].str.removeprefix("'")
    numbers = [
        name for name in first if name not in (*keys, "unit") and not name.startswith("timestamp")
    ]
    columns = [time, *(name for name in numbers if name != time)]
    return {key: rows[columns].to_numpy(float) for key, rows in table.groupby(list(keys))}


def without_padding(rows: Floats) -> Floats:
    """0, 0 with a likelihood of 0 is a gap."""
    rows[(rows[:, 1:] == 0).all(1) & (rows.shape[1] == 4), 1:3] = np.nan
    return rows


def deeplabcut(file: Path) -> Series:
    lines = file.read_text().splitlines()
    depth = 4 if lines[1].startswith("individuals") else 3
    header = [line.split(",") for line in lines[:depth]]
    start = header[-1].index("x")
    table = csv(file, skiprows=depth, header=None, names=range(len(header[0])))
    frames = [int(re.findall(r"\d+", str(name))[-1]) for name in table[start - 1]]
    found: dict[tuple[str, str], list[Any]] = {}
    for column in range(start, len(header[0])):
        key = (header[1][column] if depth == 4 else ONLY, header[-2][column])
        found.setdefault(key, [frames]).append(table[column])
    return {key: without_padding(np.array(rows, dtype=float).T) for key, rows in found.items()}


def sleap(file: Path) -> Series:
    table = csv(file, dtype={"track": str}).fillna({"track": "untracked1"})
    nodes = [name[:-2] for name in table.columns if name.endswith(".x")]
    return {
        (track, node): rows[["frame_idx", f"{node}.x", f"{node}.y", f"{node}.score"]].to_numpy(
            float
        )
        for track, rows in table.groupby("track")
        for node in nodes
    }


def anipose(file: Path) -> Series:
    table = csv(file)
    return {
        (ONLY, name): table[
            ["fnum", *(f"{name}_{part}" for part in ("x", "y", "z", "score"))]
        ].to_numpy(float)
        for name in (column[:-2] for column in table.columns if column.endswith("_x"))
    }


def trc(file: Path) -> Series:
    lines = file.read_text().splitlines()
    names = lines[3].split()[2:]
    cells = [line.split("\t")[: 2 + 3 * len(names)] for line in lines[5:] if line.strip()]
    rows = np.array([[float(cell.strip() or "nan") for cell in row] for row in cells])
    return {
        (ONLY, name): rows[:, [1, 3 * at + 2, 3 * at + 3, 3 * at + 4]]
        for at, name in enumerate(names)
    }


def c3d_points(file: Path) -> Series:
    with file.open("rb") as handle:
        reader = c3d.Reader(handle)
        frames = [(frame, points.astype(float)) for frame, points, _ in reader.read_frames()]
    times = np.array([(frame - 1) / float(reader.point_rate) for frame, _ in frames])
    points = np.array([np.where(points[:, 3:4] < 0, np.nan, points[:, :3]) for _, points in frames])
    labels = reader.point_labels[: points.shape[1]]
    return {
        (ONLY, name.strip()): np.column_stack([times, points[:, at]])
        for at, name in enumerate(labels)
    }


def sleap_hdf5(file: Path) -> Series:
    with h5py.File(file) as store:
        tracks, scores = store["tracks"][()], store["point_scores"][()]
        return {
            (track.decode(), node.decode()): np.vstack(
                [np.arange(tracks.shape[3]), tracks[t, :, n], scores[t, n]]
            ).T
            for t, track in enumerate(store["track_names"])
            for n, node in enumerate(store["node_names"])
        }


def read(file: Path) -> Series:
    by_suffix = {".trc": trc, ".c3d": c3d_points, ".h5": sleap_hdf5}
    by_source = {"dlc": deeplabcut, "lightningpose": deeplabcut, "sleap": sleap, "anipose": anipose}
    if file.name.startswith("freemocap"):
        return long(file, ("model", "keypoint"), "frame")
    reader = by_suffix.get(file.suffix) or by_source.get(file.name.split("_")[0])
    return reader(file) if reader else long(file)


def angle(u: Floats, v: Floats, axis: Floats | None) -> Floats:
    """By other formulas than ours: complex numbers in a plane, and else Kahan's."""

    def unit(vectors: Floats) -> Floats:
        return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))

    with np.errstate(invalid="ignore", divide="ignore"):
        if u.shape[1] == 2:
            return np.asarray(np.angle((unit(v) @ [1, 1j]) / (unit(u) @ [1, 1j])))
        if axis is None:
            apart, together = (np.linalg.norm(unit(u) + sign * unit(v), axis=1) for sign in (-1, 1))
            return np.asarray(2 * np.arctan2(apart, together))
        quarter_turn = unit(np.cross(unit(axis), u))
        start = np.cross(quarter_turn, unit(axis))
        return np.asarray(np.angle((v * start).sum(1) + 1j * (v * quarter_turn).sum(1)))
