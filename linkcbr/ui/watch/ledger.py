"""What the author has been told, and so what is news."""

from linkcbr.ui.watch.messages import Fit, PageChange, PageEvent


class Ledger:
    def __init__(self, fit: Fit) -> None:
        self._standing, self._basis, self._only = dict(fit.proposals), fit.basis, fit.page
        self._told: set[str] = set()
        self._added: set[str] = set()  # since the last fit

    def after_changes(self, changes: list[PageChange]) -> list[PageEvent]:
        self._added.update(change.page for change in changes if change.cause == "added")
        events = map(self._event, changes)
        return [event for event in events if self._concerns(event)]

    def after_fit(self, fit: Fit) -> list[PageEvent]:
        """Every page that was reported is put right.

        Any edit nudges a few proposals on other pages across the threshold. Those wait until their page is saved,
        unless they come of a new page, a setting or a decision.
        """
        changes = []
        for name, proposals in fit.proposals.items():
            before = self._standing.get(name, [])
            known = {p.id for p in before}
            is_intended = fit.basis != self._basis and {p.id for p in proposals} != known
            leads_to_new_page = any(p.target in self._added for p in proposals if p.id not in known)
            if (name in self._told and proposals != before) or is_intended or leads_to_new_page:
                changes.append(PageChange(name, "relearnt", proposals))
        changes += [PageChange(name, "removed", []) for name in self._standing if name not in fit.proposals]
        self._standing = {name: [] for name in fit.proposals} | self._standing
        self._basis, self._added = fit.basis, set()
        return self.after_changes(changes)

    def _event(self, change: PageChange) -> PageEvent:
        name, proposals = change.page, change.proposals
        before = self._standing.pop(name, [])
        if change.cause == "removed":
            self._told.discard(name)
        else:
            self._standing[name] = proposals
            self._told.add(name)
        known, targets = {p.id for p in before}, {p.target for p in proposals}
        new = [p.id for p in proposals if p.id not in known]
        resolved = [p for p in before if p.target not in targets]
        return PageEvent(name, change.cause, proposals, new, resolved, change.broken, change.mends)

    def _concerns(self, event: PageEvent) -> bool:
        """When one page is watched: itself, and news of links to it."""
        if self._only in (None, event.page):
            return True
        return any(p.target == self._only for p in event.proposals if p.id in event.new)
