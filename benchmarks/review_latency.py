"""How long the review page takes to make, to answer a decision, and to be made again after it.

    python benchmarks/review_latency.py SITE [--decisions 3]

SITE is a folder of HTML or a project. It is copied first. The times leave out the browser and the HTTP server.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from linkcbr import Assistant
from linkcbr.ui.process import tune_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("site", type=Path)
    parser.add_argument("--decisions", type=int, default=3, help="how many of each kind")
    arguments = parser.parse_args()
    tune_process()  # before numpy is loaded
    from linkcbr.ui.review.desk import Desk, Request
    from linkcbr.ui.review.live_report import LiveReport

    seconds = defaultdict(list)

    def timed(name: str, step: Callable[[], object]) -> None:
        start = time.perf_counter()
        step()
        seconds[name].append(time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(LINKCBR_CACHE_DIR=f"{folder}/cache", LINKCBR_DATA_DIR=f"{folder}/data")
        assistant = Assistant(shutil.copytree(arguments.site, Path(folder, "site"), symlinks=True), reviewer="timer")
        report = LiveReport(assistant, desk := Desk(assistant))
        timed("first page", report.page)
        ids = (proposal.id for proposal in assistant.propose() if proposal.source)
        for action in ("reject", "accept") * arguments.decisions:
            timed(action, partial(desk.decide, Request(action, [next(ids)])))
            timed(f"page after {action}", report.page)
            timed("look for changes", report.version)
    for name, times in seconds.items():
        print(f"{name:20} {median(times):7.3f} s")


if __name__ == "__main__":
    main()
