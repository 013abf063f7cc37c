"""Real MkDocs projects for the plugin's tests."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from support.running import PATIENCE, Running
from support.sites import SAMPLES, write_files

PAGE, TARGET = "sky/sketching.md", "start/light-pollution.md"
PLAIN = "# Sketching\n\nA pencil and a clipboard are all that you need to begin with.\n"
MENTION = "\nA bright sky hides faint stars and galaxies, so read about light pollution.\n"


def make_project(folder, files=None, plugins=("linkcbr",), **settings):
    """The sample project with one more page, which mentions `TARGET` on line 5 and does not link to it."""
    shutil.copytree(SAMPLES / "stargazing" / "docs", folder / "docs", dirs_exist_ok=True)
    write_files(folder, {f"docs/{PAGE}": PLAIN + MENTION})
    configure(folder, plugins, **settings)
    return write_files(folder, files or {})


def configure(folder, plugins, **settings):
    usual = {"site_name": "Stargazing", "site_url": "https://example.org/stargazing/", "plugins": list(plugins)}
    usual["markdown_extensions"] = ["admonition"]
    (folder / "mkdocs.yml").write_text(json.dumps(usual | settings))


def build(folder, *options, program="mkdocs", status=0):
    """The log of a build."""
    command = [sys.executable, "-m", program, "build", "-f", "mkdocs.yml", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


class Server(Running):
    """`mkdocs serve` on a free port of loopback. `log` is that of its first build."""

    def __init__(self, folder, *options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        super().__init__("mkdocs", "serve", "--livereload", "-a", address, *options, cwd=folder, merged=True)
        self.folder, self.url = folder, f"http://{address}/stargazing/"

    def __enter__(self):
        try:
            self.log = self.until("Serving on")
        except BaseException:
            self.process.kill()
            raise
        return self

    def save(self, path, text):
        """In one step, or the server may take the emptying and the filling of a file for two changes."""
        with tempfile.NamedTemporaryFile("w", dir=self.folder.parent, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(self.folder / path)

    def get(self, path):
        with build_opener(ProxyHandler({})).open(self.url + path, timeout=PATIENCE) as response:
            return response.read().decode()

    def panel(self):
        """What the panel is given for each address."""
        deadline = time.monotonic() + PATIENCE
        while (data := json.loads(self.get("_linkcbr/proposals.json")))["state"] == "pending":
            assert time.monotonic() < deadline
            time.sleep(0.05)
        return data["pages"]
