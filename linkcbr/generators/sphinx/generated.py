"""What a build may add to the sources. A link that could mean any of it is not checked."""

import posixpath
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from linkcbr.errors import PageError
from linkcbr.formats.rst import directives
from linkcbr.generators.data import glob_matcher
from linkcbr.names import folder_of
from linkcbr.sources import ignored_below, walk

if TYPE_CHECKING:
    from linkcbr.generators.sphinx.generator import Sphinx

_ADDS_NO_LABELS = re.compile(
    r"sphinx\.ext\.(?!auto(?!sectionlabel)|intersphinx|apidoc).*|myst_parser|.*_theme|sphinxext\.(?:opengraph|rediraffe)|"
    r"sphinx_(?:copybutton|design|inline_tabs|tabs\.tabs|togglebutton|issues|sitemap|reredirects|favicon)|"
    r"sphinxcontrib\.(?:mermaid|spelling|jquery)|notfound\.extension|sphinx_autodoc_typehints"
)
_READS_DOCSTRINGS = ("sphinx.ext.autodoc", "sphinx.ext.autosummary")
_ADDS_PAGES = re.compile(r"autosummary|autoapi|apidoc|autodoc2|gallery|automodapi|exhale|ablog|collections")
_CODE_THAT_ADDS_LABELS = re.compile(
    r"\.(?:connect|setup_extension|add_(?:directive|transform|domain))|import .*\bsetup\b"
)
_CODE_THAT_ADDS_PAGES = re.compile(r"""apidoc|builder-inited|subprocess|os\.system|shutil|write_text|["']w[bt+]?["']""")
_CODE_SUFFIXES = (".py", ".pyi", ".pyx", ".pxi", ".c", ".cc", ".cpp", ".h", ".hpp", ".rs")
_LABEL = re.compile(rb"\.\. _`?([^`:\n]+)`?:")


class Generated:
    def __init__(self, project: "Sphinx") -> None:
        self._project = project

    def may_be_page(self, name: str, folders: Collection[str]) -> bool:
        """Extensions write their pages apart from the `folders` that hold the author's, or name them after modules."""
        is_apart = folder_of(name) not in folders or "." in posixpath.basename(self._project.document_of(name))
        return (is_apart and self._adds_pages) or self.is_ignored(name)

    def may_be_label(self, name: str | None) -> bool:
        """None stands for a term, or for anything else that a label could be mistaken for."""
        if self._adds_labels:
            return True
        if set(_READS_DOCSTRINGS).isdisjoint(self._project.extensions):
            return False
        has_more = "sphinx.ext.autosectionlabel" in self._project.extensions
        return name is None or has_more or self._labels_in_code is None or name.lower() in self._labels_in_code

    @cached_property
    def is_ignored(self) -> Callable[[str], bool]:
        """Whether git ignores the file of this name, as it does those that a script writes before the build."""
        root = self._project.root.resolve()
        tests = [
            (glob_matcher(text.splitlines(), ".gitignore", folder / ".gitignore"), root.relative_to(folder))
            for folder in (root, *root.parents)
            if (text := self._project.read_included(folder / ".gitignore").text)
        ]
        return lambda name: any(matches((below / name).as_posix()) for matches, below in tests)

    @cached_property
    def _adds_pages(self) -> bool:
        configuration = self._project.configuration
        is_by_extension = any(map(_ADDS_PAGES.search, self._project.extensions))
        return is_by_extension or not configuration.is_whole or bool(_CODE_THAT_ADDS_PAGES.search(configuration.code))

    @cached_property
    def _adds_labels(self) -> bool:
        """In any other way than from docstrings."""
        configuration, harmless = self._project.configuration, [*_READS_DOCSTRINGS]
        if "*" in configuration.texts("intersphinx_disabled_reftypes") or not configuration.has("intersphinx_mapping"):
            harmless.append("sphinx.ext.intersphinx")
        others = (name for name in self._project.extensions if name not in harmless)
        has_code = any(code.search(configuration.code) for code in (_CODE_THAT_ADDS_LABELS, _CODE_THAT_ADDS_PAGES))
        return has_code or not configuration.is_known("extensions") or not all(map(_ADDS_NO_LABELS.fullmatch, others))

    @cached_property
    def _labels_in_code(self) -> set[str] | None:
        """None if the code that the project documents is not in its checkout."""
        top, labels, has_code = self._project.checkout, set[str](), False
        ignored = frozenset(ignored_below(top))
        for name, entry in walk(top, [], lambda folder: folder in ignored):
            if name.endswith(_CODE_SUFFIXES) and not name.endswith("conf.py"):
                has_code = True
                with suppress(OSError, PageError):
                    found = _LABEL.findall(self._project.sources.read(entry.path))
                    labels.update(directives.label_name(label.decode(errors="replace")) for label in found)
        return labels if has_code else None
