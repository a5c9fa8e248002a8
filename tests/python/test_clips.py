"""One clip, beside the command."""

import io
import json
import warnings

import numpy as np
import pandas as pd
import pytest

import osteon


def test_a_clip_has_the_files_numbers(walk):
    clip, lines = osteon.load(walk), walk.read_text().split("Frame Time:")[1].splitlines()
    rows = np.loadtxt(lines[1:])
    assert (len(clip), clip.fps, clip.parents[:2], clip.path) == (120, 30, [-1, 0], walk)
    assert clip.positions().dtype == np.float64
    np.testing.assert_allclose(clip.positions()[:, 0], rows[:, :3])
    np.testing.assert_allclose(np.degrees(clip.rotations("euler")).reshape(120, -1), rows[:, 3:])
    assert clip.positions(end_sites=True).shape[1] > len(clip.joints) == 21


def test_writing_to_a_result_leaves_the_clip_alone(walk):
    clip = osteon.load(walk)
    for get in (clip.positions, lambda: clip.rotations("euler"), lambda: clip.arrays()["root_pos"]):
        before = get().copy()
        get()[:] = 0
        np.testing.assert_array_equal(get(), before)


def test_arrays_make_the_clip_again(walk, tmp_path):
    clip = osteon.load(walk)
    rotations, root = clip.rotations("6d"), clip.arrays()["root_pos"]
    tree = (clip.parents, clip.offsets)
    placed = osteon.forward_kinematics(rotations, *tree, root, "6d")
    np.testing.assert_allclose(placed, clip.positions(), atol=1e-10)
    made = osteon.Clip.from_rotations(rotations, root, *tree, fps=30, rep="6d", joints=clip.joints)
    made.save(tmp_path / "made.bvh")
    np.testing.assert_allclose(osteon.load(tmp_path / "made.bvh").positions(), placed, atol=1e-4)
    np.testing.assert_array_equal(clip[10:-10].positions(), clip.positions()[10:-10])
    assert (len(clip.resample(15)), clip.resample(15).fps) == (60, 15)


@pytest.mark.parametrize("extension", ["bvh", "glb", "csv", "trc"])
def test_saving_gives_the_commands_bytes(walk, command, tmp_path, extension):
    ours, theirs = (tmp_path / side / f"walk.{extension}" for side in "ab")
    for path in (ours, theirs):
        path.parent.mkdir()
    up = "+y" if extension == "glb" else "+z"
    osteon.load(str(walk), fps=20).save(ours, target_up=up)
    command("convert", walk, "-o", theirs, "--fps", 20, "--target-up", up)
    assert ours.read_bytes() == theirs.read_bytes()


def test_packing_and_unpacking(walk, command, tmp_path):
    clip, streams = osteon.load(walk), ["root_vel", "joint_rot", "foot_contacts"]
    command("pack", walk, "-o", tmp_path / "it.npy", "--streams", ",".join(streams), "--rep=quat")
    np.testing.assert_array_equal(
        clip.pack(streams=streams, rep="quat"), np.load(tmp_path / "it.npy")
    )
    back = osteon.unpack(clip.pack(dtype=np.float64, layout="ctv"), walk, layout="ctv")
    np.testing.assert_allclose(back.positions(), clip.positions(), atol=1e-9)


def test_augmenting_is_the_commands(walk, command, tmp_path):
    ours, theirs = tmp_path / "ours.bvh", tmp_path / "theirs.bvh"
    osteon.load(walk).augment(rotate=-30, mirror=True, noise=2, seed=5).save(ours)
    command("augment", walk, "-o", theirs, "--rotate=-30", "--mirror", "--noise=2", "--seed=5")
    assert ours.read_bytes() == theirs.read_bytes()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("angles", {}),
        ("angles", {"degrees": True, "summary": True}),
        ("angles", {"velocity": True}),
        ("segments", {}),
        ("speeds", {"degrees": True}),
        ("gait", {}),
        ("gait", {"events": True}),
    ],
)
def test_measurements_are_the_commands_columns(walk, command, tmp_path, name, options):
    command(name, walk, "-o", tmp_path / "it.csv", *(f"--{flag}" for flag in options))
    ours = pd.DataFrame(getattr(osteon.load(walk), name)(**options))
    # Through text, so that empty cells are read alike.
    ours = pd.read_csv(io.StringIO(ours.to_csv(index=False)))
    assert len(ours) > 0
    pd.testing.assert_frame_equal(ours, pd.read_csv(tmp_path / "it.csv"), check_dtype=False)


def test_points_are_checked_cleaned_and_fitted(walk):
    rig = osteon.load(walk)
    truth = rig.positions()
    tracked = truth.copy()
    tracked[50:53, 4] = np.nan
    points = osteon.Clip.from_positions(tracked, rig.joints, fps=30)
    findings = pd.DataFrame(points.check())
    assert list(findings[findings.kind == "gap"].name) == [rig.joints[4]]
    cleaned = points.clean(fill=5).positions()
    np.testing.assert_allclose(cleaned[51, 4], (truth[49, 4] + truth[53, 4]) / 2)
    fitted = osteon.Clip.from_positions(truth, rig.joints, fps=30).fit(walk, smooth=False)
    np.testing.assert_allclose(fitted.positions(), truth, atol=0.05)
    assert json.dumps(fitted.residuals).count(rig.joints[4])


def test_retargeting_takes_the_other_bones(walk):
    child = osteon.load(walk.with_name("child.bvh"))
    moved = osteon.load(walk).retarget(child, foot_ik=False)
    np.testing.assert_allclose(moved.offsets[1:], child.offsets[1:])
    assert len(moved) == 120


def test_a_tensor_is_viewed_as_the_command_views_it(walk, command, tmp_path):
    clip, file = osteon.load(walk), tmp_path / "walk.npy"
    np.save(file, clip.pack(rep="quat"))
    command("view", file, "--like", walk, "--rep", "quat", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert osteon.view(file, like=walk, rep="quat").html() == page
    batch = np.stack([0 * np.load(file), np.load(file)])
    assert osteon.view(batch, like=clip, rep="quat", sample=1, title="walk.npy").html() == page
    with pytest.raises(ValueError, match="for tensors"):
        osteon.view(clip, like=clip)


def test_a_notebook_shows_the_commands_page(walk, command, tmp_path):
    command("view", walk, "-o", tmp_path / "page.html", "--title", '<b>"x"')
    picture = osteon.view(walk, title='<b>"x"')
    assert picture.html() == (tmp_path / "page.html").read_text(encoding="utf-8")
    inline = osteon.load(walk)._repr_html_()
    assert inline.startswith("<iframe") and inline.count("<") == 2
    picture.save(tmp_path / "strip.svg")
    assert "<svg" in (tmp_path / "strip.svg").read_text(encoding="utf-8")


def test_errors_are_pythons_own(walk, tmp_path):
    (tmp_path / "bad.bvh").write_text("HIERARCHY\nROOT a\n{")
    clip = osteon.load(walk)
    for call, kind, cause in [
        (lambda: osteon.load(tmp_path / "none.bvh"), FileNotFoundError, "none.bvh"),
        (lambda: osteon.Dataset(tmp_path / "none"), FileNotFoundError, "none"),
        (lambda: clip.save(tmp_path / "none/it.bvh"), FileNotFoundError, "it.bvh"),
        (lambda: osteon.load(tmp_path / "bad.bvh"), ValueError, "bad.bvh"),
        (lambda: osteon.load(walk, fps=-1), ValueError, "fps.*positive"),
        (lambda: osteon.load(walk, min_confidense=1), TypeError, "min_confidence"),
        (lambda: clip.save(tmp_path / "it.doc"), ValueError, r"\.bvh"),
        (lambda: clip.save(walk), ValueError, "input"),
        (lambda: clip.rotations("7d"), ValueError, "6d"),
        (lambda: osteon.unpack(np.ones((5, 7)), clip), ValueError, "129"),
        (lambda: osteon.Clip.from_positions(np.ones(4)), ValueError, "shape"),
    ]:
        with pytest.raises(kind, match=cause):
            call()


def test_a_warning_has_its_kind_and_the_callers_line(walk, tmp_path):
    clip = osteon.load(walk)
    with pytest.warns(osteon.MotionWarning) as caught:
        clip.save(tmp_path / "walk.glb")
    assert [(it.message.kind, it.filename) for it in caught] == [("unit_assumed", __file__)]
    with warnings.catch_warnings(), pytest.raises(osteon.MotionWarning):
        warnings.simplefilter("error")
        clip.save(tmp_path / "walk.glb")
