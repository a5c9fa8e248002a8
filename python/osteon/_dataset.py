"""Many clips, ready for training."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from osteon import _core
from osteon._clip import Clip
from osteon._flags import StrPath, flags


class Dataset:
    """A prepared dataset, pybvh-ml's .npz, or a folder of motion files that is read into memory.

    The keywords are the folder flags of `osteon batches`, such as `fps`, `structure` or
    `label_pattern`. `dataset[i]` is a `Clip`. A pickled dataset is opened again from its path.
    """

    def __init__(self, path: StrPath, **options: Any) -> None:
        with flags(options) as words:
            self._start(_core.Dataset(path, words), path, options)

    def _start(self, core: _core.Dataset, path: StrPath, options: Mapping[str, Any]) -> Dataset:
        self._core, self._facts = core, core.facts()
        self._source, self._options = Path(os.path.abspath(path)), dict(options)
        # The flags that choose a part, and that part's clips.
        self._part: dict[str, Any] = {}
        self._indices = list(range(len(self._facts["names"])))
        return self

    @classmethod
    def _of(cls, core: _core.Dataset, path: StrPath) -> Dataset:
        return cls.__new__(cls)._start(core, path, {})

    def __getstate__(self) -> tuple[Any, ...]:
        return self._source, self._options, self._part, self._indices

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        source, options, *part = state
        with flags(options) as words:
            self._start(_core.Dataset(source, words), source, options)
        self._part, self._indices = part

    def __copy__(self) -> Dataset:
        twin = Dataset.__new__(Dataset)
        twin.__dict__.update(self.__dict__)
        return twin

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: int) -> Clip:
        return Clip(self._core.clip(self._indices[index]))

    def __iter__(self) -> Iterator[Clip]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<osteon.Dataset of {len(self)} clips, {self.frames.sum()} frames, at {self.path}>"

    @property
    def path(self) -> Path:
        """Where it was opened from."""
        return self._source

    @property
    def names(self) -> list[str]:
        """Each clip's file, as a path within the folder that was read."""
        return [self._facts["names"][index] for index in self._indices]

    @property
    def frames(self) -> NDArray[np.int64]:
        """Each clip's length."""
        return np.array(self._facts["frames"], dtype=np.int64)[self._indices]

    @property
    def labels(self) -> NDArray[np.int64] | None:
        """Each clip's label, if there are labels."""
        labels = self._facts["labels"]
        return None if labels is None else np.array(labels, dtype=np.int64)[self._indices]

    @property
    def classes(self) -> list[str]:
        """The name of each label."""
        return list(self._facts["classes"])

    @property
    def skipped(self) -> dict[str, str]:
        """The files that `skip_errors` left out, and why."""
        return dict(self._facts["skipped"])

    def split(
        self,
        fraction: float | None = None,
        *,
        seed: int = 0,
        by: str | None = None,
        hold_out: str | None = None,
    ) -> tuple[Dataset, Dataset]:
        """A training part with this `fraction` of each label's clips, and the rest.

        `by` is a pattern: clips in whose names it matches the same text, such as a subject, stay
        together. Or, in place of all that, `hold_out` is a pattern for the names of the rest. A
        `Loader` never augments the rest, and normalises it as it does the training part.
        """
        if self._part:
            raise ValueError("this is already a part; split the whole dataset")
        if (fraction is None) == (hold_out is None):
            raise ValueError("pass a fraction or hold_out, but not both")
        how: dict[str, Any] = {"hold_out": hold_out}
        if fraction is not None:
            how = {"split": fraction, "split_seed": seed, "split_by": by}
        with flags(how) as words:
            indices = self._core.split(words)
        train, rest = copy.copy(self), copy.copy(self)
        train._part, rest._part = how | {"part": "train"}, how | {"part": "val"}
        train._indices, rest._indices = indices
        return train, rest

    def save(self, path: StrPath) -> None:
        """Writes it as a dataset's folder, or as pybvh-ml's format if the name ends in .npz."""
        if self._part:
            raise ValueError("a part cannot be saved; save the whole dataset, and split it again")
        self._core.save(path)


def prepare(source: StrPath, output: StrPath, **options: Any) -> Dataset:
    """Makes a dataset at `output` of the motion files under `source`, as `osteon prepare` does.

    The keywords are that command's flags. Run it again to resume, or after files change.
    """
    with flags(options) as words:
        return Dataset._of(_core.Dataset.prepare(source, output, words), output)
