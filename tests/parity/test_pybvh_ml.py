"""The CMU clips, against pybvh-ml."""

import functools
import itertools

import numpy as np
import pybvh
import pybvh_ml as ml
import pytest

from ours import CMU, GAPS, info, pack, probe

PACKERS = {"flat": ml.pack_to_flat, "ctv": ml.pack_to_ctv, "tvc": ml.pack_to_tvc}
REPRESENTATIONS = ["euler", "quat", "6d", "axisangle", "rotmat"]
CENTERINGS = ["world", "skeleton", "first"]
POSITION_STREAMS = [
    ("joint_pos",),
    ("joint_vel", "joint_rot", "root_pos", "joint_pos", "joint_acc"),
    ("root_pos", "node_pos", "node_vel", "node_acc"),
]
LONG_NAMES = {"rot": "rotations", "pos": "positions", "vel": "velocities", "acc": "accelerations"}

read = functools.cache(pybvh.read_bvh_file)
each_clip = pytest.mark.parametrize("file", CMU, ids=lambda file: file.stem)


def arrays(bvh, representation="6d", **options):
    if representation == "rotmat":
        return ml.convert_arrays(arrays(bvh, "quat", **options), "quat", "rotmat")
    return ml.MotionArrays.from_bvh(bvh, representation, **options)


def flat(bvh):
    return ml.pack_to_flat(arrays(bvh), center_root=False)


def compare(file, clip, streams, flags):
    for (layout, packer), center_root in itertools.product(PACKERS.items(), [False, True]):
        chosen = ["--streams", ",".join(streams), "--layout", layout, "--dtype", "f64"]
        tensor, _ = pack(file, *chosen, *flags, *["--center-root"] * center_root)
        expected = packer(clip, center_root=center_root, streams=streams)
        GAPS.check("tensors against pybvh-ml", tensor, expected)


@each_clip
@pytest.mark.parametrize("representation", REPRESENTATIONS)
def test_rotations_in_every_layout(file, representation):
    clip = arrays(read(file), representation)
    compare(file, clip, ("root_pos", "joint_rot"), ["--rep", representation])


@each_clip
@pytest.mark.parametrize("centering", CENTERINGS)
def test_positions_in_every_layout(file, centering):
    options = {"include_positions": True, "position_centering": centering}
    for streams in POSITION_STREAMS:
        space = "node" if "node_pos" in streams else "joint"
        clip = arrays(read(file), position_space=space, **options)
        compare(file, clip, streams, ["--centering", centering])

    bare = arrays(read(file), None, position_space="node", center_root=True, **options)
    found = probe("keypoints", file=file, centering=centering)
    assert set(found) == bare.present_streams
    for stream, values in found.items():
        GAPS.check("extraction against pybvh-ml", values, getattr(bare, stream))


@each_clip
def test_resampling(file):
    for fps in (30, 50, 144, 250):
        streams = ("root_pos", "joint_rot", "joint_pos")
        tensor, _ = pack(file, "--fps", fps, "--dtype", "f64", "--streams", ",".join(streams))
        clip = arrays(read(file).resample(fps), include_positions=True)
        expected = ml.pack_to_flat(clip, center_root=False, streams=streams)
        assert tensor.shape == expected.shape
        # pybvh does not filter before it lowers a rate, so only its frame count holds there.
        if fps > 120:
            GAPS.check("resampling against pybvh", tensor, expected)


@each_clip
def test_skeleton_metadata(file):
    ours, theirs = info(file), ml.get_skeleton_info(read(file), include_partitions=True)
    assert ours["joints"] == theirs["joint_names"]
    assert ours["euler_orders"] == theirs["euler_orders"]
    assert ours["lr_pairs"] == [list(pair) for pair in theirs["lr_pairs"]]
    assert ours["fps"] == pytest.approx(read(file).fps, abs=1e-12)
    for part, joints in theirs["body_partitions"].items():
        assert joints == [index for index, own in enumerate(ours["body_parts"]) if own == part]
    for key, values in probe("graph", file=file).items():
        assert values == np.array(theirs[key]).tolist()


@pytest.mark.parametrize("streams", POSITION_STREAMS)
def test_descriptors(streams):
    def renamed(ranges):
        long = {name: name[:-3] + LONG_NAMES[name[-3:]] for name in ranges} | {
            "root_pos": "root_pos"
        }
        return {long[name]: tuple(bounds) for name, bounds in ranges.items()}

    sizes = {"num_joints": 31, "num_nodes": 38, "streams": streams}
    _, ours = pack(CMU[0], "--streams", ",".join(streams))
    assert renamed(ours["ranges"]) == ml.describe_features(**sizes).ranges
    _, ours = pack(CMU[0], "--streams", ",".join(streams), "--layout", "ctv")
    theirs = ml.describe_graph_features(**sizes)
    assert renamed(ours["ranges"]) == theirs.channel_ranges
    assert ours["first_joint_vertex"] == theirs.first_vertex


@pytest.mark.parametrize("what", ["world_up", "rest_up", "rest_forward"])
def test_reorienting(what):
    # Asked to face the other way, pybvh stands the rest pose on its head, so that is left out.
    for axis in ["+x", "-x", "+z"] + ["-z", "-y"] * (what != "rest_forward"):
        found = probe("reorient", file=CMU[0], what=what, axis=axis)
        turned = getattr(read(CMU[0]), f"reorient_{what}")(axis)
        GAPS.check("reorienting against pybvh", found["flat"], flat(turned))
        GAPS.check("reorienting against pybvh", found["offsets"], [n.offset for n in turned.nodes])


@pytest.mark.parametrize("length", [1, 64, 501])
def test_windows_and_lengths(length):
    data = flat(read(CMU[0]))
    found = probe("lengths", file=CMU[0], length=length, stride=37)
    windows = ml.sliding_window(data, min(length, len(data)), 37)
    GAPS.check("lengths against pybvh-ml", found["windows"], windows)
    for method in ("pad", "crop", "resample_linear"):
        expected = ml.standardize_length(data, length, method)
        GAPS.check("lengths against pybvh-ml", found[method], expected)


def test_statistics():
    found = probe("statistics", files=CMU)
    expected = ml.compute_normalization_stats([read(file) for file in CMU], "6d")
    assert found["constant_channels"] == expected["constant_channels"].tolist()
    for key in ("mean", "std"):
        GAPS.check("statistics against pybvh-ml", found[key], expected[key])
