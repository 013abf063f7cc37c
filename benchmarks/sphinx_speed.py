"""The time of `suggest` on a Sphinx project's sources, over that of building them.

    python benchmarks/sphinx_speed.py DOCS [DOCS ...] [--sphinx-build PROGRAM] [--runs 3]

DOCS is a folder with a conf.py, which the build runs. PROGRAM must have the project's extensions. Empty
`intersphinx_mapping` first, or the build's time includes its downloads.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time


def seconds(*command: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="DOCS")
    parser.add_argument("--sphinx-build", default="sphinx-build", metavar="PROGRAM")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for folder in options.folders:
        builds, suggestions = [], []
        for _ in range(options.runs):
            with tempfile.TemporaryDirectory() as output:
                builds.append(seconds(options.sphinx_build, "-q", "-b", "html", folder, output))
            suggestions.append(seconds(sys.executable, "-m", "linkcbr", "suggest", folder, "--no-cache"))
        build, suggest = statistics.median(builds), statistics.median(suggestions)
        print(f"{folder}: suggest {suggest:.2f} s, sphinx-build {build:.1f} s, ratio {suggest / build:.2f}")


if __name__ == "__main__":
    main()
