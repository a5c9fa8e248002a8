"""Opens the pages that `osteon view` writes in headless Chromium, or in Firefox."""

import functools
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

from using import write_arm

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
QUIET_FIREFOX: dict[str, str | float | bool] = {
    "app.normandy.enabled": False,
    "app.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--firefox", action="store_true", help="use Firefox, and not Chromium")


def program(name: str, *others: str) -> str:
    names = [os.environ.get(name.upper(), name), *others]
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        pytest.fail(f"there is no {name} on PATH; install it, or name it in {name.upper()}")
    return found


@pytest.fixture(scope="session")
def new_page(pytestconfig: pytest.Config) -> Iterator[Callable[..., Page]]:
    """Makes an empty page, with Playwright's options."""

    @functools.cache
    def firefox(reduced_motion: str, color_scheme: str) -> Browser:
        # A stock Firefox takes these only when it starts.
        wishes = {
            "ui.prefersReducedMotion": int(reduced_motion == "reduce"),
            "ui.systemUsesDarkTheme": int(color_scheme == "dark"),
        }
        return playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=program("firefox", "firefox-esr"),
            firefox_user_prefs=QUIET_FIREFOX | wishes,
        )

    def in_firefox(reduced_motion: str, color_scheme: str = "light", **options: Any) -> Page:
        if options.get("has_touch"):
            pytest.skip("only Chromium can be sent touches")
        return firefox(reduced_motion, color_scheme).new_page(**options)

    with sync_playwright() as playwright:
        if pytestconfig.getoption("firefox"):
            yield in_firefox
        else:
            chromium = program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page


@pytest.fixture
def view(new_page: Callable[..., Page], tmp_path: Path) -> Iterator[Callable[..., Page]]:
    """Opens the page for some arguments, paused. Any console message or request fails the test."""
    pages: list[Page] = []
    problems: list[str] = []

    def open_page(*arguments: str | Path, **options: Any) -> Page:
        out = tmp_path / "out.html"
        subprocess.run([os.environ["OSTEON"], "view", *arguments, "-o", out], check=True)
        own = [out.as_uri(), "data:,"]
        page = new_page(**{"reduced_motion": "reduce", "offline": True, **options})
        pages.append(page)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda to: None if to.url in own else problems.append(to.url))
        page.goto(out.as_uri())
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert problems == []


@pytest.fixture
def arm(tmp_path: Path) -> Callable[..., Any]:
    """The arguments for a 2D arm that bends by 10° a frame, past its limit of 57°."""
    return functools.partial(write_arm, tmp_path, range(0, 101, 10))
