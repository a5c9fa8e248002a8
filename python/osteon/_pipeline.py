"""Augmentation steps in order."""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from osteon import _core

Streams = dict[str, NDArray[np.float64]]
Function = Callable[[Streams, np.random.Generator], Mapping[str, Any] | None]
Step = Mapping[str, Any] | Function | tuple[float, Function]


def _call(function: Function, streams: Streams, seed: int) -> Mapping[str, Any]:
    changed = function(streams, np.random.default_rng(seed)) or {}
    if unknown := sorted(changed.keys() - streams.keys()):
        raise ValueError(f"a step gave the streams {unknown}, but the clip has {sorted(streams)}")
    return {**streams, **changed}


def _built_in(*steps: Mapping[str, Any]) -> _core.Pipeline:
    return _core.Pipeline(json.dumps({"steps": steps}, default=lambda value: value.tolist()))


class Pipeline:
    """Steps for `Clip.augment` or a `Loader`: those of `osteon.steps`, and your own functions.

    A function takes the clip's streams and a NumPy generator. It changes the arrays in place, or
    returns those that it replaces, with the same shapes. The streams are `root_pos`, (F, 3), and
    any of `joint_rot` (quaternions, w first), `joint_pos`, `node_pos` and `joint_offset`. If it
    changes a rig's rotations or root and not its positions, those are worked out again. Draw only
    from the generator, so that a sample is the same in every run. `(probability, function)` runs it
    sometimes.

    >>> def lift(streams, rng):
    ...     streams["root_pos"][:, 1] += rng.uniform(0, 10)
    >>> pipeline = osteon.Pipeline([osteon.steps.mirror(probability=0.5), lift])
    """

    def __init__(self, steps: Iterable[Step]) -> None:
        self._steps = list(steps)
        self._core = _built_in()
        for step in self._steps:
            if isinstance(step, Mapping):
                self._core = self._core.followed_by(_built_in(step))
                continue
            probability, function = step if isinstance(step, tuple) else (1.0, step)
            if not callable(function):
                raise TypeError(f"a step is one of osteon.steps or a function, not {function!r}")
            name = getattr(function, "__name__", type(function).__name__)
            self._core = self._core.then_call(name, partial(_call, function), probability)

    @property
    def _calls_python(self) -> bool:
        return not all(isinstance(step, Mapping) for step in self._steps)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self._steps,)

    def __repr__(self) -> str:
        return f"osteon.Pipeline({self._steps!r})"
