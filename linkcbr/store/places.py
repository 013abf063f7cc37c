"""The folders that stored data lives in."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

DOT_FOLDER = ".linkcbr"


class Place(Struct, frozen=True):
    """Decisions are written to `folder`. They are also read from `earlier`, where they would have gone before the
    project gained its settings file or its repository.
    """

    folder: Path
    earlier: tuple[Path, ...] = ()
    is_shared: bool = False  # in the project, and so fit to commit
    bookmark: Path | None = None  # a file that names a private folder, by which a moved checkout finds it again

    def create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.bookmark is not None and not self.bookmark.exists():
            with suppress(OSError):  # a read-only repository
                self.bookmark.write_text(self.folder.name, encoding="utf-8")


def data_home() -> Path:
    """The user's own folder for what must outlive the cache."""
    if chosen := os.environ.get("LINKCBR_DATA_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("linkcbr")
