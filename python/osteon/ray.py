"""Preparing and loading on a Ray cluster, whose nodes all see the files at the same paths.

If Ray has not been started, these join the cluster that `RAY_ADDRESS` names or that runs on this
machine, and otherwise start a local one on loopback.
"""

import os
import sys
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import ray
import ray.data
from numpy.typing import NDArray

from osteon import _core
from osteon._dataset import Dataset
from osteon._flags import StrPath, flags
from osteon._loader import Loader

__all__ = ["epoch", "prepare"]


def _connect() -> None:
    if ray.is_initialized():
        return
    try:
        ray.init(address=os.environ.get("RAY_ADDRESS", "auto"))
    except ConnectionError:
        if "RAY_ADDRESS" in os.environ:
            raise
        # On Linux, Ray would trade 127.0.0.1 for the address that other machines reach.
        loopback = "127.0.0.2" if sys.platform == "linux" else "127.0.0.1"
        ray.init(address="local", _node_ip_address=loopback, include_dashboard=False)


@lru_cache(maxsize=1)
def _plan(text: str) -> _core.Plan:
    return _core.Plan(text)


def _write_shard(plan: str, shard: int, output: str) -> str:
    return _plan(plan).write_shard(shard, output)


def prepare(
    source: StrPath, output: StrPath, *, shard_bytes: int | None = None, **options: Any
) -> Dataset:
    """`osteon.prepare`, with a task for each shard. The dataset has the same bytes.

    A shard holds about `shard_bytes` of input. If a worker dies, its shard is written again
    elsewhere.
    """
    output = os.path.abspath(output)
    with flags(options) as words:
        plan = _core.Plan.make(os.path.abspath(source), words, shard_bytes)
    _connect()
    write: Any = ray.remote(max_retries=-1, scheduling_strategy="SPREAD")(_write_shard)
    shared = ray.put(plan.to_json())
    tasks = [write.remote(shared, shard, output) for shard in range(plan.shard_count())]
    try:
        reports = ray.get(tasks)
    except BaseException:
        for task in tasks:
            ray.cancel(task)
        raise
    return Dataset._of(plan.merge(output, reports), output)


def _load(rows: Mapping[str, NDArray[Any]], loader: Loader, number: int) -> dict[str, Any]:
    batch = loader.batch(rows["data"].tolist(), number)
    return batch | {"names": np.array(batch["names"], dtype=object)}


def epoch(loader: Loader, epoch: int = 0) -> ray.data.Dataset:
    """A loader's epoch as a Ray Data dataset, with a row for each sample and a `Batch`'s columns.

    Each worker opens the dataset by its path, so prepare it first. Rows keep the loader's order
    only if Ray Data is set to `preserve_order`.
    """
    _connect()
    order = np.array(loader.order(epoch), dtype=np.int64)
    # Each block is a task, which should be long enough to be worth sending.
    blocks = np.array_split(order, max(1, min(len(loader) // 8, 256)))
    arguments = {"loader": loader, "number": epoch}
    load: Any = _load
    return ray.data.from_numpy(blocks).map_batches(
        load, batch_size=loader.batch_size, fn_kwargs=arguments
    )
