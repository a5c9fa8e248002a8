"""Warnings that keep their kind."""

import inspect
import warnings


class MotionWarning(UserWarning):
    """Something was assumed, changed or left out.

    Its `kind` is a name such as "up_assumed", which later releases keep. The message ends with the
    kind in brackets, so `warnings.filterwarnings("ignore", ".*up_assumed")` silences one kind.
    """

    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind


def warn(kind: str, message: str) -> None:
    """Warns from the first caller outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == "osteon":
        frame, level = frame.f_back, level + 1
    warnings.warn(MotionWarning(f"{message} [{kind}]", kind), stacklevel=level)
