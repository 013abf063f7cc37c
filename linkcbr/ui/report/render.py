"""From an audit to its page. All of the site's own text goes through Jinja's escaping, or into the page as JSON."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from linkcbr import __version__
from linkcbr.audit.kinds import TITLES
from linkcbr.audit.site_audit import Audit
from linkcbr.ui.listing import link_of
from linkcbr.ui.report import chapters, charts, priorities
from linkcbr.ui.terminal import counted, percent, place, safe

_HERE = Path(__file__).parent
_ASSETS = ("report.css", "pictures.css", "lists.js", "neighbourhood.js", "report.js")


def render(audit: Audit, review_assets: Sequence[Path] = (), version: str = "") -> str:
    """With `review_assets`, proposals have buttons, and the page may talk to its server about this `version`."""
    assets = [*(_HERE / "static" / name for name in _ASSETS), *review_assets]
    style, script = (
        "\n".join(path.read_text(encoding="utf-8") for path in assets if path.suffix == suffix)
        for suffix in (".css", ".js")
    )
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'" + ("; connect-src 'self'" if review_assets else "")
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
            curves=charts.curves(audit.trust.replay),
            graph=charts.graph(audit),
            is_review=bool(review_assets),
            version=version,
            policy=policy,
            style=Markup(style),
            script=Markup(script),
        )
    )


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
    environment.globals.update(place=place, missing_part=chapters.missing_part, titles=TITLES, release=__version__)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment
