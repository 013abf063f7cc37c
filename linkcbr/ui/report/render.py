"""From an audit to its page. All of the site's own text goes through Jinja's escaping, or into the page as JSON."""

import base64
import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from msgspec.structs import replace

from linkcbr import __version__
from linkcbr.audit.kinds import TITLES
from linkcbr.audit.site_audit import Audit
from linkcbr.decisions.current import plain_phrase
from linkcbr.model import Position
from linkcbr.ui.listing import link_of
from linkcbr.ui.report import chapters, charts, priorities
from linkcbr.ui.terminal import counted, percent, place, safe

_HERE = Path(__file__).parent
_ASSETS = ("report.css", "pictures.css", "lists.js", "address.js", "neighbourhood.js", "report.js")


class Review(NamedTuple):
    """What turns the report into a page on which to decide, and which may talk to its server."""

    assets: Sequence[Path]
    version: int
    accepted: Collection[tuple[str, str]]  # pages and targets
    obstacle: str | None  # why no link can be written


def render(audit: Audit, review: Review | None = None, apply_command: str | None = None) -> str:
    """`apply_command` is what writes a link of this site, once an id is added. None if nothing does."""
    early_script = (_HERE / "static" / "theme.js").read_text(encoding="utf-8")
    assets = [*(_HERE / "static" / name for name in _ASSETS), *(review.assets if review else ())]
    style, script = (
        "\n".join(path.read_text(encoding="utf-8") for path in assets if path.suffix == suffix)
        for suffix in (".css", ".js")
    )
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(early_script)} {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if review else "")
    )
    facts = {page.page: page for page in audit.pages}
    linked = Counter(name for page in audit.pages for name in page.backlinks)
    return (
        _environment()
        .get_template("report.html")
        .render(
            audit=audit,
            facts=facts,
            links_out=linked,
            proposed=Counter(proposal.page for proposal in audit.proposals),
            sections=charts.section_names(audit),
            priorities=priorities.priorities(audit, facts),
            trust=priorities.trust_sentence(audit.trust),
            chapters=chapters.chapters(audit, facts),
            matrix=charts.matrix(audit, facts),
            depths=charts.depths(audit),
            curves=charts.curves(audit.trust),
            graph=charts.graph(audit),
            review=review,
            policy=policy,
            style=Markup(style),
            early_script=Markup(early_script),
            script=Markup(script),
            apply_command=apply_command,
        )
    )


def _place(source: Position | None, page: str) -> str:
    """A report is passed round, so it leaves out the folders of the machine that made it."""
    if source and (path := Path(source.path)).is_absolute():
        source = replace(source, path="/".join(path.parts[1:][-page.count("/") - 1 :]))
    return place(source, page)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
    environment.filters.update(counted=counted, percent=percent, link_of=link_of, number="{:,}".format)
    environment.filters.update(plain_phrase=plain_phrase)
    environment.globals.update(zip=zip)
    environment.globals.update(place=_place, missing_part=chapters.missing_part, titles=TITLES, release=__version__)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
