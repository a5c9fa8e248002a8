"""Rotations and forward kinematics on bare arrays, beside plain NumPy."""

import numpy as np
import pytest

import osteon

RNG = np.random.default_rng(0)


def about(axis, angles):
    """Matrices of turns about one axis."""
    first = ("XYZ".index(axis) + 1) % 3
    second = (first + 1) % 3
    matrices = np.broadcast_to(np.eye(3), (*angles.shape, 3, 3)).copy()
    matrices[..., first, first] = matrices[..., second, second] = np.cos(angles)
    matrices[..., second, first], matrices[..., first, second] = np.sin(angles), -np.sin(angles)
    return matrices


def matrices(angles, order):
    first, second, third = (about(axis, angles[..., at]) for at, axis in enumerate(order))
    return first @ second @ third


@pytest.mark.parametrize("leading", [(), (0,), (5,), (2, 3, 4)])
def test_any_leading_axes(leading):
    angles = RNG.uniform(-1.5, 1.5, (*leading, 3))
    found = osteon.convert_rotations(angles, "euler", "rotmat", "ZXY")
    np.testing.assert_allclose(found.reshape(*leading, 3, 3), matrices(angles, "ZXY"), atol=1e-14)
    back = osteon.convert_rotations(matrices(angles, "ZXY"), "rotmat", "euler", "ZXY")
    np.testing.assert_allclose(back, angles, atol=1e-12)


def test_each_joint_has_its_order():
    angles = RNG.uniform(-1, 1, (4, 2, 3))
    found = osteon.convert_rotations(angles, "euler", "rotmat", ["XYZ", "ZYX"]).reshape(4, 2, 3, 3)
    np.testing.assert_allclose(found[:, 1], matrices(angles[:, 1], "ZYX"), atol=1e-14)


def test_any_kind_of_input_gives_the_same():
    whole = RNG.integers(-3, 4, (6, 4, 3))
    plain = whole.astype(float)
    expected = osteon.convert_rotations(plain, "axisangle", "6d")
    frozen = plain.copy()
    frozen.flags.writeable = False
    strided = np.repeat(plain, 2, axis=1)[:, ::2]
    unaligned = np.frombuffer(b"\0" + plain.tobytes(), offset=1).reshape(plain.shape)
    swapped, fortran = plain.astype(">f8"), np.asfortranarray(plain)
    for given in (whole, whole.tolist(), frozen, strided, unaligned, swapped, fortran):
        np.testing.assert_array_equal(osteon.convert_rotations(given, "axisangle", "6d"), expected)
    single = osteon.convert_rotations(plain.astype(np.float32)[::-1], "axisangle", "6d")
    assert single.dtype == np.float32
    np.testing.assert_allclose(single[::-1], expected, atol=1e-5)


def test_a_result_is_rusts_own_buffer_and_can_be_written():
    result = osteon.convert_rotations(np.ones((9, 3)), "axisangle", "quat")
    assert not result.flags.owndata and not isinstance(result.base, np.ndarray)
    assert result.flags.writeable and result.flags.c_contiguous


def test_forward_kinematics_is_a_product_of_matrices():
    parents, offsets = [-1, 0, 1, 0], RNG.normal(size=(4, 3))
    angles, root = RNG.uniform(-3, 3, (2, 5, 4, 3)), RNG.normal(size=(2, 5, 3))
    local = matrices(angles, "YXZ")
    turns, places = [local[..., 0, :, :]], [root]
    for joint, parent in list(enumerate(parents))[1:]:
        places.append(places[parent] + turns[parent] @ offsets[joint])
        turns.append(turns[parent] @ local[..., joint, :, :])
    found = osteon.forward_kinematics(angles, np.array(parents), offsets, root, "euler", "YXZ")
    np.testing.assert_allclose(found, np.stack(places, axis=-2), atol=1e-13)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((np.ones((2, 5)), "quat", "6d"), "4 values"),
        ((np.ones(3), "euler", "6d"), "order"),
        ((np.ones(4), "quat", "seven"), "seven"),
        ((np.zeros(4), "quat", "6d"), "zero"),
        ((np.ones((3, 3)), "euler", "6d", ["XYZ", "ZYX"]), "2 Euler orders"),
        ((1.0, "quat", "6d"), "shape"),
    ],
)
def test_bad_rotations_name_the_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        osteon.convert_rotations(*arguments)


@pytest.mark.parametrize("parents", [[], [0, 0], [-1, 5], [-1]])
def test_a_bad_tree_is_refused(parents):
    with pytest.raises(ValueError):
        osteon.forward_kinematics(np.ones((2, 4)), parents, np.ones((len(parents), 3)))
