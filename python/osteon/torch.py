"""A dataset for PyTorch's own `DataLoader`.

>>> from torch.utils.data import DataLoader
>>> samples = osteon.torch.MotionDataset("tests/data/samples", augment=True)
>>> samples.set_epoch(3)
>>> next(iter(DataLoader(samples, batch_size=2, shuffle=True)))["data"].shape
torch.Size([2, 64, 129])
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import torch
from torch.utils.data import Dataset as TorchDataset
from torch.utils.data._utils.collate import default_collate_fn_map

from osteon._dataset import Dataset
from osteon._flags import StrPath
from osteon._loader import Loader

__all__ = ["MotionDataset", "Sample"]


class Sample(Mapping[str, Any]):
    """One row of a `Batch`, as tensors, under the same keys."""

    def __init__(self, batch: dict[str, Any], row: int) -> None:
        self._batch, self._row = batch, row

    def __getitem__(self, key: str) -> Any:
        return self._batch[key][self._row]

    def __iter__(self) -> Iterator[str]:
        return iter(self._batch)

    def __len__(self) -> int:
        return len(self._batch)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _collate(samples: Sequence[Sample], *, collate_fn_map: Any = None) -> Any:
    """Samples that were made together are a batch already, and need no stacking."""
    batch = samples[0]._batch
    is_whole = len(samples) == len(batch["names"]) and all(
        isinstance(sample, Sample) and sample._batch is batch and sample._row == row
        for row, sample in enumerate(samples)
    )
    stack: Callable[..., Any] = torch.utils.data.default_collate
    return dict(batch) if is_whole else stack([dict(sample) for sample in samples])


default_collate_fn_map[Sample] = _collate


class MotionDataset(TorchDataset[Sample]):
    """The samples of a `Loader`, or of one that is built from a dataset and `Loader`'s keywords.

    The `DataLoader` and its sampler choose the order and the batches. A sample depends only on the
    seed, the epoch and its index, however many workers or ranks there are.
    """

    def __init__(self, source: Loader | Dataset | StrPath, **options: Any) -> None:
        if isinstance(source, Loader) and options:
            raise TypeError("a Loader has its options already; give the keywords to it")
        self.loader = source if isinstance(source, Loader) else Loader(source, **options)
        """The loader, which has `decode`, `joints`, `edges` and the normalisation."""
        self._numbers = self.loader._core.samples()
        # In shared memory, so that workers that are already running see a change.
        self._epoch = torch.zeros((), dtype=torch.int64)
        self._share()

    def _share(self) -> None:
        share: Callable[[], object] = self._epoch.share_memory_
        share()

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._share()

    def set_epoch(self, epoch: int) -> None:
        """Chooses the augmentation's draws. Call it before each pass over the samples."""
        if epoch < 0:
            raise ValueError(f"the epoch is {epoch}; epochs count from 0")
        self._epoch.fill_(epoch)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: int) -> Sample:
        return self.__getitems__([index])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[Sample]:
        made = self.loader.batch([self._numbers[index] for index in indices], int(self._epoch))
        batch = {key: it if key == "names" else torch.from_numpy(it) for key, it in made.items()}
        return [Sample(batch, row) for row in range(len(indices))]
