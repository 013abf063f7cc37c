"""How fast `linkcbr watch` answers a save, and what it costs when idle and over many saves. Linux only.

    python benchmarks/watch_latency.py SITE [--saves 500]

SITE is a folder of HTML or a Markdown project. It is copied first. CPU time and memory include child processes.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkcbr import Assistant

IDLE_SECONDS = 10
PAUSES = 10  # saves made while it is learning again


def family(pid: int) -> list[list[str]]:
    """The fields of /proc/PID/stat after the name, for a process and its descendants."""
    found = []
    with suppress(OSError):
        found.append(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split())
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            found += [fields for child in children.read_text().split() for fields in family(int(child))]
    return found


def cpu_seconds(pid: int) -> float:
    return sum(int(ticks) for fields in family(pid) for ticks in fields[11:15]) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    return sum(int(fields[21]) for fields in family(pid)) * os.sysconf("SC_PAGE_SIZE") / 1e6


def settle(pid: int) -> None:
    """Wait until it has learnt again."""
    before = -1.0
    while (now := cpu_seconds(pid)) - before > 0.05:
        before = now
        time.sleep(2)


def save(watch: subprocess.Popen[bytes], name: str, path: Path, original: bytes, number: int) -> float:
    """Milliseconds from the save to its answer."""
    sentence = f"This sentence was written in save {number}. ".encode()
    if path.suffix.startswith(".htm"):
        changed = original.replace(b"</p>", b" " + sentence + b"</p>")
    else:
        changed = original + b"\n\n" + sentence
    start = time.perf_counter()
    path.write_bytes(changed)
    for line in watch.stdout or ():
        event = json.loads(line)
        if (event["page"], event["cause"]) == (name, "saved"):
            return (time.perf_counter() - start) * 1000
    sys.exit("watch ended early")


def measure(site: Path, saves: int) -> None:
    assistant = Assistant(site)
    sources = {name: assistant.source_of(name) for name, page in assistant.site.pages.items() if len(page.text) > 1000}
    pages = [(name, path, path.read_bytes()) for name, path in sources.items() if path]
    pages = [page for page in pages if b"</p>" in page[2] or not page[1].suffix.startswith(".htm")]
    choose = random.Random(0).choice
    command = [sys.executable, "-m", "linkcbr", "watch", str(site), "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as watch:
        try:
            assert watch.stdout and json.loads(watch.stdout.readline()) == {"event": "ready"}
            times, memory = [], [megabytes(watch.pid)]
            for number in range(1, saves + 1):
                times.append(save(watch, *choose(pages), number))
                if number % max(saves // 5, 1) == 0:
                    memory.append(megabytes(watch.pid))
            busy = []
            for number in range(PAUSES):
                time.sleep(1.2 + number / 10)
                busy.append(save(watch, *choose(pages), -number))
            settle(watch.pid)
            before = cpu_seconds(watch.pid)
            time.sleep(IDLE_SECONDS)
            idle, last = cpu_seconds(watch.pid) - before, megabytes(watch.pid)
        finally:
            watch.terminate()
    print(f"{len(assistant.site.pages):,} pages, {saves} saves")
    print(f"save to answer: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"  while learning again: median {statistics.median(busy):.0f} ms, slowest {max(busy):.0f} ms")
    print(f"idle: {idle:.2f} s of CPU in {IDLE_SECONDS} s")
    print(f"memory, at the start and after each fifth of the saves: {', '.join(f'{size:.0f}' for size in memory)} MB")
    print(f"  once idle: {last:.0f} MB")


def run(benchmark: Callable[[Path, int], None], description: str, option: str, default: int) -> None:
    """On a copy of the site that the command line names. `option` says how many changes are made."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("site", type=Path)
    parser.add_argument(option, dest="count", type=int, default=default)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LINKCBR_CACHE_DIR"] = str(Path(scratch, "cache"))
        benchmark(
            shutil.copytree(arguments.site, Path(scratch, "site"), ignore_dangling_symlinks=True), arguments.count
        )


if __name__ == "__main__":
    run(measure, __doc__, "--saves", 500)
