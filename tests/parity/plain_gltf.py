"""World positions from glTF, written from the specification with NumPy alone."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
DEFAULTS = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def interpolate(times: Floats, output: Floats, kind: str, is_rotation: bool, t: float) -> Any:
    values = output[1::3] if kind == "CUBICSPLINE" else output
    if t <= times[0] or t >= times[-1]:
        return values[0 if t <= times[0] else -1]
    k = int(np.searchsorted(times, t, side="right")) - 1
    span = times[k + 1] - times[k]
    u, a, b = (t - times[k]) / span, values[k], values[k + 1]
    if kind == "STEP":
        return a
    if kind == "CUBICSPLINE":
        leaving, arriving = output[3 * k + 2], output[3 * k + 3]
        return (
            (2 * u**3 - 3 * u**2 + 1) * a
            + span * (u**3 - 2 * u**2 + u) * leaving
            + (3 * u**2 - 2 * u**3) * b
            + span * (u**3 - u**2) * arriving
        )
    if not is_rotation:
        return (1 - u) * a + u * b
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    angle, sign = np.arccos(min(abs(a @ b), 1.0)), np.copysign(1.0, a @ b)
    if angle < 1e-7:
        return a
    return (np.sin(angle * (1 - u)) * a + sign * np.sin(angle * u) * b) / np.sin(angle)


def local_matrix(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], dtype=float).reshape(4, 4).T
    translation, rotation, scale = (
        np.array(node.get(key, default), dtype=float) for key, default in DEFAULTS.items()
    )
    x, y, z, w = rotation / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


class File:
    def __init__(self, path: Path) -> None:
        self.folder, text, self.chunk = path.parent, path.read_bytes(), b""
        if text[:4] == b"glTF":
            end = 20 + struct.unpack_from("<I", text, 12)[0]
            text, self.chunk = text[20:end], text[end + 8 :]
        self.json: dict[str, Any] = json.loads(text)

    def buffer(self, index: int) -> bytes:
        uri = self.json["buffers"][index].get("uri")
        if uri is None:
            return self.chunk
        if uri.startswith("data:"):
            return base64.b64decode(uri.split(",")[1])
        return (self.folder / unquote(uri)).read_bytes()

    def accessor(self, index: int) -> Floats:
        """A dense one."""
        accessor = self.json["accessors"][index]
        assert "sparse" not in accessor
        view = self.json["bufferViews"][accessor["bufferView"]]
        dtype, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        values: Floats = np.ndarray(
            (accessor["count"], width),
            dtype,
            self.buffer(view["buffer"]),
            view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
            (view.get("byteStride", width * dtype.itemsize), dtype.itemsize),
        ).astype(float)
        if accessor.get("normalized"):
            return np.maximum(values / np.iinfo(dtype.str).max, -1.0)
        return values

    def joints(self) -> list[int]:
        """The first skin's, or else every node."""
        if "skins" in self.json:
            return list(self.json["skins"][0]["joints"])
        return list(range(len(self.json["nodes"])))

    def duration(self, animation: int) -> float:
        samplers = self.json["animations"][animation]["samplers"]
        return max(float(self.accessor(sampler["input"])[-1, 0]) for sampler in samplers)

    def world_matrices(self, animation: int | None, times: Floats) -> Floats:
        """(F, J, 4, 4). With no animation, the nodes as they are written."""
        curves = []
        if animation is not None:
            clip = self.json["animations"][animation]
            for channel in clip["channels"]:
                sampler = clip["samplers"][channel["sampler"]]
                keys = self.accessor(sampler["input"])[:, 0], self.accessor(sampler["output"])
                curves.append((channel["target"], *keys, sampler.get("interpolation", "LINEAR")))
        parents = {
            child: parent
            for parent, node in enumerate(self.json["nodes"])
            for child in node.get("children", [])
        }
        frames = []
        for t in times:
            nodes = [dict(node) for node in self.json["nodes"]]
            for target, key_times, output, kind in curves:
                value = interpolate(key_times, output, kind, target["path"] == "rotation", t)
                nodes[target["node"]][target["path"]] = value
            local, frame = [local_matrix(node) for node in nodes], []
            for joint in self.joints():
                matrix, above = local[joint], parents.get(joint)
                while above is not None:
                    matrix, above = local[above] @ matrix, parents.get(above)
                frame.append(matrix)
            frames.append(frame)
        return np.array(frames)

    def positions(self, animation: int, times: Floats) -> Floats:
        """(F, J, 3)."""
        return self.world_matrices(animation, times)[..., :3, 3]
