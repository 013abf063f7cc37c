"""Finding real editors, and running VS Code in a browser."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest

from support.sites import write_files

FOLDER = Path(os.environ.get("LINKCBR_EDITORS", Path.home() / ".cache/linkcbr-editors"))
SEARCH_PATH = os.pathsep.join([str(FOLDER / "conda/bin"), os.environ["PATH"]])
PROGRAM = Path(sys.executable).with_name("linkcbr")
SETTINGS = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "chat.disableAIFeatures": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "extensions.autoCheckUpdates": False,
    "extensions.autoUpdate": False,
    "workbench.enableExperiments": False,
    "json.schemaDownload.enable": False,
}


def needed(found, what):
    if not found:
        give_up = pytest.fail if os.environ.get("LINKCBR_REQUIRE_EDITORS") else pytest.skip
        give_up(f"{what} is not installed; run `bash .ci/install-editors`")
    return found


def editor_program(name):
    return needed(shutil.which(name, path=SEARCH_PATH), name)


@contextmanager
def code_server(scratch, settings=(), trusts=True):
    """VS Code with the extension, on a port of this machine. The result gives the URL that opens a file."""
    program, extension = editor_program("code-server"), FOLDER / "linkcbr.vsix"
    needed(extension.is_file(), "the packaged extension")
    write_files(scratch, {"data/User/settings.json": json.dumps(SETTINGS | dict(settings))})
    places = {"config": "config.yaml", "user-data-dir": "data", "extensions-dir": "extensions"}
    command = [program, *(f"--{option}={scratch / name}" for option, name in places.items())]
    environment = os.environ | {"PATH": SEARCH_PATH, "EXTENSIONS_GALLERY": "{}", "XDG_DATA_HOME": str(scratch)}
    subprocess.run([*command, "--install-extension", extension], env=environment, check=True, capture_output=True)
    command += ["--auth=none", "--bind-addr=127.0.0.1:0", *["--disable-workspace-trust"] * trusts]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-proxy"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, process_group=0) as server:
        try:
            host = next(found[1] for line in server.stdout if (found := re.search(r"listening on http://(.+?)/", line)))

            def url_of(folder, file):
                payload = json.dumps([["openFile", f"vscode-remote://{host}{file}"]])
                return f"http://{host}/?{urlencode({'folder': folder, 'payload': payload})}"

            yield url_of
        finally:
            os.killpg(server.pid, signal.SIGTERM)
