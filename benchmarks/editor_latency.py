"""How fast `linkcbr lsp` answers typing, and what it costs when idle and over many edits. Linux only.

    python benchmarks/editor_latency.py SITE [--edits 1000]

SITE is a folder of HTML or a project. It is copied first. CPU time and memory include child processes.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from watch_latency import IDLE_SECONDS, cpu_seconds, megabytes, run, settle

from linkcbr import Assistant
from linkcbr.ui.lsp.diagnostics import PAUSE_SECONDS
from linkcbr.ui.lsp.project import IDLE_SECONDS as BEFORE_LEARNING

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.lsp import Editor

OPEN_PAGES = 10
COMPLETIONS = 100


def with_sentence(path: Path, text: str, sentence: str) -> str:
    """In the middle of an HTML page, and at the end of any other."""
    if not path.suffix.startswith(".htm"):
        return f"{text}\n\n{sentence}\n"
    middle = text.find("</p>", len(text) // 2)
    at = middle if middle >= 0 else text.rindex("</p>")
    return f"{text[:at]} {sentence}{text[at:]}"


def half_typed(path: Path, words: str) -> str:
    if path.suffix.startswith(".htm"):
        return f'For more, read <a href="‸">{words}</a>.'
    return f"For more, read :ref:`{words} <‸" if path.suffix == ".rst" else f"For more, read [{words}](‸"


def timed(label: str, editor: Editor, step: Callable[[], Path], goes_on: Callable[[int], bool]) -> None:
    """`step` types in a file. The next one waits for that file's diagnostics, as an author would stop to read."""
    times, cpu = [], cpu_seconds(editor.process.pid)
    while goes_on(len(times)):
        start = time.perf_counter()
        path = step()
        times.append((time.perf_counter() - start) * 1000)
        editor.diagnostics(path)
    cpu = (cpu_seconds(editor.process.pid) - cpu) * 1000 / len(times)
    spread = f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
    print(f"{label}: {spread}, {cpu:.0f} ms of CPU each, {megabytes(editor.process.pid):.0f} MB afterwards")


def measure(site: Path, edits: int) -> None:
    assistant, chance = Assistant(site), random.Random(0)
    pages = [page for page in assistant.site.pages.values() if len(page.text) > 1000 and page.title]
    paths = [
        path for page in chance.sample(pages, min(OPEN_PAGES, len(pages))) if (path := assistant.source_of(page.name))
    ]
    texts = {path: path.read_text() for path in paths}
    print(f"{len(assistant.site.pages):,} pages, {len(paths)} of them open; a pause is {PAUSE_SECONDS * 1000:.0f} ms")

    def edit() -> Path:
        path, sentence = chance.choice(paths), f"Step {chance.random()} is about {chance.choice(pages).title} as well."
        editor.type(path, with_sentence(path, texts[path], sentence))
        editor.diagnostics(path)
        return path

    def complete() -> Path:
        path = chance.choice(paths)
        assert editor.complete(path, with_sentence(path, texts[path], half_typed(path, chance.choice(pages).title)))
        return path

    start = time.perf_counter()
    with Editor() as editor:
        for path in paths:
            editor.open(path)
        editor.diagnostics(paths[0])
        print(f"start to first diagnostics: {time.perf_counter() - start:.1f} s")
        settle(editor.process.pid)
        for fifth in range(1, 6):
            timed(f"keystroke to diagnostics, to edit {fifth * edits // 5}", editor, edit, lambda n: n < edits // 5)
        timed("keystroke to completions", editor, complete, lambda n: n < COMPLETIONS)

        editor.save(paths[0])
        time.sleep(BEFORE_LEARNING)
        end = time.monotonic() + 3
        timed("keystroke to diagnostics, while learning again", editor, edit, lambda _: time.monotonic() < end)
        settle(editor.process.pid)
        before = cpu_seconds(editor.process.pid)
        time.sleep(IDLE_SECONDS)
        print(f"idle: {cpu_seconds(editor.process.pid) - before:.2f} s of CPU in {IDLE_SECONDS} s")


if __name__ == "__main__":
    run(measure, __doc__, "--edits", 1000)
