"""Clinical angles and gait events against Vicon's and OpenSim's own, on real trials."""

import os
import subprocess
import warnings
from pathlib import Path

import c3d
import numpy as np
import pandas as pd
import pytest

from ours import CMU, GAPS, osteon
from plain_tracks import csv

DATA = Path(os.environ["OSTEON_DATA"])
WALK, FULL_BODY = DATA / "gait/pig_walk.c3d", DATA / "gait/pig_full_body.c3d"
SQUATS = DATA / "gait/opencap_squats_uneven.trc"
SIDES = {"left": "L", "right": "R"}
PLACES = ["ASI", "PSI", "THI", "KNE", "TIB", "ANK", "HEE", "TOE"]
MARKERS = [side + name for side in "LR" for name in PLACES]


def vicon(file):
    """The reader, the times, and each point or output by its name."""
    with warnings.catch_warnings(action="ignore"), file.open("rb") as handle:
        reader = c3d.Reader(handle)
        frames = np.array([points for _, points, _ in reader.read_frames()], dtype=float)
    frames[frames[..., 3] < 0] = np.nan
    times = (reader.first_frame - 1 + np.arange(len(frames))) / float(reader.point_rate)
    names = [label.strip() for label in reader.point_labels]
    return reader, times, {name: frames[:, at, :3] for at, name in enumerate(names)}


def as_table(times, points, file, unit="mm"):
    rows = [
        pd.DataFrame({"keypoint": name, "time (s)": times, "unit": unit}).assign(
            **dict(zip("xyz", path.T, strict=True))
        )
        for name, path in points.items()
    ]
    pd.concat(rows).to_csv(file, index=False)
    return file


def markers_alone(file, folder):
    """A file with no outputs, events or measurements, and the flags that give the measurements."""
    reader, times, points = vicon(file)
    stated = {name: it.float_value for name, it in reader.get("PROCESSING").param_items()}
    flags = ["--inter-asis", stated["INTERASISDISTANCE"]]
    for name in ["leg-length", "knee-width", "ankle-width"]:
        key = name.upper().replace("-", "")
        flags += [f"--{name}", f"{stated['L' + key]},{stated['R' + key]}"]
    return as_table(times, {name: points[name] for name in MARKERS}, folder / "bare.csv"), flags


def angles(*arguments):
    table = csv(osteon("angles", *arguments, "--degrees"))
    return table.pivot(index="time", columns="joint", values="angle")


def rms(values):
    assert np.isfinite(values).sum() > 200
    return np.sqrt(np.nanmean(np.square(values)))


@pytest.mark.parametrize("file", [WALK, FULL_BODY])
@pytest.mark.parametrize("bare", [False, True])
def test_plug_in_gait_matches_vicon(file, bare, tmp_path):
    source, flags = markers_alone(file, tmp_path) if bare else (file, [])
    ours, (_, _, theirs) = angles(source, "--structure", "plug-in-gait", *flags), vicon(file)
    for side, letter in SIDES.items():
        for joint in ["hip", "knee"]:
            for axis, motion in enumerate(["flexion", "adduction", "rotation"]):
                expected = theirs[f"{letter}{joint.title()}Angles"][:, axis]
                gap = rms(ours[f"{side}_{joint}_{motion}"].to_numpy() - expected)
                GAPS.check("hip and knee beside Vicon, degrees RMS", gap, 0.0, 0.5)
        gap = ours[f"{side}_ankle_flexion"].to_numpy() - theirs[f"{letter}AnkleAngles"][:, 0]
        if bare:
            # Vicon's zero comes from a standing trial, which the markers of a walk do not hold.
            GAPS.check("ankle with no standing trial, bias in degrees", np.nanmean(gap), 0.0, 7)
            gap -= np.nanmean(gap)
        GAPS.check("ankle beside Vicon, degrees RMS", rms(gap), 0.0, 3)
        # Vicon measures these from the laboratory's nearest axis, and in another order.
        for axis, motion in enumerate(["tilt", "obliquity", "rotation"]):
            gap = (
                ours[f"{side}_pelvis_{motion}"].to_numpy()
                - theirs[f"{letter}PelvisAngles"][:, axis]
            )
            gap -= np.nanmean(gap) if motion == "rotation" else 0
            GAPS.check("pelvis beside Vicon, degrees RMS", rms(gap), 0.0, 3)


def stored_events():
    group = vicon(WALK)[0].get("EVENT")
    times = np.frombuffer(group.get("TIMES").bytes, "<f4").reshape(-1, 2) @ [60, 1]
    sides, labels = (group.get(name).string_array for name in ["CONTEXTS", "LABELS"])
    kinds = [label.split()[1].lower() for label in labels]
    return sorted(zip(times, [side.strip().lower() for side in sides], kinds, strict=True))


def events(file):
    table = csv(osteon("gait", file, "--structure", "plug-in-gait", "--events"))
    assert list(table.columns) == ["individual", "side", "event", "time"]
    return table


@pytest.mark.parametrize("belt, heading", [(0, 0), (0, 2.2), (1, 4)])
def test_events_match_the_laboratorys(belt, heading, tmp_path):
    _, times, points = vicon(WALK)
    travel = np.polyfit(times, points["LASI"], 1)[0] * [1, 1, 0]
    cos, sin = np.cos(heading), np.sin(heading)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    moved = {name: (points[name] - belt * np.outer(times, travel)) @ turn for name in MARKERS}
    file, stored = as_table(times, moved, tmp_path / "moved.csv"), stored_events()
    found = events(file)
    # The laboratory did not mark the first left off.
    found = found.drop(found[(found.side == "left") & (found.event == "off")].index[0])
    assert list(zip(found.side, found.event, strict=True)) == [event[1:] for event in stored]
    gaps = np.abs(found.time - [event[0] for event in stored])
    GAPS.check("gait events, mean seconds", gaps.mean(), 0.0, 0.03)
    GAPS.check("gait events, worst seconds", gaps.max(), 0.0, 0.06)

    figures = csv(osteon("gait", file)).set_index(["side", "parameter"])["mean"]["both"]
    assert figures["speed"] == pytest.approx(np.linalg.norm(travel) / 1000, rel=0.03)
    assert figures["cadence"] == pytest.approx(120 / 1.015, rel=0.02)
    assert 2 * figures["step_length"] == pytest.approx(figures["stride_length"], rel=0.03)


def test_stored_events_are_preferred_and_cut_the_cycles():
    stored, (_, times, theirs) = stored_events(), vicon(WALK)
    assert np.allclose(events(WALK).time, [event[0] for event in stored], atol=1e-6)
    cycles = csv(osteon("gait", WALK, "--structure", "plug-in-gait", "--cycles", "--degrees"))
    knee = cycles[cycles.joint == "left_knee_flexion"]
    strikes = [time for time, *what in stored if what == ["left", "strike"]]
    expected = [
        np.interp(np.linspace(start, end, 101), times, theirs["LKneeAngles"][:, 0])
        for start, end in zip(strikes, strikes[1:], strict=False)
    ]
    assert list(knee.percent) == list(range(101)) and set(knee.strides) == {len(expected)}
    GAPS.check("knee cycle beside Vicon, degrees", knee["mean"], np.mean(expected, axis=0), 0.5)
    if len(expected) > 1:
        assert np.allclose(knee["std"], np.std(expected, axis=0, ddof=1), atol=0.3)


def test_opencap_follows_opensim(tmp_path):
    osteon("angles", SQUATS, "--structure", "opencap", "--degrees", "-o", tmp_path / "ours.mot")
    ours = pd.read_csv(tmp_path / "ours.mot", sep="\t", skiprows=6)
    theirs = pd.read_csv(SQUATS.with_suffix(".mot"), sep=r"\s+", skiprows=10)
    for side in SIDES:
        for joint, name in [
            ("hip", "hip_flexion"),
            ("knee", "knee_angle"),
            ("ankle", "ankle_angle"),
        ]:
            gap = ours[f"{side}_{joint}_flexion"] - theirs[f"{name}_{side[0]}"]
            GAPS.check("OpenCap beside OpenSim, bias in degrees", gap.mean(), 0.0, 7)
            GAPS.check("OpenCap beside OpenSim, deviation in degrees", gap.std(), 0.0, 4)


def test_a_preset_on_joint_centres_has_vicons_range_of_motion(tmp_path):
    _, times, points = vicon(WALK)
    names = {"hip": "FEP", "knee": "FEO", "ankle": "TIO", "shoulder": "SHO"}
    centres = {f"{s}_{n}": points[SIDES[s] + label] for s in SIDES for n, label in names.items()}
    ours = angles(as_table(times, centres, tmp_path / "centres.csv"), "--structure", "coco-17")
    for side, letter in SIDES.items():
        for joint in ["hip", "knee"]:
            own, expected = ours[f"{side}_{joint}"], points[f"{letter}{joint.title()}Angles"][:, 0]
            assert own.corr(pd.Series(expected, own.index)) > 0.98
            assert own.max() - own.min() == pytest.approx(
                np.nanmax(expected) - np.nanmin(expected), abs=5
            )
        assert ours[f"{side}_hip"].min() < -5


@pytest.mark.parametrize(
    "file",
    [
        SQUATS,
        DATA / "tracks/pose2sim_balancing.trc",
        *(it for it in CMU if "jump" in it.name),
        DATA / "bvh/rigs/assimp_boxing_toes.bvh",
    ],
)
def test_a_trial_with_no_walking_is_told_so(file):
    ran = subprocess.run([os.environ["OSTEON"], "gait", file], capture_output=True, text=True)
    assert (ran.returncode, ran.stdout) == (1, "") and "no walking" in ran.stderr


@pytest.mark.parametrize(
    "file",
    [FULL_BODY, DATA / "tracks/opensim_walk.trc", *(it for it in CMU if "walk" in it.name)],
)
def test_other_walks_have_a_walks_figures(file):
    figures = csv(osteon("gait", file)).set_index(["side", "parameter"])["mean"]["both"]
    assert 70 < figures["cadence"] < 135 and 50 < figures["stance"] < 72


def test_a_clean_trial_is_left_alone():
    for file in [SQUATS, DATA / "tracks/opensim_walk.trc"]:
        before, after = (csv(osteon("clean", file, *it)) for it in (["--fill", 0], []))
        assert (before[list("xyz")] != after[list("xyz")]).any(axis=1).mean() < 0.001


@pytest.mark.parametrize("gap", [6, 15, 40])
@pytest.mark.parametrize("part", ["KNE", "ANK", "TOE"])
def test_a_swap_between_two_gaps_is_found_and_undone(gap, part, tmp_path):
    _, times, points = vicon(WALK)
    pair = ["L" + part, "R" + part]
    for start in range(60, 200, 45):
        whole = {name: points[name].copy() for name in MARKERS}
        for name in pair:
            whole[name][start - gap : start] = whole[name][start + 30 : start + 30 + gap] = np.nan
        swapped = {name: path.copy() for name, path in whole.items()}
        for name, other in [pair, pair[::-1]]:
            swapped[name][start : start + 30] = whole[other][start : start + 30]
        for given in [whole, swapped]:
            ours = csv(osteon("clean", as_table(times, given, tmp_path / "in.csv"), "--swaps"))
            found = ours[ours.keypoint == pair[0]][list("xyz")]
            assert np.allclose(found, whole[pair[0]], equal_nan=True)
