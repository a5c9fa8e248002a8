"""Every real file, against a plain FK."""

import csv

import numpy as np
import pybvh
import pytest
from scipy.spatial.distance import pdist

import plain_fk
from ours import CMU, GAPS, RIGS, info, osteon, pack

Z_UP = {"z_up", "fair_dab", "vicon_pelvis_mixed", "makehuman_tpose", "makehuman_walk"}

pytestmark = pytest.mark.parametrize("file", CMU + RIGS, ids=lambda file: file.stem)


def expected_positions(file):
    return plain_fk.node_positions(file, additive=file.stem == "makehuman_tpose")


def test_the_default_tensor_opens_in_numpy(file):
    blocks, values = plain_fk.read(file)
    tensor, _ = pack(file)
    assert tensor.dtype == np.float32 and np.isfinite(tensor).all()
    assert tensor.shape == (len(values), 3 + 6 * sum(bool(block.channels) for block in blocks))


def test_world_positions_axis_and_size(file):
    expected = expected_positions(file)
    if file.stem == "bandai1_bow":
        # In a tensor, the node on the ground rides at the hips.
        expected[:, 0] = expected[:, 1]
    tensor, _ = pack(file, "--streams", "node_pos", "--layout", "tvc", "--dtype", "f64")
    GAPS.check("world positions against SciPy", tensor, expected)

    found = info(file)
    assert found["up"] == ("+z" if file.stem in Z_UP else "+y")
    joints = expected[:, [bool(block.channels) for block in plain_fk.read(file)[0]]]
    GAPS.check("body size", found["body_size"], np.median([pdist(pose).max() for pose in joints]))


def test_csv_and_bvh_hold_the_same_positions(file, tmp_path):
    expected = expected_positions(file)
    osteon("convert", file, "-o", tmp_path / "out.csv", "--end-sites")
    with open(tmp_path / "out.csv", newline="") as table:
        rows = [[float(row[axis]) for axis in "xyz"] for row in csv.DictReader(table)]
    GAPS.check("CSV positions against SciPy", np.ravel(rows), expected.transpose(1, 0, 2))

    # Giving a rate sends the file through a take, which settles the position channels.
    osteon("convert", file, "-o", tmp_path / "out.bvh", "--fps", info(file)["fps"])
    GAPS.check("written BVH against SciPy", plain_fk.node_positions(tmp_path / "out.bvh"), expected)
    if file in CMU:
        read_back = pybvh.read_bvh_file(tmp_path / "out.bvh").node_positions()
        GAPS.check("written BVH read by pybvh", read_back, expected)
