"""The sides of pybvh, pybvh-ml and upc-pymotion in compare.py."""

from pathlib import Path

import numpy as np
import pybvh
import pybvh_ml as ml
from pymotion.rotations import ortho6d, quat

from timing import Outcome, once, repeatedly, serve


def write(file: Path, folder: Path) -> Outcome:
    bvh, path = pybvh.read_bvh_file(file), folder / "written.bvh"

    def run() -> None:
        path.unlink(missing_ok=True)
        pybvh.write_bvh_file(bvh, path)

    return repeatedly(run), []


def six_d(file: Path, _: Path) -> Outcome:
    bvh = pybvh.read_bvh_file(file)
    return repeatedly(bvh.to_6d), [bvh.to_6d()[1]]


def six_d_by_pymotion(file: Path, _: Path) -> Outcome:
    bvh = pybvh.read_bvh_file(file)
    angles = np.array(bvh.joint_angles)
    orders = np.tile([list(order.lower()) for order in bvh.euler_orders], (len(angles), 1, 1))
    measured = repeatedly(lambda: ortho6d.from_quat(quat.from_euler(angles, orders)))
    return measured, [ortho6d.from_quat(quat.from_euler(angles, orders)).swapaxes(-1, -2)]


def pipeline(file: Path, positions: bool) -> Outcome:
    bvh = pybvh.read_bvh_file(file)
    clip = ml.MotionArrays.from_bvh(bvh, "6d", include_positions=positions)
    info, rng = ml.get_skeleton_info(bvh), np.random.default_rng(0)
    steps = ml.AugmentationPipeline.standard(info)
    measured = repeatedly(lambda: steps(clip, rng=rng))
    fixed = ml.AugmentationPipeline.standard(
        info,
        rotate_angle_range=(0.7, 0.7),
        mirror_prob=1.0,
        noise_sigma=None,
        speed_factor_range=(1.1, 1.1),
    )(clip, rng=rng)
    streams = ["root_pos", "joint_rot", *(["joint_pos"] if positions else [])]
    return measured, [getattr(fixed, stream) for stream in streams]


def prepare(source: Path, folder: Path, parallel: bool) -> Outcome:
    output = folder / "dataset.npz"
    measured, _ = once(lambda: ml.preprocess_directory(source, output, parallel=parallel))
    clips = ml.load_preprocessed(output)["clips"]
    return measured, [clips[at][stream] for at in (0, -1) for stream in ("root_pos", "joint_rot")]


if __name__ == "__main__":
    serve(
        {
            "write": write,
            "six_d": six_d,
            "six_d_by_pymotion": six_d_by_pymotion,
            "pipeline": lambda file, _: pipeline(file, positions=False),
            "pipeline_with_positions": lambda file, _: pipeline(file, positions=True),
            "prepare": lambda source, folder: prepare(source, folder, parallel=False),
            "prepare_in_parallel": lambda source, folder: prepare(source, folder, parallel=True),
        }
    )
