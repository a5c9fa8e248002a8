"""Augmentation, against pybvh-ml on the CMU clips and against a plain FK on every rig."""

import numpy as np
import pybvh
import pybvh_ml as ml
import pytest

import plain_fk
from ours import CMU, GAPS, RIGS, info, osteon, probe

REPRESENTATIONS = ["euler", "quat", "6d", "axisangle"]
CENTERINGS = ["world", "skeleton", "first"]


@pytest.mark.parametrize("index", range(len(CMU)), ids=[file.stem for file in CMU])
def test_rotate_mirror_and_speed(index):
    # The twelve clips cover each pairing of a representation and a centering once.
    file, representation, centering = CMU[index], REPRESENTATIONS[index % 4], CENTERINGS[index % 3]
    bvh = pybvh.read_bvh_file(file)
    options = {"include_positions": True, "position_centering": centering}
    clip = ml.MotionArrays.from_bvh(bvh, representation, **options)
    clip = clip.replace(node_pos=bvh.node_positions(centered=centering))
    form = {"representation": representation, "euler_orders": bvh.euler_orders}
    pairs = {"lr_joint_pairs": ml.get_lr_pairs(bvh), "lr_node_pairs": ml.get_node_lr_pairs(bvh)}
    cases = [
        (
            {"step": "rotate", "angle": 2.1},
            ml.rotate_vertical(clip, angle=2.1, up_axis="+y", **form),
        ),
        ({"step": "mirror"}, ml.mirror(clip, lateral_axis="+x", **pairs, **form)),
        (
            {"step": "speed", "factor": 0.83},
            ml.speed_perturbation_arrays(clip, factor=0.83, **form),
        ),
        ({"step": "speed", "factor": 2}, ml.speed_perturbation_arrays(clip, factor=2, **form)),
    ]
    for step, expected in cases:
        fields = {"representation": representation, "centering": centering}
        found = probe("augment", file=file, pipeline={"steps": [step]}, **fields)
        assert set(found) == expected.present_streams
        for stream, values in found.items():
            GAPS.check(f"{step['step']} against pybvh-ml", values, getattr(expected, stream))


@pytest.mark.parametrize("file", CMU + RIGS, ids=lambda file: file.stem)
def test_the_mirrored_file_is_the_reflected_body(file, tmp_path):
    osteon("augment", file, "-o", tmp_path / "out.bvh", "--mirror")
    found, joints = info(file), [bool(block.channels) for block in plain_fk.read(file)[0]]
    before = plain_fk.node_positions(file, additive=file.stem == "makehuman_tpose")[:, joints]
    after = plain_fk.node_positions(tmp_path / "out.bvh")[:, joints]
    left, right = np.transpose(found["lr_pairs"])
    before[:, [*left, *right]] = before[:, [*right, *left]]
    before[..., "xyz".index(found["lateral"][1])] *= -1
    residual = np.linalg.norm(after - before, axis=-1).mean() / found["body_size"]
    GAPS.check("mirroring, as a share of body size", residual, 0.0, tolerance=0.03)
    assert found["mirror_residual"] == pytest.approx(residual, abs=1e-9)
