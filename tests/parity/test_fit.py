"""A rig that was fitted to a markerless recording, as pybvh reads and poses it."""

import json

import numpy as np
import pybvh

import plain_tracks
from ours import GAPS, osteon
from plain_tracks import FOLDER, long


def test_a_recording_becomes_a_rig_that_others_can_read(tmp_path):
    file, bvh, glb = FOLDER / "pose2sim_balancing.trc", tmp_path / "out.bvh", tmp_path / "out.glb"
    report = json.loads(osteon("fit", file, "--structure", "halpe-26", "-o", bvh, "--json"))
    rig = pybvh.read_bvh_file(bvh)
    posed = dict(zip(rig.joint_names, rig.joint_positions().transpose(1, 0, 2), strict=True))

    recorded = {name: rows[:, 1:] for (_, name), rows in plain_tracks.read(file).items()}
    recorded["Hip"] = (recorded["LHip"] + recorded["RHip"]) / 2
    for joint in report["joints"]:
        distances = np.linalg.norm(posed[joint["joint"]] - recorded[joint["joint"]], axis=1)
        GAPS.check("fit errors", [joint["mean"], joint["max"]], [distances.mean(), distances.max()])
    for ends in [("LHip", "LKnee"), ("RElbow", "RWrist"), ("Neck", "Hip")]:
        ours, theirs = (
            np.linalg.norm(side[ends[0]] - side[ends[1]], axis=1) for side in (posed, recorded)
        )
        GAPS.check("fitted bone lengths", ours, np.full(100, np.median(theirs)))

    osteon("fit", file, "--structure", "halpe-26", "-o", glb)
    osteon("convert", glb, "-o", tmp_path / "glb.csv")
    for (_, name), rows in long(tmp_path / "glb.csv").items():
        GAPS.check("fitted GLB", rows[:, 1:], posed[name], 1e-5)
