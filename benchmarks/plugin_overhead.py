"""What the MkDocs plugin adds to the wall time of builds and rebuilds.

    python benchmarks/plugin_overhead.py PROJECT [PROJECT ...] [--runs 5]

PROJECT is a folder with an mkdocs.yml, and is copied first. Runs with and without the plugin take turns, and the
medians are compared.
"""

import argparse
import os
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linkcbr.generators.data import read_table
from linkcbr.generators.mkdocs.configuration import Configuration
from linkcbr.ui.formats import as_json

MKDOCS = (sys.executable, "-m", "mkdocs")
WITHOUT, WITH = "without.yml", "with.yml"

Times = dict[str, list[float]]


def configure(project: Path) -> Path:
    """Write both configurations, and return a page to edit."""
    own = Configuration(project / "mkdocs.yml", read_table)
    written = own.values.get("plugins", ["search"])
    listed = [{name: options} for name, options in written.items()] if isinstance(written, dict) else written
    plugins = [each for each in listed if "linkcbr" not in ([each] if isinstance(each, str) else each)]
    for name, chosen in ((WITHOUT, plugins), (WITH, [*plugins, "linkcbr"])):
        (project / name).write_text(as_json({"INHERIT": "mkdocs.yml", "plugins": chosen}), encoding="utf-8")
    pages = sorted(own.docs.rglob("*.md"), key=lambda path: path.stat().st_size)
    return pages[len(pages) // 2]


def edit(page: Path) -> None:
    with page.open("a", encoding="utf-8") as file:
        file.write("\nOne more sentence was written here.\n")


def build(project: Path, configuration: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([*MKDOCS, "build", "-f", configuration], cwd=project, capture_output=True, check=True)
    if b"the build goes on" in done.stderr:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start


def builds(project: Path, page: Path, cache: Path, runs: int) -> Times:
    times = defaultdict(list)
    build(project, WITHOUT)
    for _ in range(runs):
        shutil.rmtree(cache, ignore_errors=True)
        times["cold cache"].append(build(project, WITH))
        times[WITHOUT].append(build(project, WITHOUT))
        times["nothing changed"].append(build(project, WITH))
        edit(page)
        times["one page changed"].append(build(project, WITH))
    return times


@contextmanager
def serving(project: Path, configuration: str) -> Iterator[Iterator[str]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [*MKDOCS, "serve", "--livereload", "-f", configuration, "-a", address]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield server.stderr
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()


def time_of(log: Iterator[str], text: str) -> float:
    next(line for line in log if text in line)
    return time.perf_counter()


def rebuilds(project: Path, page: Path, runs: int) -> Times:
    times = defaultdict(list)
    for configuration, label in [(WITHOUT, WITHOUT), (WITH, "rebuild under serve")] * 2:
        with serving(project, configuration) as log:
            time_of(log, "Serving on")
            for _ in range((runs + 1) // 2):
                time.sleep(1)
                edit(page)
                start = time_of(log, "Building documentation")
                times[label].append(time_of(log, "Reloading browsers") - start)
    return times


def show(times: Times) -> None:
    usual = statistics.median(times.pop(WITHOUT))
    for label, measured in times.items():
        median = statistics.median(measured)
        print(f"  {label:20} {usual:5.2f} s without, {median:5.2f} s with: {median / usual - 1:+.0%}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # or in a background job the servers would ignore it
    for original in arguments.projects:
        with tempfile.TemporaryDirectory() as scratch:
            project, cache = shutil.copytree(original, Path(scratch, "project")), Path(scratch, "cache")
            os.environ["LINKCBR_CACHE_DIR"] = str(cache)
            page = configure(project)
            print(original)
            show(builds(project, page, cache, arguments.runs))
            show(rebuilds(project, page, arguments.runs))


if __name__ == "__main__":
    main()
