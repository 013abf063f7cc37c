"""Finding and opening the project that Markdown files belong to."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from linkcbr.read.markdown.dialect import Dialect

if TYPE_CHECKING:
    from linkcbr.read.folder import Layout
    from linkcbr.read.markdown.configuration import Configuration

CONFIGURATIONS = ("zensical.toml", "properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")


def open_project(folder: Path) -> "Layout":
    """A folder with a generator's configuration, or else a plain folder of Markdown."""
    if path := configuration_file(folder):
        from linkcbr.read.markdown.mkdocs import MkDocsProject

        return MkDocsProject(path)
    from linkcbr.read.markdown.plain import PlainFolder

    return PlainFolder(folder)


def find_project(path: Path) -> Path | None:
    """`path` if it has a configuration, or else the folder of the one whose docs folder is or holds `path`."""
    if configuration_file(path):
        return path
    if path.name in CONFIGURATIONS and path.is_file():
        return path.parent
    configuration = configuration_for(path)
    return configuration.path.parent if configuration else None


def configuration_file(folder: Path) -> Path | None:
    return next((folder / name for name in CONFIGURATIONS if (folder / name).is_file()), None)


def configuration_for(path: Path) -> "Configuration | None":
    """The configuration whose docs folder is or holds `path`."""
    real = path.resolve() if path.is_dir() else path.parent.resolve()
    for folder in dict.fromkeys([*path.absolute().parents, *real.parents]):
        if ".." not in folder.parts and (file := configuration_file(folder)):
            stat = file.stat()
            configuration = _configuration(file, stat.st_mtime_ns, stat.st_size)
            if real.is_relative_to(configuration.docs.resolve()) or path.absolute().is_relative_to(configuration.docs):
                return configuration
    return None


def dialect_of(path: Path) -> Dialect:
    configuration = configuration_for(path)
    return configuration.dialect if configuration else Dialect()


@lru_cache(maxsize=8)
def _configuration(file: Path, *stamp: int) -> "Configuration":
    from linkcbr.read.markdown.configuration import Configuration

    return Configuration(file)
