"""Opens the pages that `osteon view` writes in headless Chromium."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.fail("there is no chromium on PATH; install it, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def view(browser: Browser, tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Opens the page for some arguments, paused. Any console message or request fails the test."""
    problems: list[str] = []

    def open_page(*arguments: str | Path, **options: Any) -> Page:
        out = tmp_path / "out.html"
        subprocess.run([os.environ["OSTEON"], "view", *arguments, "-o", out], check=True)
        page = browser.new_page(**{"reduced_motion": "reduce", "offline": True, **options})
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda to: None if to.url == out.as_uri() else problems.append(to.url))
        page.goto(out.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert problems == []
