"""Datasets and batches, against pybvh-ml, NumPy and safetensors."""

import json

import numpy as np
import pybvh
import pybvh_ml as ml
import pytest
from safetensors import safe_open

from ours import CMU, GAPS, osteon

FOLDER = CMU[0].parent
ACTIONS = ["basketball", "dance", "jump", "walk"]


def label(stem):
    return ACTIONS.index(stem.split("_")[-1])


def as_json(value):
    return json.loads(json.dumps(value, default=lambda array: array.tolist()))


@pytest.mark.parametrize(("representation", "space"), [("6d", "joint"), ("euler", "node")])
def test_pybvh_ml_opens_our_export_and_finds_its_own_numbers(representation, space, tmp_path):
    rows = [f"{file.name},{file.stem.split('_')[-1]}\n" for file in CMU]
    (tmp_path / "labels.csv").write_text("".join(rows))
    flags = [
        "--rep",
        representation,
        "--positions",
        space,
        "--center-root",
        "--foot-contacts",
        "--keep-calibration",
    ]
    osteon(
        "prepare", FOLDER, "-o", tmp_path / "ours.npz", "--labels", tmp_path / "labels.csv", *flags
    )
    options = {"include_positions": True, "position_space": space, "include_foot_contacts": True}
    ml.preprocess_directory(
        FOLDER, tmp_path / "theirs.npz", representation, label_fn=label, **options
    )
    ours, theirs = (ml.load_preprocessed(tmp_path / name) for name in ("ours.npz", "theirs.npz"))

    for key in ("filenames", "labels", "representation", "center_root", "position_centering"):
        assert as_json(ours[key]) == as_json(theirs[key]), key
    for key in ("skeleton_info", "uniformity", "constant_channels"):
        assert as_json(ours[key]) == as_json(theirs[key]), key
    for key in ("mean", "std"):
        GAPS.check("exported datasets", ours[key], theirs[key])
        GAPS.check("exported datasets", ours["position_stats"][key], theirs["position_stats"][key])
    for found, expected in zip(ours["clips"], theirs["clips"], strict=True):
        assert set(found) == set(expected)
        for stream, values in found.items():
            GAPS.check("exported datasets", values, expected[stream])


def test_we_open_its_file_and_measure_each_actors_bones(tmp_path):
    options = {"include_positions": True, "include_velocities": True, "target_fps": 30}
    ml.preprocess_directory(FOLDER, tmp_path / "theirs.npz", "quat", label_fn=label, **options)
    theirs = ml.load_preprocessed(tmp_path / "theirs.npz")
    flags = [
        "--no-shuffle",
        "--length-mode",
        "pad",
        "--length",
        100,
        "--dtype",
        "f64",
        "--streams",
        "root_pos,joint_rot,joint_pos",
    ]
    osteon("batches", tmp_path / "theirs.npz", "-o", tmp_path / "epoch.npz", *flags)
    epoch = np.load(tmp_path / "epoch.npz")
    assert epoch["names"].tolist() == theirs["filenames"]
    assert epoch["labels"].tolist() == theirs["labels"].tolist()
    for sample, length, clip in zip(epoch["data"], epoch["lengths"], theirs["clips"], strict=True):
        streams = [
            clip[key].reshape(len(clip[key]), -1) for key in ("root_pos", "joint_rot", "joint_pos")
        ]
        assert length == min(100, len(streams[0]))
        GAPS.check("imported datasets", sample, ml.standardize_length(np.hstack(streams), 100))

    # The faintest noise sends positions through FK, which shows whose bones each clip has.
    (tmp_path / "steps.json").write_text('{"steps": [{"step": "rotation_noise", "sigma": 1e-14}]}')
    noisy = ["-o", tmp_path / "noisy.npz", "--pipeline", tmp_path / "steps.json"]
    osteon("batches", tmp_path / "theirs.npz", *noisy, *flags)
    GAPS.check("imported datasets", np.load(tmp_path / "noisy.npz")["data"], epoch["data"])


def test_safetensors_opens_a_shard_as_the_manual_shows(tmp_path):
    osteon("prepare", FOLDER, "-o", tmp_path, "--keep-calibration")
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    with safe_open(tmp_path / manifest["shards"][0]["file"], "numpy") as shard:
        for file, clip in zip(CMU, json.loads(shard.metadata()["osteon"])["clips"], strict=True):
            start = clip["starts"]["joint_rot"]
            rotations = shard.get_slice("joint_rot")[start : start + clip["frames"]]
            assert (clip["name"], rotations.dtype) == (file.name, np.float32)
            GAPS.check(
                "f32 shards", rotations, pybvh.read_bvh_file(file).to_6d()[1], tolerance=6e-8
            )


@pytest.mark.parametrize("layout", ["flat", "ctv", "tvc"])
def test_batches_hold_its_tensors(layout, tmp_path):
    streams = ("root_pos", "joint_rot", "joint_vel")
    flags = [
        "--layout",
        layout,
        "--streams",
        ",".join(streams),
        "--dtype",
        "f64",
        "--center-root",
        "--keep-calibration",
    ]
    osteon(
        "batches", FOLDER, "-o", tmp_path / "out.npz", "--length-mode", "crop", "--stats", 1, *flags
    )
    epoch, time = np.load(tmp_path / "out.npz"), int(layout == "ctv")
    assert sorted(epoch["names"]) == [file.name for file in CMU] and "labels" not in epoch
    for name, sample in zip(epoch["names"], epoch["data"], strict=True):
        # A sample is centred and differenced as a clip of its own.
        whole = pybvh.read_bvh_file(FOLDER / name)
        start = (whole.frame_count - 64) // 2
        clip = ml.MotionArrays.from_bvh(whole[start : start + 64], "6d", include_positions=True)
        GAPS.check("batches", sample, getattr(ml, f"pack_to_{layout}")(clip, streams=streams))
    GAPS.check("batches", epoch["mean"], epoch["data"].mean(axis=(0, time + 1), keepdims=True)[0])
