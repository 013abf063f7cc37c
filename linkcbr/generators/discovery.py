"""Finding the projects in and around a folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from linkcbr.generators.base import Generator
from linkcbr.generators.registry import GENERATORS, UNREAD, Kind
from linkcbr.names import FIXTURES
from linkcbr.sources import NEVER_PUBLISHED, Sources, checkout_of, ignored_below

MAX_DEPTH = 4  # of a project below the folder that was named

# A whole site in one of these is there to be copied, or to show a theme.
_SAMPLES = ("example", "examples", "examplesite", "sample", "samples", "demo", "demos", "template", "templates",
            "starter", "starters", "theme", "themes")  # fmt: skip

Kinds = Sequence[Kind]


def project_in(folder: Path, sources: Sources, kinds: Kinds = GENERATORS) -> Generator | None:
    """The project whose configuration lies in `folder`."""
    return next((kind.load()(folder, sources) for kind in kinds if kind.is_in(folder)), None)


def projects_above(path: Path, sources: Sources, kinds: Kinds = GENERATORS) -> Iterator[Generator]:
    """Those in the folders that hold `path`, the nearest first, as far as the top of its checkout."""
    given = path.absolute()
    real = path.resolve() if path.is_dir() else path.parent.resolve()
    for folder in dict.fromkeys([*_up_to_checkout(given), *_up_to_checkout(real)]):
        if ".." not in folder.parts and (project := project_in(folder, sources, kinds)):
            yield project


def name_in(project: Generator, path: Path) -> str | None:
    """What the project calls a file or folder among its pages, however the way there is spelt."""
    name = project.name_of(path.absolute())
    if name is None:
        real, root = path.resolve() if path.is_dir() else path.parent.resolve() / path.name, project.root.resolve()
        name = real.relative_to(root).as_posix() if real.is_relative_to(root) else None
    return name


def projects_below(folder: Path, sources: Sources, kinds: Kinds = GENERATORS) -> list[Path]:
    """The folders of those that are somebody's site, rather than a fixture, an example or something ignored."""
    markers = {name.partition("/")[0] for kind in kinds for name in (*kind.configurations, *kind.folders)}
    found: list[Path] = []
    level = _subfolders(folder, sources)[0]
    for _ in range(MAX_DEPTH):
        deeper = []
        for each in level:
            subfolders, names = _subfolders(each, sources)
            if not markers.isdisjoint(names) and any(kind.is_in(each) for kind in kinds):
                found.append(each)
            elif "pyvenv.cfg" not in names:
                deeper += subfolders
        level = deeper
    ignored = ignored_below(folder) if found else ()
    return [each for each in found if not f"{each.relative_to(folder).as_posix()}/".startswith(ignored)]


def unread_generator_of(folder: Path) -> tuple[Kind, Path] | None:
    """The generator that publishes `folder` and its project's folder, if linkcbr does not know its sources."""
    candidates = (folder, folder / "docs", *_up_to_checkout(folder)[1:2])
    return next(((kind, each) for kind in UNREAD for each in candidates if kind.is_in(each)), None)


def _up_to_checkout(path: Path) -> list[Path]:
    above, top = [path, *path.parents], checkout_of(path)
    # Its parent too: a folder of pages may be a checkout of its own, or a submodule.
    return above if top is None else above[: above.index(top) + 2]


def _subfolders(folder: Path, sources: Sources) -> tuple[list[Path], list[str]]:
    """Those worth searching, and the names of all that the folder holds."""
    try:
        entries = sources.entries_of(str(folder))
    except OSError:
        return [], []
    wanted = (entry for entry in entries if entry.is_dir(follow_symlinks=False) and not _is_passed_over(entry.name))
    return [Path(entry.path) for entry in wanted], [entry.name for entry in entries]


def _is_passed_over(name: str) -> bool:
    name = name.lower()
    is_sample = name in _SAMPLES or name.endswith(("_template", "-template"))
    return is_sample or name[0] == "." or name in FIXTURES or name in NEVER_PUBLISHED
