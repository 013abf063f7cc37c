"""Headless browsers for the tests in this folder: Chromium, and Firefox for one pass."""

import os
import shutil

import pytest
from support.firefox import running_firefox

CHROMIUM_FLAGS = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


def installed(*names):
    if executable := next(filter(None, map(shutil.which, names)), None):
        return executable
    give_up = pytest.fail if os.environ.get("LINKCBR_REQUIRE_BROWSER") else pytest.skip
    return give_up(f"no such browser on PATH; install one of {', '.join(names)}")


@pytest.fixture(scope="module")
def browser():
    executable = installed("chromium", "chromium-browser", "google-chrome")
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as driver,
        driver.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS) as chromium,
    ):
        yield chromium


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(installed("firefox-esr"), tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def page(browser):
    """A fresh tab. An error that a script leaves uncaught fails the test."""
    errors = []
    with browser.new_context() as context:
        context.on("weberror", lambda raised: errors.append(raised.error))
        yield context.new_page()
    assert not errors
