"""HumanML3D's features and their recovery, straight from the formulas, with quaternions."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

Floats = NDArray[np.float64]

CHAINS = [
    [0, 2, 5, 8, 11],
    [0, 1, 4, 7, 10],
    [0, 3, 6, 9, 12, 15],
    [9, 14, 17, 19, 21],
    [9, 13, 16, 18, 20],
]
BONES = np.fromstring(
    "0 0.103074 0.109883 0.131568 0.393623 0.390188 0.143190 0.432433 0.425644 0.057365 0.143382 "
    "0.149419 0.219360 0.137487 0.143383 0.103039 0.131614 0.122984 0.256840 0.263092 0.266012 "
    "0.269876",
    sep=" ",
)
X, Y, Z = np.eye(3)
REST = np.tile(-Y, (22, 1))
REST[[1, 13]], REST[[2, 14]], REST[[3, 6, 9, 12]], REST[[10, 11, 15]] = X, -X, Y, Z
GROUND = X + Z


def unit(v: Floats) -> Floats:
    return np.asarray(v / np.linalg.norm(v, axis=-1, keepdims=True))


def arc(a: Floats, b: Floats) -> Floats:
    a, b = np.broadcast_arrays(unit(a), unit(b))
    return unit(np.concatenate([1 + (a * b).sum(-1, keepdims=True), np.cross(a, b)], -1))


def inverse(q: Floats) -> Floats:
    return np.concatenate([q[..., :1], -q[..., 1:]], -1)


def times(p: Floats, q: Floats) -> Floats:
    w = p[..., :1] * q[..., :1] - (p[..., 1:] * q[..., 1:]).sum(-1, keepdims=True)
    v = p[..., :1] * q[..., 1:] + q[..., :1] * p[..., 1:] + np.cross(p[..., 1:], q[..., 1:])
    return np.concatenate([w, v], -1)


def turned(q: Floats, v: Floats) -> Floats:
    across = np.cross(q[..., 1:], v)
    return np.asarray(v + 2 * (q[..., :1] * across + np.cross(q[..., 1:], across)))


def standardized(source: Floats) -> Floats:
    leg = np.linalg.norm(source[0, [5, 8]] - source[0, [2, 5]], axis=-1).sum()
    p: Floats = source * (BONES[5] + BONES[8]) / leg
    for chain in CHAINS:
        for parent, j in zip(chain, chain[1:], strict=False):
            p[:, j] = p[:, parent] + unit(source[:, j] - source[:, parent]) * BONES[j]
    p = p - p[..., 1].min() * Y - p[0, 0] * GROUND
    return turned(arc(np.cross(Y, p[0, 2] - p[0, 1] + p[0, 17] - p[0, 16]), Z), p)


def features(source: Floats) -> Floats:
    """As published, with the sign flip where the heading crosses 180 degrees."""
    p = standardized(source)
    forward = np.cross(Y, unit(p[:, 1] - p[:, 2] + p[:, 17] - p[:, 16]))
    q = arc(gaussian_filter1d(forward, 20, axis=0, mode="nearest"), Z)
    q[0] = [1, 0, 0, 0]
    six = np.zeros((len(p), 22, 6))
    for chain in CHAINS:
        before = q
        for parent, j in zip(chain, chain[1:], strict=False):
            bone = arc(REST[j], p[:, j] - p[:, parent])
            local = times(inverse(before), bone)
            six[:, j], before = np.concatenate([turned(local, X), turned(local, Y)], -1), bone
    d = p[1:] - p[:-1]
    columns = [
        np.arcsin(times(q[1:], inverse(q[:-1]))[:, 2]),
        turned(q[1:], d[:, 0])[:, [0, 2]],
        p[:-1, 0, 1],
        turned(q[:-1, None], p[:-1, 1:] - p[:-1, :1] * GROUND),
        six[:-1, 1:],
        turned(q[:-1, None], d),
        (d[:, [7, 10, 8, 11]] ** 2).sum(-1) < 0.002,
    ]
    return np.concatenate([column.reshape(len(d), -1) for column in columns], -1)


def joints(rows: Floats) -> Floats:
    half = np.concatenate([[0], np.cumsum(rows[:-1, 0])])
    back = inverse(np.stack([np.cos(half), 0 * half, np.sin(half), 0 * half], -1))
    steps = np.zeros((len(rows), 3))
    steps[1:, [0, 2]] = rows[:-1, 1:3]
    root = np.cumsum(turned(back, steps), 0)[:, None]
    others = turned(back[:, None], rows[:, 4:67].reshape(-1, 21, 3)) + root
    return np.concatenate([root + rows[:, 3, None, None] * Y, others], 1)
