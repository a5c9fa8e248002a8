"""World positions of a well-formed BVH file, by SciPy alone."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation


@dataclass
class Block:
    parent: int
    offset: list[float] = field(default_factory=list)
    channels: list[str] = field(default_factory=list)


def read(file: Path) -> tuple[list[Block], NDArray[np.float64]]:
    hierarchy, motion = file.read_text().split("MOTION")
    blocks: list[Block] = []
    stack = [-1]
    for words in filter(None, map(str.split, hierarchy.splitlines())):
        if words[0] == "{":
            blocks.append(Block(stack[-1]))
            stack.append(len(blocks) - 1)
        elif words[0] == "}":
            stack.pop()
        elif words[0] == "OFFSET":
            blocks[-1].offset = [float(word) for word in words[1:]]
        elif words[0] == "CHANNELS":
            blocks[-1].channels = words[2:]
    values = np.array(motion.split("Time:")[1].split()[1:], dtype=np.float64)
    return blocks, values.reshape(-1, sum(len(block.channels) for block in blocks))


def node_positions(file: Path, additive: bool = False) -> NDArray[np.float64]:
    """(F, N, 3). Position channels replace OFFSET, or below the root add to it if `additive`."""
    blocks, values = read(file)
    columns = iter(values.T)
    positions: list[NDArray[np.float64]] = []
    rotations: list[Rotation] = []
    for block in blocks:
        shift = np.tile(block.offset, (len(values), 1))
        turn = Rotation.identity(len(values))
        for channel in block.channels:
            axis, column = "XYZ".index(channel[0]), next(columns)
            if channel.endswith("rotation"):
                turn = turn * Rotation.from_rotvec(np.outer(column, np.eye(3)[axis]), degrees=True)
            else:
                shift[:, axis] = column + (block.offset[axis] if additive and positions else 0.0)
        if block.parent >= 0:
            shift = positions[block.parent] + rotations[block.parent].apply(shift)
            turn = rotations[block.parent] * turn
        positions.append(shift)
        rotations.append(turn)
    return np.stack(positions, axis=1)
