"""Turns a tensor into a BVH file: `python decode.py tests/data/samples out.bvh`."""

import sys

import osteon


def main(folder: str, output: str) -> None:
    loader = osteon.Loader(folder, length=64, normalize=True, shuffle=False)
    first, second = next(loader.epoch(0)).data[:2]
    # The mean of two samples stands for a model's output: its 6D rotations are not quite rotations.
    clip = loader.decode((first + second) / 2)
    clip.save(output)
    print(f"{output}: {clip}")


if __name__ == "__main__":
    main(*sys.argv[1:])
