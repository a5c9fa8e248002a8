"""Trains a small network to name actions: `python train.py ../shared/data/utkinect`.

The folder has a folder of clips for each action. Subjects 7 and 8 are held out.
"""

import sys

import torch
from torch import nn
from torch.utils.data import DataLoader

import osteon
from osteon.torch import MotionDataset

EPOCHS = 40


def main(folder: str) -> None:
    torch.manual_seed(0)
    data = osteon.Dataset(folder)
    # The held-out part is never augmented, and is normalised as the training part is.
    train, held_out = (
        MotionDataset(
            part,
            length=24,
            length_mode=mode,
            streams=["joint_pos", "joint_vel"],
            center_root=True,
            augment=True,
            normalize=True,
        )
        for part, mode in zip(
            data.split(hold_out="s07|s08"), ["sample", "sample-test"], strict=True
        )
    )
    network = nn.Sequential(
        nn.Conv1d(train.loader.shape[1], 96, 3),
        nn.ReLU(),
        nn.Conv1d(96, 96, 3),
        nn.ReLU(),
        nn.AdaptiveAvgPool1d(1),
        nn.Flatten(),
        nn.Linear(96, len(data.classes)),
    )
    optimizer = torch.optim.AdamW(network.parameters(), 2e-3)

    for epoch in range(EPOCHS):
        train.set_epoch(epoch)
        for batch in DataLoader(train, batch_size=16, shuffle=True):
            loss = nn.functional.cross_entropy(network(batch["data"].mT), batch["labels"])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
        if epoch % 10 == 9:
            test = next(iter(DataLoader(held_out, batch_size=len(held_out))))
            right = (network(test["data"].mT).argmax(1) == test["labels"]).float().mean()
            print(f"epoch {epoch + 1}: loss {loss.item():.2f}, {right:.0%} right on other people")


if __name__ == "__main__":
    main(sys.argv[1])
