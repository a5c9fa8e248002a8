"""A worker's peak memory."""

from pathlib import Path


def peak_kib() -> int | None:
    """On Linux."""
    status = Path("/proc/self/status")
    return int(status.read_text().split("VmHWM:")[1].split()[0]) if status.exists() else None
