"""Conversion and FK in PyTorch's batched operations, as people write them for themselves."""

import torch
from torch import Tensor


def about(axis: int, angle: Tensor) -> Tensor:
    cos, sin = angle.cos(), angle.sin()
    zero, first, second = torch.zeros_like(angle), (axis + 1) % 3, (axis + 2) % 3
    cells = {(axis, axis): zero + 1, (first, first): cos, (second, second): cos}
    cells |= {(first, second): -sin, (second, first): sin}
    flat = [cells.get((row, column), zero) for row in range(3) for column in range(3)]
    return torch.stack(flat, -1).view(*angle.shape, 3, 3)


def six_d(angles: Tensor, order: str) -> Tensor:
    a, b, c = (about("XYZ".index(axis), angles[..., at]) for at, axis in enumerate(order))
    return (a @ b @ c)[..., :2].transpose(-1, -2).flatten(-2)


def matrices(quaternions: Tensor) -> Tensor:
    w, x, y, z = torch.nn.functional.normalize(quaternions, dim=-1).unbind(-1)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]
    return torch.stack([cell for row in rows for cell in row], -1).view(*w.shape, 3, 3)


def positions(quaternions: Tensor, parents: list[int], offsets: Tensor, root: Tensor) -> Tensor:
    local = matrices(quaternions)
    turns, places = [local[:, 0]], [root]
    for joint, parent in enumerate(parents[1:], 1):
        places.append(places[parent] + turns[parent] @ offsets[joint])
        turns.append(turns[parent] @ local[:, joint])
    return torch.stack(places, 1)
