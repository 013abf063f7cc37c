"""The errors that linkcbr raises for bad input."""

from pathlib import Path


class LinkcbrError(Exception):
    """Something the user can mend. The message is one sentence, and names the remedy."""

    def __init__(self, message: str, path: Path | str | None = None, line: int | None = None) -> None:
        super().__init__(message, path, line)
        self.message, self.path, self.line = message, path, line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message


class PageError(LinkcbrError):
    """One page cannot be read. The run goes on without it."""


class EditError(LinkcbrError):
    """One link cannot be written. The others go on without it."""
