"""Comparing what linkcbr makes of a project's sources with what the real generator builds from them."""

import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html
import pytest

from linkcbr import Assistant
from linkcbr.model import Kind

INSTALLED = Path(os.environ.get("LINKCBR_GENERATORS") or Path.home() / ".cache/linkcbr-generators")
HOST = "https://example.org"  # a project that names its address should name this one


def program(name, is_installed_in_ci=True):
    """Its path, from what .ci/install-generators installed or else from PATH. Without it the test is skipped."""
    found = next(INSTALLED.glob(f"*/bin/{name}"), None) or next(INSTALLED.glob(f"*/node_modules/.bin/{name}"), None)
    found = found or shutil.which(name)
    if found is None:
        is_required = is_installed_in_ci and os.environ.get("LINKCBR_REQUIRE_GENERATORS")
        (pytest.fail if is_required else pytest.skip)(f"{name} is not installed; run .ci/install-generators")
    return str(found)


def node_program(name, project, as_copy=False):
    """The command and environment for a generator on Node.js, whose packages are linked into `project`."""
    found = Path(program(name))
    if found.parent.name != ".bin":
        pytest.skip(f"{name} is installed without its packages; run .ci/install-generators")
    packages = project / "node_modules"
    if as_copy:  # Astro cannot build with packages that lie outside the project
        is_near = found.stat().st_dev == project.stat().st_dev
        shutil.copytree(found.parents[1], packages, symlinks=True, copy_function=os.link if is_near else shutil.copy)
    else:
        packages.symlink_to(found.parents[1])
    quiet = {"ASTRO_TELEMETRY_DISABLED": "1", "ASTRO_DISABLE_UPDATE_CHECK": "true", "NO_UPDATE_NOTIFIER": "1"}
    return [program("node"), str(packages / ".bin" / name)], quiet


class Build:
    """Runs `command` in `project`, and reads the HTML in `output`, which is served at the path `prefix`."""

    def __init__(self, project, command, output, prefix="/", env=None):
        shutil.rmtree(project / output, ignore_errors=True)
        done = subprocess.run(
            command, cwd=project, env=os.environ | (env or {}), capture_output=True, text=True, timeout=600, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        self.prefix = prefix
        self.pages = {
            prefix + path.relative_to(project / output).as_posix(): lxml.html.document_fromstring(
                path.read_bytes() or b"<p>", lxml.html.HTMLParser(encoding="utf-8")
            )
            for path in (project / output).rglob("*.html")
            if path.is_file()
        }

    def at(self, path):
        """The page that a static host serves there, or None."""
        served = (path, path + ".html", path.rstrip("/") + "/index.html")
        return next((self.pages[each] for each in served if each in self.pages), None)

    def ids(self, path):
        return set(self.at(path).xpath("//@id | //a/@name"))

    def text(self, path):
        return "".join("".join(self.at(path).xpath("//body//text()[not(ancestor::script)]")).split())

    def links(self, path):
        """Each link of the page as its words and its URL. They are counted, since a menu may have the same."""
        links = self.at(path).xpath("//a[@href]")
        return Counter((link.text_content(), urljoin(HOST + path, link.get("href"))) for link in links)

    def leads_somewhere(self, url):
        parts = urlsplit(url)
        path, fragment = unquote(parts.path), unquote(parts.fragment)
        return url.startswith(HOST) and self.at(path) is not None and (not fragment or fragment in self.ids(path))


def assert_true_to_build(project, command, output, prefix="/", env=None, new_links=1):
    """Addresses and heading ids are the build's, and `apply --all` changes only links, all of which work.

    The project must have no broken link, and must give rise to at least `new_links`. Returns the second build.
    """
    assistant = Assistant(project, cache=False, min_probability=0.05)
    assert assistant.check().broken == []
    pages = [page for page in assistant.site.pages.values() if page.meta.state != "draft" and page.is_address_known]
    before = Build(project, command, output, prefix, env)
    for page in pages:
        assert before.at(prefix + page.address) is not None, f"{page.name} is not built at {page.address}"
        ids = {anchor.id for anchor in page.anchors if _is_at_heading(page, anchor)}
        assert ids <= before.ids(prefix + page.address), (page.name, ids, before.ids(prefix + page.address))

    written = assistant.apply_all().ids
    assert len(written) >= new_links, f"only {len(written)} links were written"
    after, found = Build(project, command, output, prefix, env), 0
    for path in (prefix + page.address for page in pages):
        assert after.text(path) == before.text(path), f"the text of {path} has changed"
        for words, url in after.links(path) - before.links(path):
            assert after.leads_somewhere(url), f"the new link '{words}' on {path} leads to {url}, which is not built"
            found += 1
    assert found >= new_links, f"only {found} of {len(written)} new links show in the build"
    return after


def _is_at_heading(page, anchor):
    return 0 <= anchor.block < len(page.blocks) and page.blocks[anchor.block].kind is Kind.HEADING
