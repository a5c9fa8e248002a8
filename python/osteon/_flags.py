"""Keywords as the command's flags, so that the two have one set of names, defaults and checks."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

StrPath = str | os.PathLike[str]

# A flag that is given once for each value. Any other takes its values with commas between.
REPEATED = {"pair", "sample", "title"}
# On by default, so the command has only the flag that switches it off.
NEGATED = {"shuffle", "smooth", "foot_ik"}


def text(name: str, value: Any) -> str:
    if name == "dtype" and not isinstance(value, str):
        return str(np.dtype(value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, list | tuple | np.ndarray):
        return ("=" if name == "pair" else ",").join(map(str, value))
    return str(value)


@contextmanager
def flags(keywords: Mapping[str, Any]) -> Iterator[list[str]]:
    """The words of a command line. A dict stands for a JSON file, which lasts for the block."""
    with ExitStack() as stack:
        words = []
        for name, value in keywords.items():
            if isinstance(value, np.generic):
                value = value.item()
            if name in NEGATED and value is not None:
                name, value = f"no_{name}", not value
            if isinstance(value, Mapping):
                file = Path(stack.enter_context(tempfile.TemporaryDirectory()), f"{name}.json")
                file.write_text(json.dumps(value), encoding="utf-8")
                value = file
            flag = "--" + name.replace("_", "-")
            if value is True:
                words.append(flag)
            elif value is not None and value is not False:
                is_several = name in REPEATED and not isinstance(value, str | int)
                values = value if is_several else [value]
                words += [f"{flag}={text(name, each)}" for each in values]
        yield words
