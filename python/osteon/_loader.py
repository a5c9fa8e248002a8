"""Batches for training."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from numpy.typing import ArrayLike

from osteon import _core
from osteon._clip import Clip, Floats
from osteon._dataset import Dataset
from osteon._flags import StrPath, flags
from osteon._pipeline import Pipeline


class Batch(dict[str, Any]):
    """B samples, as NumPy arrays that can be read by key or as attributes.

    - `data`: (B, T, D), or as `layout` says, with zeros after a short clip's end
    - `mask`: (B, T), true for real frames; `lengths` counts them
    - `labels`: if the dataset has them
    - `names`, `indices`, `starts`: each sample's clip, and its first frame there
    - `mirrored`: which samples were mirrored
    - `seen`: for keypoints with gaps or several people, which points are real
    """

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"the batch has {', '.join(self)}, but no {name}")


class Loader:
    """Cuts, augments and packs a dataset's clips, epoch by epoch.

    `source` is a `Dataset`, a part of one, or a path. The keywords are the flags of `osteon
    batches`, such as `length`, `stride`, `augment`, `normalize`, `seed`, `streams` and `layout`,
    and the samples are that command's to the bit. A sample depends only on the seed, the epoch and
    its number, so a loader can be pickled, or used after a fork.
    """

    def __init__(
        self,
        source: Dataset | StrPath,
        *,
        batch_size: int = 32,
        drop_last: bool = False,
        pipeline: Pipeline | StrPath | None = None,
        **options: Any,
    ) -> None:
        own = pipeline if isinstance(pipeline, Pipeline) else None
        options["pipeline"] = None if own else pipeline
        if not isinstance(source, Dataset):
            source = Dataset(source, **options)
        elif folder := [key for key in options if key.replace("_", "-") in _core.folder_flags()]:
            raise TypeError(f"{folder[0]} is for reading the clips; give it to Dataset or prepare")
        if source._part and (twice := sorted(source._part.keys() & options.keys())):
            raise TypeError(f"the dataset is already a part, so {twice[0]} does not apply")
        self.__setstate__((source, options, (batch_size, drop_last), own, None))

    def __getstate__(self) -> tuple[Any, ...]:
        return *self._state, self._facts["normalization"]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        dataset, options, (size, drop_last), pipeline, measured = state
        with flags(options | dataset._part) as words:
            steps = pipeline._core if pipeline else None
            self._core = _core.Loader(dataset._core, words, size, drop_last, steps, measured)
        self._state, self._facts = state[:-1], self._core.facts()

    def __len__(self) -> int:
        return int(self._facts["batches"])

    def __repr__(self) -> str:
        return f"<osteon.Loader of {len(self)} batches of samples {self.shape}>"

    @property
    def dataset(self) -> Dataset:
        """The clips."""
        dataset: Dataset = self._state[0]
        return dataset

    @property
    def batch_size(self) -> int:
        """The samples in each batch but the last."""
        return int(self._state[2][0])

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one sample."""
        return tuple(self._facts["shape"])

    @property
    def joints(self) -> list[str]:
        """The names of a sample's vertices."""
        return list(self._facts["joints"])

    @property
    def edges(self) -> list[tuple[int, int]]:
        """The (child, parent) pairs of those vertices, for a graph network."""
        return list(self._facts["edges"])

    @property
    def streams(self) -> dict[str, slice]:
        """Where each stream is along a sample's columns or channels."""
        return {name: slice(*ends) for name, ends in self._facts["streams"]}

    @property
    def mean(self) -> Floats | None:
        """What `normalize` subtracts, shaped to broadcast over a sample."""
        return self._facts["mean"].copy() if "mean" in self._facts else None

    @property
    def std(self) -> Floats | None:
        """What it then divides by."""
        return self._facts["std"].copy() if "std" in self._facts else None

    def order(self, epoch: int = 0) -> list[int]:
        """The numbers of the samples in an epoch, in their order."""
        return self._core.order(epoch)

    def batch(self, samples: Sequence[int], epoch: int = 0) -> Batch:
        """These samples, by their numbers, as they are in an epoch."""
        return Batch(self._core.batch(epoch, samples))

    def epoch(self, epoch: int = 0) -> Iterator[Batch]:
        """An epoch's batches, which threads make ahead. Each epoch has its own order and draws."""
        pipeline, size = self._state[3], self.batch_size
        if not (pipeline and pipeline._calls_python):
            return map(Batch, self._core.epoch(epoch))
        # Threads would only queue for the GIL, and could outlive the interpreter.
        order = self.order(epoch)
        return (self.batch(order[at : at + size], epoch) for at in range(0, len(order), size))

    def decode(self, sample: ArrayLike) -> Clip:
        """Turns one sample, such as a model's output, into motion, and undoes any normalisation."""
        return Clip(self._core.decode(sample))
