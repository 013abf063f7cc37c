"""From chosen mends to checked changes of their files. Nothing here writes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from linkcbr import hrefs
from linkcbr.edit.editable import Editable
from linkcbr.edit.plan import Change, Plan, Refusal
from linkcbr.edit.positions import Occurrence, Positions
from linkcbr.edits import TextEdit
from linkcbr.errors import EditError
from linkcbr.mend.mender import Listed
from linkcbr.mend.model import Choice
from linkcbr.names import is_page_name
from linkcbr.site import Site


def plan_mends(site: Site, positions: Positions, mends: Iterable[Listed], ids: Iterable[str], plan: Plan) -> Plan:
    """`plan` with the choices of these `ids` as well. Of two choices for one link, the earlier wins."""
    refused, changes = list(plan.refused), {change.path: change for change in plan.changes}
    by_file: dict[Path, list[tuple[Listed, Choice, Occurrence]]] = defaultdict(list)
    known = {choice.id: (listed, choice) for listed in mends for choice in listed.mend.choices}
    for key in ids:
        if key not in known:
            refused.append(Refusal(key, "no mend has this id now; run `linkcbr mend` again on the same path."))
            continue
        listed, choice = known[key]
        if occurrence := listed.link.occurrence:
            by_file[occurrence.file.path.resolve()].append((listed, choice, occurrence))
        else:
            why = f"the link was not found in a source of {listed.mend.page}; write the address by hand."
            refused.append(Refusal(choice.id, why))
    editable = Editable(site, positions, by_file)
    for path, wanted in sorted(by_file.items()):
        file = wanted[0][2].file
        data, edits = (changes[path].after, dict(changes[path].edits)) if path in changes else (file.data, {})
        for listed, choice, occurrence in wanted:
            earlier, href = [edit for made in edits.values() for edit in made], listed.hrefs[choice.id]
            try:
                editable.check(file, listed.link.page)
                if not _is_in_menu(occurrence):
                    editable.check_link(file, choice.target, href)
                made = _edits(occurrence, href, earlier)
                data, edits[choice.id] = file.with_edits([*earlier, *made]), made
            except EditError as error:
                refused.append(Refusal(choice.id, error.message))
        if edits:
            changes[path] = Change(path, file.data, data, tuple(edits), edits)
    return Plan(list(changes.values()), refused)


def _edits(occurrence: Occurrence, href: str, earlier: list[TextEdit]) -> list[TextEdit]:
    if _is_in_menu(occurrence):
        edits = _menu_edits(occurrence, hrefs.as_written(href))
    else:
        edits = [occurrence.file.source.address_edit(occurrence.link, href)]
    if {edit.start for edit in edits} & {edit.start for edit in earlier}:
        raise EditError("another choice was written for this link; give one id for each link.")
    return edits if _is_in_menu(occurrence) else occurrence.file.source.change_link(occurrence.link, href, earlier)


def _is_in_menu(occurrence: Occurrence) -> bool:
    return hrefs.split_tag(occurrence.link.href)[0] == hrefs.PAGE


def _menu_edits(occurrence: Occurrence, entry: str) -> list[TextEdit]:
    """A configuration may name a file in other lists too, as a redirect's target for one. Each of them changes.

    A key is left alone, and so is a name without a suffix that stands twice, as one of them may be a mere word.
    """
    text = occurrence.file.text
    old = text[slice(*occurrence.link.address)]
    mentions = re.finditer(rf"""(?:(?<![\w/.-])|(?<=[^\w/.-]\./)){re.escape(old)}(?![\w/.-]|["']?:)""", text)
    spans = [each.span() for each in mentions if "#" not in text[text.rfind("\n", 0, each.start()) + 1 : each.start()]]
    if not re.fullmatch(r"\w[\w/.-]*", entry) or not spans or (spans[1:] and not is_page_name(old)):
        raise EditError("this entry of the menu cannot be changed safely; change it by hand.")
    return [TextEdit(*span, entry) for span in spans]
