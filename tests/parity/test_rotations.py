"""Rotations, against SciPy."""

import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from ours import GAPS, probe

ORDERS = ["".join(axes) for axes in itertools.permutations("XYZ")]
FORMATS = [*ORDERS, "quat", "6d", "6d-rows", "axisangle", "rotmat"]


def encode(rotations, name):
    matrices = rotations.as_matrix()
    if name in ORDERS:
        return rotations.as_euler(name)
    return {
        "quat": rotations.as_quat(canonical=True, scalar_first=True),
        "6d": matrices[:, :, :2].transpose(0, 2, 1),
        "6d-rows": matrices[:, :2],
        "axisangle": rotations.as_rotvec(),
        "rotmat": matrices,
    }[name]


def spelled(name):
    if name in ORDERS:
        return {"representation": "euler", "euler_orders": [name]}
    return {"representation": name}


@pytest.mark.parametrize("source", FORMATS)
def test_any_to_any(source):
    rotations = Rotation.random(501, rng=1)
    values = encode(rotations, source).ravel().tolist()
    for target in FORMATS:
        found = probe("convert", values=values, source=spelled(source), target=spelled(target))
        GAPS.check("conversions against SciPy", found["values"], encode(rotations, target), 1e-12)


def test_slerp_and_distance():
    a, b = Rotation.random(101, rng=2), Rotation.random(101, rng=3)
    first, second = (encode(ends, "quat").ravel().tolist() for ends in (a, b))
    found = probe("slerp", a=first, b=second, t=0.3)
    expected = [Slerp([0, 1], Rotation.concatenate(ends))(0.3) for ends in zip(a, b, strict=True)]
    between = Rotation.from_quat(np.reshape(found["values"], (-1, 4)), scalar_first=True)
    GAPS.check("slerp", between.as_matrix(), Rotation.concatenate(expected).as_matrix(), 1e-12)
    GAPS.check("geodesic distance", found["distances"], (a.inv() * b).magnitude(), 1e-12)
