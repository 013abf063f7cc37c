"""The sites to learn from: the subfolders of one folder, as sites.toml describes them."""

import tomllib
from pathlib import Path

from linkcbr import Assistant, Settings
from linkcbr.site import Site

LIST_FILE = Path(__file__).with_name("sites.toml")


def site_folders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))


def read_site(folder: Path) -> Site:
    """A site that is not in the list is read from the top of its folder."""
    listed = tomllib.loads(LIST_FILE.read_text(encoding="utf-8")).get(folder.name, {})
    settings = Settings(language=listed.get("language"))
    return Assistant(folder / listed.get("project", "."), settings=settings, cache=False).site
