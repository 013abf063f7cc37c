"""The extension, in code-server."""

import pytest
from playwright.sync_api import expect
from support.editors import PROGRAM, code_server
from support.notes import DIARY, KILN, notes
from support.sites import write_files

PATIENCE = 120_000


@pytest.fixture
def project(tmp_path):
    """With linkcbr in its own environment. That copy leaves a file behind when it is started."""
    script = f'#!/bin/sh\ntouch "{tmp_path}/started"\nexec "{PROGRAM}" "$@"\n'
    folder = write_files(tmp_path / "pottery", notes() | {".venv/bin/linkcbr": script})
    (folder / ".venv/bin/linkcbr").chmod(0o755)
    return folder


@pytest.fixture
def tab(browser):
    """It reaches nothing but this machine."""
    with browser.new_context(viewport={"width": 1400, "height": 700}) as context:
        context.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def test_vscode_shows_a_proposal_writes_it_and_completes_an_address(tab, project, tmp_path):
    diary = project / "docs/diary.md"
    with code_server(tmp_path / "code") as url_of:
        tab.goto(url_of(project, diary))
        text = tab.locator(".editor-instance .view-lines")
        text.get_by_text("It rained").click()
        tab.keyboard.press("Control+End")
        tab.keyboard.insert_text(f"Schön 🏺! Before you load the shelves, read the {KILN} twice.")
        tab.locator(".squiggly-info, .squiggly-hint").wait_for(state="attached")

        for _ in range(10):
            tab.keyboard.press("ArrowLeft")
        tab.locator(".lightBulbWidget, .glyph-margin-widgets [class*='lightbulb']").first.wait_for()
        tab.keyboard.press("Control+.")
        tab.locator(".action-widget").get_by_text(f"Link “{KILN}” to").wait_for()
        tab.keyboard.press("Enter")
        expect(text).to_contain_text(f"read the [{KILN}](guide/kiln.md) twice.", timeout=PATIENCE)

        tab.keyboard.press("Control+End")
        tab.keyboard.type("\n\nWe wait for [slow cooling](", delay=30)
        first = tab.locator(".suggest-widget .monaco-list-row[data-index='0']")
        expect(first).to_contain_text("guide/kiln.md#slow-cooling", timeout=PATIENCE)
        tab.keyboard.press("Enter")
        expect(text).to_contain_text("[slow cooling](guide/kiln.md#slow-cooling)", timeout=PATIENCE)
    assert diary.read_text() == DIARY
    assert (tmp_path / "started").exists()


def test_vscode_starts_nothing_in_a_workspace_that_is_not_trusted(tab, project, tmp_path):
    with code_server(tmp_path / "code", {"security.workspace.trust.startupPrompt": "never"}, trusts=False) as url_of:
        tab.goto(url_of(project, project / "docs/diary.md"))
        tab.locator(".statusbar").get_by_text("Restricted Mode").wait_for()
        tab.locator(".editor-instance .view-lines").get_by_text("It rained").click()
        tab.keyboard.press("Control+End")
        tab.keyboard.type("[a](./gu", delay=30)
        tab.keyboard.press("Control+Space")
        tab.locator(".suggest-widget").get_by_text(
            "guide/"
        ).first.wait_for()  # VS Code's own, so extensions have started
    assert not (tmp_path / "started").exists()
