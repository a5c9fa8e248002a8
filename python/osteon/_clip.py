"""One recording."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from osteon import _core
from osteon._flags import StrPath, flags
from osteon._picture import Picture
from osteon._pipeline import Pipeline

Floats = NDArray[np.floating[Any]]
Columns = dict[str, NDArray[Any]]
Structure = StrPath | Mapping[str, Any]


class Clip:
    """A rig's motion, or tracked points. It never changes: methods give new clips or arrays.

    `osteon.load` reads one. In a notebook it shows as a figure that plays. Measurements are dicts
    of columns, which `pandas.DataFrame` takes as they are.
    """

    def __init__(self, core: _core.Clip, reading: Mapping[str, Any] | None = None) -> None:
        self._core = core
        self._reading = dict(reading or {})
        self.residuals: dict[str, Any] | None = None
        """After `fit`: how far each joint is from its points, as `osteon fit --json` prints it."""

    @classmethod
    def from_rotations(
        cls,
        rotations: ArrayLike,
        root_pos: ArrayLike,
        parents: Sequence[int],
        offsets: ArrayLike,
        *,
        fps: float,
        rep: str = "quat",
        order: str | Sequence[str] | None = None,
        joints: Sequence[str] | None = None,
    ) -> Clip:
        """Makes a rig of `rotations`, (F, J, C), and `root_pos`, (F, 3).

        The arguments are those of `forward_kinematics`. Name the `joints` if you can: left, right
        and up are told from the names.
        """
        tree = (parents, offsets, joints)
        return cls(_core.Clip.of_rotations((rotations, rep, order), tree, root_pos, fps))

    @classmethod
    def from_positions(
        cls,
        positions: ArrayLike,
        joints: Sequence[str] | None = None,
        *,
        structure: Structure | None = None,
        fps: float | None = None,
        **reading: Any,
    ) -> Clip:
        """Makes tracked points of `positions`, (F, J, 3), with NaN in gaps.

        They are named by `joints`, or by a `structure` such as "smpl-22", or else by their numbers.
        """
        if structure is None and joints is not None:
            structure = {"points": list(joints)}
        reading |= {"structure": structure, "fps": fps}
        with flags(reading) as words:
            clip = cls(_core.Clip.of_positions(positions, words), reading)
        len(clip)  # So that a wrong shape is refused here.
        return clip

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return self._core.facts()

    @property
    def joints(self) -> list[str]:
        """The names of the joints, or of the tracked points."""
        return list(self._facts["joints"])

    @property
    def parents(self) -> list[int]:
        """Each joint's parent, or -1 if it has none."""
        return list(self._facts["parents"])

    @property
    def offsets(self) -> Floats:
        """A rig's bones, (J, 3): each joint's place in its parent at rest."""
        if not self.is_rig:
            raise ValueError("it holds tracked points, which have no bones")
        return np.array(self.info()["offsets"])

    @property
    def fps(self) -> float | None:
        """Frames a second. Some files of tracked points do not say."""
        fps: float | None = self._facts["fps"]
        return fps

    @property
    def unit(self) -> str | None:
        """The unit of length, such as "mm", if the file states one."""
        unit: str | None = self._facts["unit"]
        return unit

    @property
    def is_rig(self) -> bool:
        """Whether it has a skeleton and rotations, and not only points."""
        return bool(self._facts["is_rig"])

    @property
    def clips(self) -> list[str]:
        """The animations in a file that has several. `load(path, clip=name)` reads another."""
        return list(self._facts["clips"])

    @property
    def path(self) -> Path | None:
        """The file that it came from."""
        return self._facts["path"] and Path(self._facts["path"])

    def __len__(self) -> int:
        return int(self._facts["frames"])

    def __getitem__(self, frames: slice) -> Clip:
        if not isinstance(frames, slice) or frames.step not in (None, 1):
            raise TypeError("take a run of frames, as in clip[10:50]; `resample` changes the rate")
        return Clip(self._core.slice(*frames.indices(len(self))[:2]))

    def __repr__(self) -> str:
        rate = f" at {self.fps:g} fps" if self.fps else ""
        kind = "joints" if self.is_rig else "points"
        return f"<osteon.Clip of {len(self.joints)} {kind}, {len(self)} frames{rate}>"

    def _repr_html_(self) -> str:
        return Picture([self._core], {})._repr_html_()

    def _reread(self, **reading: Any) -> Clip:
        if not reading:
            return self
        reading = self._reading | reading
        with flags(reading) as words:
            return Clip(self._core.reread(words), reading)

    def info(self) -> dict[str, Any]:
        """Its joints or points, frames, axes and gaps, as `osteon info --json` prints them."""
        facts: dict[str, Any] = json.loads(self._core.info())
        return facts

    def positions(self, *, end_sites: bool = False, individual: str | None = None) -> Floats:
        """World positions, (F, J, 3), or (F, J, 2) for 2D points. A gap is NaN.

        `end_sites` adds a rig's tips, such as the top of the head. Of several tracked individuals,
        name one.
        """
        clip = self if individual is None else self._reread(individual=individual)
        return clip._core.positions(end_sites)

    def rotations(self, rep: str = "6d") -> Floats:
        """Each joint's rotation in its parent, (F, J, C), as `convert_rotations` names them."""
        return self._core.rotations(rep)

    def arrays(
        self,
        rep: str = "6d",
        *,
        positions: str | None = None,
        centering: str = "world",
        center_root: bool = False,
    ) -> dict[str, Floats]:
        """The streams that training takes: `root_pos`, `joint_rot` and any others, by name.

        `positions`, "joint" or "node", adds `joint_pos` or `node_pos`, in the `centering` "world",
        "skeleton" or "first". `center_root` subtracts the first frame's root.
        """
        return self._core.arrays(rep, positions, centering, center_root)

    def resample(self, fps: float) -> Clip:
        """The clip at another rate, filtered first if that is lower."""
        return self._reread(fps=fps)

    def save(self, path: StrPath, **options: Any) -> None:
        """Writes a .bvh, .glb, .csv, .trc or .npy file, whole or not at all.

        The options are `target_up`, `scale` and `unit`, as in `osteon convert`.
        """
        with flags(options) as words:
            self._core.save(path, words)

    def pack(self, **options: Any) -> Floats:
        """The clip as one tensor, with the flags of `osteon pack`: `rep`, `streams`, `layout`..."""
        with flags(options) as words:
            return self._core.pack(words)

    def augment(self, pipeline: Pipeline | None = None, *, seed: int = 0, **steps: Any) -> Clip:
        """Runs a pipeline, and then the steps of `osteon augment`, whose angles are degrees.

        >>> osteon.load("tests/data/samples/straight/adult.bvh").augment(rotate=90, speed=2)
        <osteon.Clip of 21 joints, 60 frames at 30 fps>
        """
        with flags(steps) as words:
            core = _core.Pipeline.of_flags(words)
        core = pipeline._core.followed_by(core) if pipeline else core
        return Clip(self._core.augment(core, seed))

    def _measure(self, what: str, degrees: bool = False, **reading: Any) -> Columns:
        return _core.measure(self._reread(**reading)._core, what, degrees, [])

    def points(self, **reading: Any) -> Columns:
        """A row for each point and time, as in the long CSV. It takes `load`'s keywords."""
        return self._measure("points", **reading)

    def segments(self, **reading: Any) -> Columns:
        """Each segment's length and direction. It takes `load`'s keywords, such as `structure`."""
        return self._measure("segments", **reading)

    def speeds(self, *, degrees: bool = False, **reading: Any) -> Columns:
        """Each point's speed and heading. It takes `load`'s keywords, such as `egocentric`."""
        return self._measure("speeds", degrees, **reading)

    def angles(
        self,
        *,
        degrees: bool = False,
        unwrap: bool = False,
        velocity: bool = False,
        summary: bool = False,
        **reading: Any,
    ) -> Columns:
        """Each joint's angle, as `osteon angles` gives it. It takes `load`'s keywords too."""
        if velocity and summary:
            raise ValueError("pass velocity or summary, not both")
        forms = {"summary": summary, "velocity": velocity, "unwrap": unwrap, "angles": True}
        return self._measure(next(form for form in forms if forms[form]), degrees, **reading)

    def gait(
        self, *, events: bool = False, cycles: bool = False, degrees: bool = False, **reading: Any
    ) -> Columns:
        """A walk's figures, or its `events` or `cycles`, as `osteon gait` gives them."""
        if events and cycles:
            raise ValueError("pass events or cycles, not both")
        what = "events" if events else "cycles" if cycles else "gait"
        return self._measure(what, degrees, **reading)

    def check(
        self,
        *,
        degrees: bool = False,
        length_tolerance: float | None = None,
        jump: float | None = None,
        allowed_gap: int | None = None,
        **reading: Any,
    ) -> Columns:
        """A row for each gap, jump, swap, stretched segment or broken limit: see `osteon check`."""
        limits = {"length_tolerance": length_tolerance, "jump": jump, "allowed_gap": allowed_gap}
        with flags(limits) as words:
            return _core.measure(self._reread(**reading)._core, "check", degrees, words)

    def clean(self, *, structure: Structure | None = None, **steps: Any) -> Clip:
        """Cleans tracked points with the steps of `osteon clean`, or else the usual ones."""
        clip = self if structure is None else self._reread(structure=structure)
        with flags(steps) as words:
            return Clip(clip._core.clean(words))

    def fit(self, rig: Clip | StrPath | None = None, **options: Any) -> Clip:
        """Animates a `rig` from these 3D points, or one that is built from a `structure`.

        The options are the flags of `osteon fit`. The result has `residuals`.
        """
        with flags(options) as words:
            core, report = self._core.fit(None if rig is None else as_clip(rig)._core, words)
        fitted = Clip(core)
        fitted.residuals = json.loads(report)
        return fitted

    def retarget(self, rig: Clip | StrPath, **options: Any) -> Clip:
        """Puts this motion on another `rig` or character. The options are `map` and `foot_ik`."""
        with flags(options) as words:
            return Clip(self._core.retarget(as_clip(rig)._core, words))


def load(path: StrPath, **reading: Any) -> Clip:
    """Reads any file that the command opens. Its content tells the format.

    The keywords are the command's reading flags: `clip`, `skin`, `root`, `up`, `pair`, `fps`,
    `individual`, `structure`, `min_confidence`, `static`, `leg_length` and so on. A `structure` is
    a preset's name, a file, or a dict that has a file's keys.
    """
    with flags(reading) as words:
        return Clip(_core.Clip.open(path, words), reading)


def as_clip(source: Clip | StrPath) -> Clip:
    return source if isinstance(source, Clip) else load(source)


def unpack(tensor: ArrayLike, like: Clip | StrPath | None = None, **options: Any) -> Clip:
    """Turns a tensor back into motion, given the keywords that packed it.

    `like` gives the skeleton and the rate. `features="humanml3d"` needs none.
    """
    with flags(options) as words:
        return Clip(_core.Clip.unpack(tensor, None if like is None else as_clip(like)._core, words))


def view(
    *clips: Clip | StrPath | ArrayLike, like: Clip | StrPath | None = None, **look: Any
) -> Picture:
    """Draws clips or files, with the flags of `osteon view`: `structure`, `title`, `start`...

    A tensor, as an array or a file, or an epoch's .npz is decoded first. That takes `like`, which
    is a clip, a file or a dataset's folder, `sample`, and the keywords that packed a tensor.
    """
    sources: list[Any] = [clip._core if isinstance(clip, Clip) else clip for clip in clips]
    clip, path = (like._core, None) if isinstance(like, Clip) else (None, like)
    with flags(look | {"like": path}) as words:
        decoded = _core.panels(sources, clip, words)
    shown: list[_core.Clip] = []
    for source, samples in zip(sources, decoded, strict=True):
        shown += samples or [source if isinstance(source, _core.Clip) else load(source)._core]
    return Picture(shown, look)
