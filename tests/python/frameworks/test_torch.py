"""Real PyTorch: the samples are the loader's, however they are fetched."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.utils.data import DataLoader, DistributedSampler

import osteon
import osteon.torch

ROOT = Path(__file__).parents[3]


def by_window(batches):
    return sorted(
        (name, int(start), int(label), torch.as_tensor(data).numpy().tobytes())
        for batch in batches
        for name, start, label, data in zip(
            batch["names"], batch["starts"], batch["labels"], batch["data"], strict=True
        )
    )


@pytest.fixture(scope="module")
def loader(many, tmp_path_factory):
    train, _ = osteon.prepare(many, tmp_path_factory.mktemp("dataset")).split(0.8)
    return osteon.Loader(train, length=32, augment=True, normalize=True, seed=4)


@pytest.mark.parametrize(
    ("start", "persistent"), [(None, False), ("fork", False), ("fork", True), ("spawn", True)]
)
def test_workers_give_each_epochs_samples(loader, start, persistent):
    # The parent has used the loader, and is still using it.
    expected, under_way = [by_window(loader.epoch(epoch)) for epoch in (0, 1)], loader.epoch(2)
    next(under_way)
    samples = osteon.torch.MotionDataset(loader)
    workers = {"num_workers": 2, "multiprocessing_context": start, "timeout": 120} if start else {}
    batches = DataLoader(samples, 7, shuffle=True, persistent_workers=persistent, **workers)
    for epoch in (0, 1, 0):
        samples.set_epoch(epoch)
        assert by_window(batches) == expected[epoch]
    assert expected[0] != expected[1]


def test_ranks_share_an_epoch(loader):
    samples = osteon.torch.MotionDataset(loader)
    samples.set_epoch(5)
    shares = [DistributedSampler(samples, num_replicas=2, rank=rank) for rank in (0, 1)]
    batches = [batch for share in shares for batch in DataLoader(samples, 5, sampler=share)]
    assert by_window(batches) == by_window(loader.epoch(5))


def test_it_works_with_pytorchs_wrappers_and_a_collate_function(samples):
    dataset = osteon.torch.MotionDataset(samples, shuffle=False)
    expected = by_window(dataset.loader.epoch(0))
    for wrapped in (
        torch.utils.data.ConcatDataset([dataset]),
        torch.utils.data.Subset(dataset, range(len(dataset))),
    ):
        assert by_window(DataLoader(wrapped, 3)) == expected
    stacked = DataLoader(
        dataset, 3, collate_fn=lambda rows: torch.stack([it["data"] for it in rows])
    )
    assert torch.equal(next(iter(stacked))[2], dataset[2]["data"])


def test_the_docs_run(monkeypatch, tmp_path):
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    monkeypatch.chdir(tmp_path)
    assert doctest.testmod(osteon.torch, extraglobs={"osteon": osteon}) == (0, 4)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.S)
    exec("\n".join(block for block in blocks if "osteon.ray" not in block), {})


def example(name, *words):
    program = [sys.executable, ROOT / "examples/python" / name, *words]
    return subprocess.run(program, stdout=subprocess.PIPE, text=True, check=True).stdout


def test_the_network_learns_actions_from_other_people():
    printed = example("train.py", Path(os.environ["OSTEON_DATA"], "utkinect"))
    # One in ten is chance.
    assert float(re.findall(r"([\d.]+)% right", printed)[-1]) > 70


def test_a_tensor_is_decoded_to_bvh(samples, tmp_path):
    example("decode.py", samples, tmp_path / "out.bvh")
    assert osteon.load(tmp_path / "out.bvh").positions().shape == (64, 21, 3)
