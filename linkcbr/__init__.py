"""Finds the links that a website or its documentation is missing, and writes them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"
__all__ = ["Assistant", "Document", "Documents", "LinkcbrError", "Proposal", "Settings", "Verdict"]

if TYPE_CHECKING:
    from linkcbr.assistant import Assistant
    from linkcbr.config import Settings
    from linkcbr.errors import LinkcbrError
    from linkcbr.model import Proposal, Verdict
    from linkcbr.read.documents import Document, Documents
else:

    def __getattr__(name: str) -> Any:
        """Imported on first use, so that `linkcbr --help` need not wait for them."""
        if name not in __all__:
            raise AttributeError(f"module 'linkcbr' has no attribute {name!r}")
        home = {"Document": "read.documents", "Verdict": "model"}.get(name, "assistant")
        return getattr(import_module(f"linkcbr.{home}"), name)
