"""When to look at a site again. File events are only hints: what changed is found by a scan."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from linkcbr.config import SETTINGS_FILE
from linkcbr.names import PAGE_SUFFIXES
from linkcbr.sources import NEVER_PUBLISHED

# How long it must have been quiet, in seconds:
AFTER_SAVE = 0.02
AFTER_VANISHING = 0.3  # a page is gone or empty, as it is for a moment while some editors save
AFTER_MANY = 0.7  # a checkout or a build is under way
WHILE_OPEN = 2.0  # a program has written to a page and has not closed it; only Linux tells
LONGEST_WAIT = 10.0  # for a quiet that never comes

MANY_PAGES = 20
POLL_SECONDS = 0.5


class Burst:
    """The events since the last look."""

    def __init__(self, now: float) -> None:
        self.first = self.last = now
        self.pages: set[str] = set()
        self.unfinished: set[str] = set()
        self.is_upheaval = False

    def due(self) -> float:
        if self.unfinished:
            quiet = WHILE_OPEN
        elif self.is_upheaval or len(self.pages) > MANY_PAGES:
            quiet = AFTER_MANY
        else:
            quiet = AFTER_SAVE if all(map(_has_content, self.pages)) else AFTER_VANISHING
        return min(self.last + quiet, self.first + LONGEST_WAIT)


class Activity(FileSystemEventHandler):
    """Events below some folders, and a poll by stat of those folders and of a few files elsewhere."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.warnings: list[str] = []
        self.expects_rebuild = False  # the pages are gone, so the next ones to come will be many
        self._clock = clock
        self._changed = threading.Condition()
        self._burst: Burst | None = None
        self._is_woken = self._has_new_folders = False
        self._open: set[str] = set()
        self._roots: list[str] = []
        self._identities: list[tuple[int, int] | None] | None = []
        self._observer: BaseObserver | None = None
        self._stamps: dict[str, object] = {}
        self._next_poll = clock()

    def follow(self, roots: list[str], inputs: Iterable[str]) -> None:
        self._stamps = {path: self._stamps[path] if path in self._stamps else _stamp(path) for path in inputs}
        if roots != self._roots:
            self._roots = roots
            self._observe()
            self.stir()  # for what was saved before

    def wait(self, until: float | None) -> bool:
        """True when it is time to look. False at the time `until`, or on `wake`, if nothing is happening."""
        while True:
            if self._clock() >= self._next_poll:
                self._poll()
            with self._changed:
                due = self._burst.due() if self._burst else self._clock() if self._is_woken else until
                now = self._clock()
                if due is None or due > now:
                    self._changed.wait(min(self._next_poll, due or self._next_poll) - now)
                    continue
                has_burst, self._burst, self._is_woken = self._burst is not None, None, False
            if self._has_new_folders:  # one that was moved here is not watched yet
                self._observe()
            return has_burst

    def wake(self) -> None:
        with self._changed:
            self._is_woken = True
            self._changed.notify()

    def close(self) -> None:
        if self._observer is not None:
            self._observer.stop()
            self._observer = None

    def on_any_event(self, event: FileSystemEvent) -> None:
        """On watchdog's thread, which any exception would end."""
        kind = event.event_type
        paths = [path for path in map(os.fsdecode, (event.src_path, event.dest_path)) if self._is_of_site(path)]
        if not paths or (event.is_directory and kind not in ("created", "moved", "deleted")):
            return
        pages = {path for path in paths if path.lower().endswith((*PAGE_SUFFIXES, ".txt"))}  # Sphinx may take that
        with self._changed:
            if kind == "opened":
                self._open |= pages
                return
            if kind not in ("created", "modified"):
                self._open -= pages
            if kind == "closed_no_write" or (kind in ("modified", "closed") and not pages):
                return  # reading changes nothing, and nor does writing to a file that is no page
            burst = self.stir()
            burst.pages |= pages
            burst.unfinished = (
                (burst.unfinished | pages) & self._open if kind == "modified" else burst.unfinished - pages
            )
            if event.is_directory:
                self._has_new_folders |= kind != "deleted"
                burst.is_upheaval |= kind == "deleted"

    def stir(self) -> Burst:
        """Have the site looked at soon. For any thread."""
        with self._changed:
            burst = self._burst = self._burst or Burst(self._clock())
            burst.last = self._clock()
            burst.is_upheaval |= self.expects_rebuild
            self._changed.notify()
            return burst

    def _is_of_site(self, path: str) -> bool:
        root = max((root for root in self._roots if path.startswith(root)), key=len, default="")
        parts = path[len(root) :].split(os.sep)  # noqa: PTH206 - this runs for every file that is read
        return bool(path) and not any(
            (part[:1] == "." and part != ".well-known") or part in NEVER_PUBLISHED for part in parts
        )

    def _poll(self) -> None:
        self._next_poll = self._clock() + POLL_SECONDS
        # When the folder is deleted or swapped its events end for good, and a new one may get the old one's inode.
        has_ended = self._observer is not None and not all(each.is_alive() for each in self._observer.emitters)
        if has_ended or list(map(_identity, self._roots)) != self._identities:
            self._observe()
            self.stir().is_upheaval = True
        stamps: dict[str, object] = {path: _stamp(path) for path in self._stamps}
        if stamps != self._stamps:
            self._stamps = stamps
            self.stir()

    def _observe(self) -> None:
        self.close()
        self._identities, self._has_new_folders, self._open = list(map(_identity, self._roots)), False, set()
        if not any(self._identities):
            return
        try:
            self._start(Observer())
        except (FileNotFoundError, NotADirectoryError):  # it is changing just now; the next poll tries again
            self._identities = None
        except OSError as error:
            self.warnings = [f"the system gives no file events here ({error.strerror}); looking once a second instead."]
            with suppress(OSError):
                self._start(PollingObserver())

    def _start(self, observer: BaseObserver) -> None:
        for root in filter(_identity, self._roots):
            observer.schedule(self, os.path.join(root, ""), recursive=True)  # noqa: PTH118 - a slash follows a symlink
        observer.start()
        self._observer = observer


def settings_files(folder: Path) -> list[Path]:
    """Every file that could hold the settings of a site in `folder`."""
    return [above / name for above in (folder, *folder.parents) for name in (SETTINGS_FILE, "pyproject.toml")]


def _has_content(path: str) -> bool:
    try:
        return Path(path).stat().st_size > 0
    except OSError:
        return False


def _identity(folder: str) -> tuple[int, int] | None:
    stamp = _stamp(folder)
    return stamp and stamp[:2]


def _stamp(path: str) -> tuple[int, int, int, int] | None:
    try:
        stat = os.stat(path)  # noqa: PTH116 - twice a second, for as long as the program runs
    except OSError:
        return None
    return stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns
