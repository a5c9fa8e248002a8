"""The viewer."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

from osteon import _core
from osteon._flags import StrPath, flags


class Picture:
    """Clips side by side. A notebook shows it as a page that plays."""

    def __init__(self, clips: Sequence[_core.Clip], look: Mapping[str, Any]) -> None:
        self._clips, self._look = clips, look

    def html(self) -> str:
        """The page, which needs no network."""
        with flags(self._look) as words:
            return _core.view(self._clips, None, words).decode()

    def save(self, path: StrPath) -> None:
        """Writes a .html page, a .gif, or an .svg strip of poses."""
        with flags(self._look) as words:
            _core.view(self._clips, path, words)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width: 100%; height: 560px; border: 0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.html())}"></iframe>'
