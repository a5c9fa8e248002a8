"""Lab exports and trackers' own files, against pandas, h5py and plain JSON."""

import json
import os
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from ours import GAPS, osteon
from plain_tracks import ONLY, long, without_padding

DATA = Path(os.environ["OSTEON_DATA"])


def label(name):
    return tuple(name.split(":", 1)) if ":" in name else (ONLY, name)


def vicon(file):
    names = pd.read_csv(file, skiprows=2, nrows=1, header=None).iloc[0].dropna()
    rows = pd.read_csv(file, skiprows=5, header=None, names=range(200)).to_numpy(float)
    return {
        label(name): np.c_[(rows[:, 0] - 1) / 100, rows[:, at : at + 3]]
        for at, name in names.items()
    }


def motive(file):
    head = pd.read_csv(file, skiprows=2, nrows=5, header=None, dtype=str)
    rows = pd.read_csv(file, skiprows=7, header=None).to_numpy(float)
    starts = [at for at in head if (head[at][3], head[at][4]) == ("Position", "X")]
    return {label(head[at][1]): np.c_[rows[:, 1], rows[:, at : at + 3]] for at in starts}


def qualisys(file):
    names = file.read_text().splitlines()[9].split("\t")[1:]
    rows = pd.read_csv(file, skiprows=10, header=None, sep="\t").to_numpy(float)
    times = np.arange(len(rows)) / 256
    return {(ONLY, name): np.c_[times, rows[:, 3 * at :][:, :3]] for at, name in enumerate(names)}


def deeplabcut(file):
    is_csv = file.suffix == ".csv"
    table = pd.read_csv(file, header=[0, 1, 2, 3], index_col=0) if is_csv else pd.read_hdf(file)
    table = table.droplevel(0, axis=1)
    points = dict.fromkeys(column[:-1] for column in table.columns)
    return {
        (ONLY, *point)[-2:]: without_padding(
            np.c_[table.index, table[[(*point, part) for part in ("x", "y", "likelihood")]]]
        )
        for point in points
    }


def slp(file):
    with h5py.File(file) as store:
        about = json.loads(store["metadata"].attrs["json"])
        names = [about["nodes"][node["id"]]["name"] for node in about["skeletons"][0]["nodes"]]
        tracks = [json.loads(track)[1] for track in store["tracks_json"]]
        frames, tables = store["frames"][()], [store["points"][()], store["pred_points"][()]]
        found = {}
        # The only instance with no track is a prediction that a user has labelled again.
        for own in (own for own in store["instances"][()] if own["track"] >= 0):
            points = tables[own["instance_type"]][own["point_id_start"] : own["point_id_end"]]
            for name, point in zip(names, points, strict=True):
                place = [point["x"], point["y"]] if point["visible"] else [np.nan] * 2
                score = point["score"] if own["instance_type"] else np.nan
                row = [frames[own["frame_id"]]["frame_idx"], *place, score]
                found.setdefault((tracks[own["track"]], name), []).append(row)
    return {key: np.array(rows, float) for key, rows in found.items()}


READERS = {
    "labs/vicon_box_lift.csv": vicon,
    "labs/motive_rigid_body.csv": motive,
    "labs/qualisys_leg_stand.tsv": qualisys,
    "dlc/openfield_single_table.h5": deeplabcut,
    "dlc/two_mice_fixed.h5": deeplabcut,
    "dlc/two_mice.csv": deeplabcut,
    "sleap/mouse_predictions.slp": slp,
    "sleap/two_tracks_predictions.slp": slp,
    "sleap/user_and_predicted.slp": slp,
}


def converted(name, folder):
    osteon("convert", DATA / name, "-o", folder / "out.csv")
    return long(folder / "out.csv")


@pytest.mark.parametrize("name", READERS)
def test_every_number_and_gap(name, tmp_path):
    ours, theirs = converted(name, tmp_path), READERS[name](DATA / name)
    assert ours.keys() == theirs.keys()
    for key, rows in theirs.items():
        assert np.array_equal(np.isnan(ours[key]), np.isnan(rows))
        GAPS.check("exported coordinates", np.nan_to_num(ours[key]), np.nan_to_num(rows), 1e-12)


def test_an_slp_file_has_the_points_of_its_analysis_export(tmp_path):
    ours = converted("sleap/mouse_predictions.slp", tmp_path)
    with h5py.File(DATA / "sleap/mouse_predictions.analysis.h5") as store:
        for node, name in enumerate(store["node_names"]):
            expected = store["tracks"][0, :, node].T
            assert np.array_equal(ours["track_0", name.decode()][:, 1:3], expected, equal_nan=True)


def test_openpose_keeps_every_detection_and_each_person(tmp_path):
    ours = converted("openpose/cam01_json", tmp_path)
    # The 18th point is the neck only in BODY_25B, which these files are.
    necks = {person: rows for (person, point), rows in ours.items() if point == "Neck"}
    found = {tuple(row) for rows in necks.values() for row in np.nan_to_num(rows)}
    expected = {
        (frame, *person["pose_keypoints_2d"][51:54])
        for frame, file in enumerate(sorted((DATA / "openpose/cam01_json").iterdir()))
        for person in json.loads(file.read_text())["people"]
    }
    assert found == expected
    # One stands in the middle of the picture and one at its left edge, in all 100 frames.
    middle, edge = (necks[person][:, 1] for person in ("person1", "person2"))
    assert len(middle) == len(edge) == 100
    assert np.nanmin(middle) > np.nanmax(edge)
