"""Coordinates, gaps, segments, angles and filters against NumPy and SciPy, on every real file."""

import json

import numpy as np
import pytest
from scipy.signal import butter, sosfiltfilt

import plain_tracks
from ours import GAPS, info, osteon
from plain_tracks import FOLDER, long

FILES = [file for file in sorted(FOLDER.iterdir()) if file.suffix != ".json"]
each_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)


def check(label, ours, theirs, tolerance):
    assert np.array_equal(np.isnan(ours), np.isnan(theirs))
    GAPS.check(label, np.nan_to_num(ours), np.nan_to_num(theirs), tolerance)


@each_file
def test_coordinates_and_gaps(file, tmp_path):
    osteon("convert", file, "-o", tmp_path / "out.csv")
    ours, theirs, facts = long(tmp_path / "out.csv"), plain_tracks.read(file), info(file)
    assert ours.keys() == theirs.keys()
    for key, rows in theirs.items():
        check("tracked coordinates", ours[key], rows, 0)
    coordinates = np.vstack(list(theirs.values()))[:, 1 : 1 + facts["dimensions"]]
    assert (facts["rows"], facts["missing"]) == (
        len(coordinates),
        np.isnan(coordinates).any(1).sum(),
    )


@each_file
@pytest.mark.filterwarnings("ignore:invalid value")
def test_segments_and_angles(file, tmp_path):
    theirs, dimensions = plain_tracks.read(file), info(file)["dimensions"]
    by_presence = sorted(theirs, key=lambda key: -np.isfinite(theirs[key][:, 1]).sum())
    who = by_presence[0][0]
    names = [name for individual, name in by_presence if individual == who][:4]
    if len(names) < 2:
        pytest.skip("one point has no segments")
    # With two points, the joint is between a segment and its reverse.
    a, b, c, d = (names * 2)[:4] if len(names) != 3 else [*names, names[0]]
    ends = {"u": (a, b), "v": (b, c), "w": (d, c)}
    axes = {"plain": None} | ({"x": "x", "y": "y", "z": "z", "own": "w"} if dimensions == 3 else {})
    structure = {
        "segments": [
            {"name": name, "from": start, "to": end} for name, (start, end) in ends.items()
        ],
        "joints": [{"name": name, "a": "u", "b": "v", "axis": axis} for name, axis in axes.items()],
    }
    (tmp_path / "structure.json").write_text(json.dumps(structure))
    segments, angles = (
        long(
            osteon(command, file, "--structure", tmp_path / "structure.json", "--min-confidence", 0)
        )
        for command in ("segments", "angles")
    )

    point = {name: theirs[who, name][:, 1 : 1 + dimensions] for name in names}
    vector = {name: point[end] - point[start] for name, (start, end) in ends.items()}
    for name, along in vector.items():
        length = np.linalg.norm(along, axis=1, keepdims=True)
        check(
            "segments",
            segments[who, name][:, 1 : 2 + dimensions],
            np.hstack([length, along / length]),
            1e-9,
        )
    about = dict(zip("xyz", np.eye(3), strict=True)) | {"w": vector["w"], None: None}
    for name, axis in axes.items():
        expected = plain_tracks.angle(vector["u"], vector["v"], about[axis])
        ours = angles[who, name][:, 1]
        assert np.isfinite(expected).any()
        check(
            "joint angles",
            ours - 2 * np.pi * np.round((ours - expected) / (2 * np.pi)),
            expected,
            1e-9,
        )


@pytest.mark.parametrize(
    "name, fps",
    [("opensim_walk.trc", 60), ("opensim_walking.c3d", 250), ("dlc_single_wasp.csv", 40)],
)
@pytest.mark.parametrize("order, cutoff", [(1, 6), (2, 6), (3, 1.5), (4, 6), (8, 15)])
def test_butterworth(name, fps, order, cutoff):
    ours = long(
        osteon("clean", FOLDER / name, "--fps", fps, "--lowpass", cutoff, "--lowpass-order", order)
    )
    sections, dimensions = (
        butter(order, cutoff, fs=fps, output="sos"),
        2 + (not name.endswith("csv")),
    )
    for key, rows in plain_tracks.read(FOLDER / name).items():
        expected = rows[:, 1 : 1 + dimensions].copy()
        edges = np.flatnonzero(np.diff(np.isfinite(expected[:, 0]), prepend=False, append=False))
        for start, end in edges.reshape(-1, 2):
            # SciPy refuses a stretch that is shorter than its padding.
            padding = None if end - start > 3 * (order + 1) else end - start - 1
            expected[start:end] = sosfiltfilt(sections, expected[start:end], axis=0, padlen=padding)
        check("Butterworth", ours[key][:, 1 : 1 + dimensions], expected, 1e-8)


def test_hampel():
    file = FOLDER / "dlc_single_wasp.csv"
    ours, theirs = long(osteon("clean", file, "--hampel=5")), plain_tracks.read(file)
    points = np.stack([rows[:, 1:3] for rows in theirs.values()], axis=1)
    distances = np.linalg.norm(points[:, :, None] - points[:, None], axis=3)
    size, found = np.nanmedian(np.nanmax(distances, axis=(1, 2))), 0
    for key, rows in theirs.items():
        # A window does not reach across a gap.
        for run in np.ma.clump_unmasked(np.ma.masked_invalid(rows[:, 1])):
            x = rows[run, 1]
            padded = np.pad(x, 5, constant_values=np.nan)
            windows = np.lib.stride_tricks.sliding_window_view(padded, 11)
            median = np.nanmedian(windows, axis=1)
            deviation = 1.4826 * np.nanmedian(np.abs(windows - median[:, None]), axis=1)
            spikes = np.abs(x - median) > np.maximum(3 * deviation, 0.02 * size)
            found += spikes.sum()
            check("Hampel", ours[key][run, 1], np.where(spikes, median, x), 1e-12)
    assert found


def test_trc_keeps_a_c3d_file(tmp_path):
    osteon("convert", FOLDER / "opensim_walking.c3d", "-o", tmp_path / "out.trc", "--up", "+y")
    ours, theirs = (
        plain_tracks.trc(tmp_path / "out.trc"),
        plain_tracks.read(FOLDER / "opensim_walking.c3d"),
    )
    assert list(ours) == list(theirs)
    check("tracked coordinates", np.array(list(ours.values())), np.array(list(theirs.values())), 0)
