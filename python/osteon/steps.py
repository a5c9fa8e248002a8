"""The built-in steps of a `Pipeline`. Angles are radians.

A parameter is a number, a `(low, high)` pair to draw evenly between, or a dict as in a pipeline
file, such as `{"normal": [0, 0.3]}`. Each step runs with its `probability`.
"""

from collections.abc import Mapping
from typing import Any

Param = float | tuple[float, float] | Mapping[str, Any]
Step = dict[str, Any]


def _step(step: str, probability: float, **parameters: Any) -> Step:
    drawn = {k: {"uniform": list(v)} if isinstance(v, tuple) else v for k, v in parameters.items()}
    return {"step": step, "probability": probability} | drawn


def rotate(angle: Param, *, probability: float = 1) -> Step:
    """Turns the clip about the up axis."""
    return _step("rotate", probability, angle=angle)


def mirror(*, probability: float = 1) -> Step:
    """Swaps left and right."""
    return _step("mirror", probability)


def scale(factor: Param, *, probability: float = 1) -> Step:
    """Makes the body and its path larger or smaller."""
    return _step("scale", probability, factor=factor)


def smooth_noise(sigma: Param, *, seconds: float | None = None, probability: float = 1) -> Step:
    """Turns each joint by noise that changes over about `seconds`."""
    pace = {} if seconds is None else {"seconds": seconds}
    return _step("smooth_noise", probability, sigma=sigma, **pace)


def rotation_noise(sigma: Param, *, probability: float = 1) -> Step:
    """Turns each joint by noise that is drawn anew in each frame."""
    return _step("rotation_noise", probability, sigma=sigma)


def root_noise(sigma: Param, *, probability: float = 1) -> Step:
    """Moves the root at random in each frame."""
    return _step("root_noise", probability, sigma=sigma)


def jitter(sigma: Param, *, space: str = "joint", probability: float = 1) -> Step:
    """Moves each position at random in each frame."""
    return _step("jitter", probability, sigma=sigma, space=space)


def speed(factor: Param, *, probability: float = 1) -> Step:
    """Plays the clip faster or slower, at the same frame rate."""
    return _step("speed", probability, factor=factor)


def dropout(rate: Param, *, probability: float = 1) -> Step:
    """Loses a share of the frames, and fills them in from their neighbours."""
    return _step("dropout", probability, rate=rate)
