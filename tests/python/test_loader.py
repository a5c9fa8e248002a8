"""Datasets, batches and pipelines."""

import multiprocessing
import pickle

import numpy as np
import pytest

import osteon


def whole(loader, epoch=0):
    batches = list(loader.epoch(epoch))
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}


def assert_same(ours, theirs, keys=("data", "mask", "labels", "names", "starts", "mirrored")):
    for key in keys:
        assert ours[key].tolist() == theirs[key].tolist(), key
    assert ours["data"].tobytes() == theirs["data"].tobytes()


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"augment": True, "normalize": True, "seed": 7}, "--augment --normalize --seed 7"),
        (
            {"streams": ["joint_pos", "joint_vel"], "layout": "ctv", "dtype": "f64", "fps": 20},
            "--streams joint_pos,joint_vel --layout ctv --dtype f64 --fps 20",
        ),
        (
            {"length": 200, "shuffle": False, "rank": 1, "world_size": 3},
            "--length 200 --no-shuffle --rank 1 --world-size 3",
        ),
    ],
)
def test_batches_are_the_commands_to_the_bit(samples, command, tmp_path, options, flags):
    command("batches", samples, "-o", tmp_path / "epoch.npz", "--epoch", 3, *flags.split())
    loader = osteon.Loader(samples, batch_size=3, **options)
    for each in (loader, pickle.loads(pickle.dumps(loader))):
        assert_same(whole(each, 3), np.load(tmp_path / "epoch.npz"))


@pytest.mark.parametrize("part", [0, 1])
def test_parts_are_the_commands(many, command, tmp_path, part):
    data = osteon.prepare(many, tmp_path / "dataset")
    parts = osteon.Dataset(data.path).split(0.8, seed=2)
    assert [len(each) for each in parts] == [32, 8]
    assert sorted(parts[0].names + parts[1].names) == sorted(data.names)
    flags = f"--augment --normalize --split 0.8 --split-seed 2 --part {['train', 'val'][part]}"
    command("batches", data.path, "-o", tmp_path / "epoch.npz", *flags.split())
    loader, theirs = (
        osteon.Loader(parts[part], augment=True, normalize=True),
        np.load(tmp_path / "epoch.npz"),
    )
    assert_same(whole(pickle.loads(pickle.dumps(loader))), theirs)
    np.testing.assert_array_equal(loader.mean, theirs["mean"])
    assert set(theirs["names"]) == set(parts[part].names)


def test_a_dataset_gives_its_clips_back(samples, tmp_path):
    data = osteon.prepare(samples, tmp_path / "dataset", dtype="f64")
    assert (data.classes, data.labels.tolist()) == (["straight", "turning"], [0, 0, 1, 1])
    data.save(tmp_path / "for_pybvh_ml.npz")
    assert osteon.Dataset(tmp_path / "for_pybvh_ml.npz").frames.tolist() == data.frames.tolist()
    for name, clip in zip(data.names, data, strict=True):
        file = (samples / name).with_suffix(".bvh")
        np.testing.assert_allclose(clip.positions(), osteon.load(file).positions(), atol=1e-9)
    with pytest.raises(TypeError, match="fps"):
        osteon.Loader(data, fps=10)


def test_decoding_undoes_normalising_and_padding(samples, walk):
    loader = osteon.Loader(samples, length=150, normalize=True, shuffle=False)
    batch = next(loader.epoch(0))
    assert batch.data.shape[1:] == loader.shape and "straight/adult" in batch.names[0]
    decoded = loader.decode(batch.data[0])
    np.testing.assert_allclose(decoded.positions(), osteon.load(walk).positions(), atol=1e-2)


def lift(streams, rng):
    streams["root_pos"][:, 1] += rng.uniform(10, 20)


def test_a_function_is_a_step(samples):
    options = {"streams": ["root_pos", "joint_pos"], "shuffle": False, "dtype": "f64"}
    plain = whole(osteon.Loader(samples, **options))["data"]
    loader = osteon.Loader(samples, pipeline=osteon.Pipeline([lift]), **options)
    moved = (whole(loader)["data"] - plain).reshape(len(plain), -1, 3)
    heights = moved[:, 0, 1]
    assert ((heights >= 10) & (heights <= 20)).all() and len(set(heights)) == len(heights)
    # Every joint follows the root.
    expected = np.broadcast_to(heights[:, None, None] * [0, 1, 0], moved.shape)
    np.testing.assert_allclose(moved, expected, atol=1e-9)
    assert_same(whole(pickle.loads(pickle.dumps(loader))), whole(loader))
    assert not np.array_equal(whole(loader, 1)["data"], whole(loader)["data"])


def test_stored_positions_follow_a_function_too(samples, tmp_path):
    def bend(streams, rng):
        streams["joint_rot"][:, 1] = [1, 1, 0, 0]

    options = {"streams": ["joint_pos"], "pipeline": osteon.Pipeline([lift, bend])}
    stored = osteon.prepare(samples, tmp_path / "dataset", positions="joint")
    ours, by_fk = (whole(osteon.Loader(it, **options))["data"] for it in (stored, samples))
    np.testing.assert_allclose(ours, by_fk, atol=1e-3)


def test_a_functions_error_reaches_the_caller(samples, walk):
    def divide(streams, rng):
        return 1 / 0

    with pytest.raises(ZeroDivisionError):
        whole(osteon.Loader(samples, pipeline=osteon.Pipeline([divide])))
    with pytest.raises(ValueError, match="shape"):
        osteon.load(walk).augment(osteon.Pipeline([lambda it, _: {"root_pos": it["root_pos"][1:]}]))


def test_every_built_in_step_runs(walk):
    steps, clip = osteon.steps, osteon.load(walk)
    for step in (
        *(steps.rotate((0.5, 1)), steps.mirror(), steps.scale(2), steps.speed(1.5)),
        *(steps.smooth_noise(0.1, seconds=0.5), steps.rotation_noise({"uniform": [0.1, 0.2]})),
        *(steps.root_noise(1), steps.dropout(0.5)),
    ):
        changed = clip.augment(osteon.Pipeline([step])).positions()
        assert not np.allclose(changed[:60], clip.positions()[:60]), step
    points = osteon.Clip.from_positions(clip.positions(), clip.joints, fps=30)
    noise = points.augment(osteon.Pipeline([steps.jitter(2)])).positions() - clip.positions()
    assert noise.std() == pytest.approx(2, rel=0.05)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
def test_a_fork_can_use_a_loader_that_is_in_use(many):
    loader, context = (
        osteon.Loader(many, augment=True, batch_size=4),
        multiprocessing.get_context("fork"),
    )
    expected, under_way, queue = whole(loader), loader.epoch(1), context.Queue()
    next(under_way)
    child = context.Process(target=lambda: queue.put(whole(loader)), daemon=True)
    child.start()
    assert_same(queue.get(timeout=60), expected)
