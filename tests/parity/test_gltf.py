"""glTF, against a plain evaluation of the specification and the Khronos validator."""

import json
import os
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import plain_fk
from ours import CMU, GAPS, RIGS, info, osteon
from plain_gltf import File

VALIDATOR = "2.0.0-dev.3.10"
PROBE = Path(os.environ["OSTEON_PROBE"]).with_stem("gltf_probe")
FOLDER = Path(os.environ["OSTEON_DATA"]) / "gltf"
GLTF = [
    FOLDER / name
    for name in ["Fox.glb", "InterpolationTest.gltf", "RiggedSimple.gltf", "SimpleSkin.gltf"]
]
# Few of its frames fall on keys.
ODD_FPS = 37.3


def each(files):
    return pytest.mark.parametrize("file", files, ids=lambda file: file.stem)


def probe(ask, **fields):
    request = json.dumps({"ask": ask, **fields}, default=str).encode()
    done = subprocess.run([PROBE], input=request, check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def written(file, folder, y_up=False, scale=1):
    probe("write", file=file, out=folder / "out.glb", y_up=y_up, scale=scale)
    return folder / "out.glb"


@pytest.fixture(scope="session")
def faults():
    """The codes of the validator's errors and warnings for a file."""
    npm, node = shutil.which("npm"), shutil.which("node")
    assert npm and node, "the glTF validator needs Node.js and npm"
    prefix = PROBE.parents[2] / f"gltf-validator-{VALIDATOR}"
    if not (prefix / "node_modules/gltf-validator/package.json").exists():
        prefix.mkdir(exist_ok=True)
        flags = ["--no-save", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", prefix]
        subprocess.run([npm, "install", *flags, f"gltf-validator@{VALIDATOR}"], check=True)

    def validate(file):
        command = [node, Path(__file__).with_name("validate_gltf.cjs"), file]
        env = {**os.environ, "NODE_PATH": str(prefix / "node_modules")}
        messages = json.loads(subprocess.check_output(command, env=env))
        return [message["code"] for message in messages if message["severity"] <= 1]

    return validate


def check_sampling(label, file, reference):
    """Our reading of `file` against the plain evaluation of `reference`."""
    plain, clips = File(reference), probe("sample", file=file, fps=ODD_FPS)
    assert len(clips) == len(plain.json["animations"])
    for index, clip in enumerate(clips):
        times = np.arange(int(plain.duration(index) * ODD_FPS) + 1) / ODD_FPS
        expected = plain.positions(index, times)
        size = np.abs(expected).max()
        GAPS.check(label, np.divide(clip["positions"], size), expected / size, 1e-6)

        take = np.reshape(clip["take_positions"], (len(times), -1, 3))
        joints = [clip["take_names"].index(name) for name in clip["names"]]
        GAPS.check(f"{label}, as a take", take[:, joints] / size, expected / size, 1e-6)


def with_markers(file, folder):
    """A copy with three more joints under each, so that turns and scales show as positions."""
    plain = File(file)
    nodes, joints = plain.json["nodes"], plain.joints()
    for joint in list(joints):
        for offset in np.eye(3).tolist():
            nodes[joint].setdefault("children", []).append(len(nodes))
            joints.append(len(nodes))
            nodes.append({"translation": offset})
    plain.json["skins"] = [{"joints": joints}]
    for index, buffer in enumerate(plain.json["buffers"]):
        (folder / f"{index}.bin").write_bytes(plain.buffer(index))
        buffer["uri"] = f"{index}.bin"
    (folder / "marked.gltf").write_text(json.dumps(plain.json))
    return folder / "marked.gltf"


@each(GLTF)
def test_sampled_positions_follow_the_specification(file, tmp_path):
    for source in file, with_markers(file, tmp_path):
        check_sampling("glTF positions over their extent", source, source)


@each(GLTF)
def test_rewritten_files_are_valid_and_move_alike(file, tmp_path, faults):
    marked = with_markers(file, tmp_path)
    out = written(marked, tmp_path)
    assert faults(out) == []
    check_sampling("rewritten glTF", out, marked)
    check_sampling("rewritten glTF", out, out)


@each(CMU + RIGS)
def test_bvh_as_glb_is_valid_and_has_its_positions(file, tmp_path, faults):
    out, found = written(file, tmp_path), info(file)
    assert faults(out) == []

    is_joint = [bool(block.channels) for block in plain_fk.read(file)[0]]
    expected = plain_fk.node_positions(file, additive=file.stem == "makehuman_tpose")[:, is_joint]
    frames = np.linspace(0, len(expected) - 1, 8).astype(int)
    # A reader of glTF knows a frame only by its time in f32.
    ours = File(out).positions(0, (frames / found["fps"]).astype(np.float32).astype(float))
    size = found["body_size"]
    GAPS.check("BVH as GLB over body size", ours / size, expected[frames] / size, 1e-4)


def test_a_turned_and_scaled_file_is_valid_and_binds_at_rest(tmp_path, faults):
    file = next(file for file in RIGS if file.stem == "z_up")
    x, y, z = File(written(file, tmp_path)).positions(0, np.zeros(1))[0].T
    out = written(file, tmp_path, y_up=True, scale=0.01)
    assert faults(out) == []

    plain = File(out)
    found = plain.positions(0, np.zeros(1))[0]
    GAPS.check("GLB turned to +y", found, np.c_[x, z, -y] * 0.01, 1e-6)
    binds = plain.accessor(plain.json["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4)
    at_rest = plain.world_matrices(None, np.zeros(1))[0] @ binds.transpose(0, 2, 1)
    GAPS.check("inverse bind matrices", at_rest, np.broadcast_to(np.eye(4), at_rest.shape), 1e-5)


def test_awkward_clips_are_valid_and_the_validator_can_fail(tmp_path, faults):
    out = tmp_path / "out.glb"
    probe("write_awkward", out=out)
    assert faults(out) == []
    assert [File(out).duration(index) for index in range(3)] == [1, 3, 2]

    out.write_bytes(out.read_bytes()[:-4] + struct.pack("<f", 5))
    assert faults(out) == ["ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION"]


def looks(file):
    """The meshes and materials, and the bytes of every vertex, index and image."""
    plain = File(file)

    def stored(holder):
        view = plain.json["bufferViews"][holder["bufferView"]]
        return bytes(
            plain.buffer(view["buffer"])[view.get("byteOffset", 0) :][: view["byteLength"]]
        )

    parts = [part for mesh in plain.json["meshes"] for part in mesh["primitives"]]
    used = [at for part in parts for at in [*part["attributes"].values(), part.get("indices", 0)]]
    used.sort()
    holders = [plain.json["accessors"][at] for at in used] + plain.json.get("images", [])
    return plain.json["meshes"], plain.json["materials"], [stored(holder) for holder in holders]


@pytest.mark.parametrize(
    "command",
    [
        ["convert"],
        ["convert", "--fps", 60],
        ["convert", "--scale", 0.01],
        ["augment", "--clip", "Run", "--mirror", "--speed", 0.5],
        ["fit", "--clip", "Walk", "--rig", GLTF[0]],
    ],
    ids=lambda command: " ".join(map(str, command[:2])),
)
def test_the_fox_keeps_its_looks_and_its_clips(command, tmp_path, faults):
    out = tmp_path / "out.glb"
    osteon(command[0], GLTF[0], "-o", out, *command[1:])
    assert faults(out) == []
    assert looks(out) == looks(GLTF[0])
    assert {clip["name"] for clip in File(out).json["animations"]} >= {"Survey", "Walk", "Run"}
