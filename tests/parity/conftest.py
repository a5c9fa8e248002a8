"""Ends the run with the largest difference found under each label."""

import pytest

from ours import GAPS


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for label, gap in sorted(GAPS.largest.items()):
        terminalreporter.write_line(f"largest difference, {label}: {gap:.1e}")
