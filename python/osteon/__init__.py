"""Skeletal motion: real motion files in, augmented training tensors out.

>>> import osteon
>>> clip = osteon.load("tests/data/samples/straight/adult.bvh")
>>> clip.positions().shape
(120, 21, 3)

Keywords are named as the flags of the `osteon` command are, with the same defaults. `osteon.torch`
and `osteon.ray` need their frameworks, and are imported only when you import them.
"""

from osteon import steps
from osteon._clip import Clip, load, unpack, view
from osteon._core import __version__, convert_rotations, forward_kinematics
from osteon._dataset import Dataset, prepare
from osteon._loader import Batch, Loader
from osteon._picture import Picture
from osteon._pipeline import Pipeline
from osteon._warnings import MotionWarning

__all__ = [
    "Batch",
    "Clip",
    "Dataset",
    "Loader",
    "MotionWarning",
    "Picture",
    "Pipeline",
    "__version__",
    "convert_rotations",
    "forward_kinematics",
    "load",
    "prepare",
    "steps",
    "unpack",
    "view",
]
