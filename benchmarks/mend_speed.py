"""Time one question to `mend`, and what 1,000 broken links add to a run, on a folder of HTML.

    python benchmarks/mend_speed.py SITE_FOLDER

The links are broken in a copy: a third lose their address, and the others get a slip in its path or its fragment.
"""

import argparse
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from linkcbr import Assistant
from linkcbr.model import Kind

BROKEN_LINKS, QUESTIONS, RUNS = 1000, 200, 3

_LINK = re.compile(rb'<a [^<>]*?href="([\w/.-]+\.html(?:#[^"]+)?)"[^<>]*>')


def break_links(folder: Path, count: int, rng: random.Random) -> None:
    """Only links in prose, each at its first place in its file."""
    pages = Assistant(folder, cache=False).site.pages.values()
    links = {
        (page.name, link.href.encode())
        for page in pages
        for link in page.links
        if link.block >= 0 and page.blocks[link.block].kind is Kind.PROSE and re.fullmatch(r"[\w/.#-]+", link.href)
    }
    for name, href in rng.sample(sorted(link for link in links if b".html" in link[1]), count):
        data = (folder / name).read_bytes()
        tag = next(tag for tag in _LINK.finditer(data) if tag[1] == href)
        slip = href + b"s" if b"#" in href else href.replace(b".html", b"s.html")
        new = b"<a>" if rng.random() < 1 / 3 else tag[0].replace(href, slip)
        (folder / name).write_bytes(data[: tag.start()] + new + data[tag.end() :])


def seconds(command: str, folder: Path) -> tuple[float, float]:
    """The least wall-clock time and the least CPU time of some runs."""
    runs = []
    for _ in range(RUNS):
        start, used = time.perf_counter(), sum(os.times()[2:4])
        arguments = [sys.executable, "-m", "linkcbr", command, str(folder), "--no-cache", "--format", "json"]
        subprocess.run(arguments, capture_output=True, check=True)
        runs.append((time.perf_counter() - start, sum(os.times()[2:4]) - used))
    return min(wall for wall, _ in runs), min(cpu for _, cpu in runs)


def time_questions(folder: Path, rng: random.Random) -> None:
    assistant = Assistant(folder, cache=False)
    links = [(page, link) for page in assistant.site.pages.values() for link in page.links if link.block >= 0]
    for method in (assistant.rank_places, assistant.places):
        walls, cpus = [], []
        for page, link in rng.sample(links, QUESTIONS + 1):
            start, used = time.perf_counter(), time.process_time()
            around = page.text[max(link.start - 80, 0) : link.start], page.text[link.end : link.end + 80]
            method(page.name, page.words(link), *around)
            walls.append(1000 * (time.perf_counter() - start))
            cpus.append(1000 * (time.process_time() - used))
        for kind, times in (("wall", walls[1:]), ("CPU", cpus[1:])):  # the first learns the site
            slow = statistics.quantiles(times, n=20)[-1]
            print(f"{method.__name__}, {kind}: median {statistics.median(times):.1f} ms, 95% within {slow:.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, rng = parser.parse_args().folder, random.Random(0)
    time_questions(folder, rng)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder, Path(scratch, "site")))
        times = {"suggest": seconds("suggest", copy)}
        break_links(copy, 1, rng)
        times["mend, 1 broken link"] = seconds("mend", copy)
        break_links(copy, BROKEN_LINKS, rng)
        times[f"mend, {BROKEN_LINKS:,} more"] = seconds("mend", copy)
    for name, (wall, cpu) in times.items():
        print(f"{name}: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main()
