"""HumanML3D, AMASS and pyskl against plain NumPy, on motion from our own samples."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import plain_humanml3d as plain
from ours import GAPS, osteon, pack
from plain_humanml3d import Floats

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
PARENTS = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19]
HUMANML3D = ["--features", "humanml3d", "--structure", "smpl-22", "--fps", 20, "--dtype", "f64"]


def walk(name: str, joints: str) -> Floats:
    """A sample's joints in metres. `a+b` is the middle of two."""
    flags = ["--streams", "joint_pos", "--layout", "tvc", "--dtype", "f64"]
    positions, description = pack(SAMPLES / name, *flags)
    at = dict(zip(description["names"], positions.swapaxes(0, 1) / 100, strict=True))
    return np.stack([np.mean([at[n] for n in j.split("+")], 0) for j in joints.split()], 1)


def smpl_walk(name: str) -> Floats:
    return walk(
        name,
        "Hips LeftUpLeg RightUpLeg Spine LeftLeg RightLeg Spine+Chest LeftFoot RightFoot Chest "
        "LeftToe RightToe Neck LeftShoulder RightShoulder Head LeftArm RightArm LeftForeArm "
        "RightForeArm LeftHand RightHand",
    )


def spun(joints: Floats, angles: Floats) -> Floats:
    turns = Rotation.from_rotvec(np.outer(angles, [0, 1, 0])).as_matrix()
    return np.asarray(np.einsum("tab,tjb->tja", turns, joints))


def round_trip(joints: Floats, folder: Path) -> tuple[Floats, Floats]:
    np.save(folder / "joints.npy", joints)
    rows, _ = pack(folder / "joints.npy", *HUMANML3D)
    np.save(folder / "rows.npy", rows)
    osteon("unpack", folder / "rows.npy", "--features", "humanml3d", "-o", folder / "back.npy")
    return rows.astype(np.float64), np.load(folder / "back.npy")


@pytest.mark.parametrize("name", ["straight/adult.bvh", "turning/child.bvh"])
def test_humanml3d_both_ways(name: str, tmp_path: Path) -> None:
    joints = spun(smpl_walk(name), np.full(120, 2.0)) + [1, 0.3, -2]
    rows, back = round_trip(joints, tmp_path)
    GAPS.check("HumanML3D features", rows, plain.features(joints))
    GAPS.check("HumanML3D joints, in f32", back, plain.joints(rows), 1e-6)


def test_humanml3d_has_no_sign_flip_at_a_half_turn(tmp_path: Path) -> None:
    joints = spun(smpl_walk("straight/adult.bvh"), np.linspace(0, 7, 120))
    rows, back = round_trip(joints, tmp_path)
    published = plain.features(joints)
    (flipped,) = np.flatnonzero(np.abs(rows - published).max(1) > 1e-9)
    assert rows[flipped, 0] == pytest.approx(-published[flipped, 0])
    GAPS.check("HumanML3D joints, in f32", back, plain.standardized(joints)[:-1], 1e-6)


def test_humanml3d_windows_are_rows_of_the_whole_clip(tmp_path: Path) -> None:
    joints = smpl_walk("turning/adult.bvh")
    (tmp_path / "in").mkdir()
    np.save(tmp_path / "in" / "a.npy", joints)
    osteon("batches", tmp_path / "in", "-o", tmp_path / "out.npz", "--no-shuffle", *HUMANML3D)
    epoch, rows = np.load(tmp_path / "out.npz"), plain.features(joints)
    GAPS.check("HumanML3D features", epoch["data"], np.stack([rows[:64], rows[55:]]))


@pytest.mark.parametrize(
    ("count", "rate"), [(24, "fps"), (52, "mocap_framerate"), (55, "mocap_frame_rate")]
)
def test_amass_against_plain_fk(count: int, rate: str, tmp_path: Path) -> None:
    rng = np.random.default_rng(count)
    parents = PARENTS + {24: [20, 21], 52: [], 55: [15, 15, 15]}[count]
    for wrist in [20] * 5 + [21] * 5 if count > 24 else []:
        parents += [wrist, len(parents), len(parents) + 1]
    model: dict[str, Any] = {
        "J_regressor": rng.dirichlet(np.full(40, 0.05), count),
        "v_template": rng.normal(0, 0.4, (40, 3)),
        "shapedirs": rng.normal(0, 0.01, (40, 3, 16)),
    }
    clip: dict[str, Any] = {
        "poses": rng.normal(0, 0.5, (6, count * 3)),
        "trans": rng.normal(size=(6, 3)),
        "betas": rng.normal(size=16),
        "gender": np.array(b"female"),
        "markers": np.array([{"pickled": 1}]),
        rate: np.float32(120),
    }
    np.savez(tmp_path / "clip.npz", **clip)
    np.savez_compressed(tmp_path / "model.npz", **model)
    rest = model["J_regressor"] @ (model["v_template"] + model["shapedirs"] @ clip["betas"])
    np.save(tmp_path / "rest.npy", rest[:22])

    local = [Rotation.from_rotvec(turn) for turn in clip["poses"].reshape(6, -1, 3).swapaxes(0, 1)]
    turns, joints = [local[0]], [clip["trans"] + rest[0]]
    for j, parent in list(enumerate(parents))[1:]:
        joints.append(joints[parent] + turns[parent].apply(rest[j] - rest[parent]))
        turns.append(turns[parent] * local[j])
    for body, kept in [("model.npz", count), ("rest.npy", 22)]:
        flags = ["--body", tmp_path / body, "--streams", "joint_pos", "--layout", "tvc"]
        found, _ = pack(tmp_path / "clip.npz", *flags, "--dtype", "f64")
        GAPS.check("AMASS joints", found, np.stack(joints[:kept], 1))

    osteon("convert", tmp_path / "clip.npz", "-o", tmp_path / "copy.npz")
    copy = np.load(tmp_path / "copy.npz")
    for key in ("poses", "trans", "betas"):
        GAPS.check("AMASS written", copy[key], clip[key])
    assert copy["gender"] == "female"


def test_pyskl_modalities(tmp_path: Path) -> None:
    half = "{0}Arm {0}ForeArm {0}Hand {0}Hand+Hips"
    legs = "{0}UpLeg {0}Leg {0}Foot {0}Toe"
    tips = "{0}Hand+Spine {0}Hand+Head"
    sided = [part.format(side) for part in (half, legs, tips) for side in ("Left", "Right")]
    names = " ".join(["Hips Spine Neck Head", *sided[:4], "Chest", *sided[4:]])
    people = np.stack([walk(f"turning/{who}.bvh", names) for who in ("adult", "child")])
    people = spun(people.reshape(-1, 25, 3), np.full(240, 1.0)).reshape(people.shape) + [0, -1, 3]
    lines = ["120"]
    for frame in people.swapaxes(0, 1):
        lines.append("2")
        for number, body in enumerate(frame):
            lines += [f"{number} 0 1 1 1 1 0 0 0 2", "25"]
            lines += [f"{x} {y} {z} 0 0 0 0 0 0 0 0 2" for x, y, z in body]
    (tmp_path / "a.skeleton").write_text("\n".join(lines) + "\n")

    j = people - people[0, 0, 1]
    j = plain.turned(plain.arc(j[0, 0, 1] - j[0, 0, 0], plain.Z), j)
    j = plain.turned(plain.arc(j[0, 0, 8] - j[0, 0, 4], plain.X), j)
    trunk_and_arms = [1, 20, 20, 2, 20, 4, 5, 6, 20, 8, 9, 10]
    parents = [*trunk_and_arms, 0, 12, 13, 14, 0, 16, 17, 18, 20, 22, 7, 24, 11]
    b = j - j[:, :, parents]
    jm, bm = (np.diff(x, axis=1, append=x[:, -1:]) for x in (j, b))
    for name, expected in {"j": j, "b": b, "jm": jm, "bm": bm}.items():
        flags = ["--features", f"pyskl-{name}", "--layout", "tvc", "--dtype", "f64"]
        GAPS.check("pyskl modalities", pack(tmp_path / "a.skeleton", *flags)[0], expected)
