"""Whether a proposal that was shown earlier still fits the site."""

from linkcbr.model import Kind, Proposal
from linkcbr.propose.index.editions import may_be_source, may_be_target, original_of
from linkcbr.read.template import Template
from linkcbr.site import Site


def why_outdated(site: Site, proposal: Proposal, now: float) -> str | None:
    """None if the site would still take the link."""
    page, target = site.pages.get(proposal.page), site.pages.get(proposal.target)
    if page is None:
        return f"{proposal.page} is no longer a page of this site."
    if not may_be_source(site, page):
        return f"{proposal.page} no longer takes proposals: it has opted out, or is empty, a redirect or a copy."
    if target and not may_be_target(target, now):
        return f"{proposal.target} no longer takes links: it is a draft, has expired or has opted out."
    if target and (site.is_redirect(target.name) or original_of(site, target)):
        return f"{proposal.target} now stands for another page; run `suggest` again."
    if target is None and "://" not in proposal.target:
        return f"{proposal.target} is no longer a page of this site."
    if target and proposal.fragment and proposal.fragment not in target.ids and not target.has_unseen_ids:
        return f"{proposal.target} no longer has the section #{proposal.fragment}; run `suggest` again."
    own = [link for link in page.links if link.block >= 0 and site.resolve(page, link.href).target == proposal.target]
    # A menu in unmarked HTML reads as prose until it is seen to repeat across the site.
    blocks = Template(site.pages.values()).strip(page).blocks if own else ()
    if any(blocks[link.block].kind is Kind.PROSE for link in own):
        return f"{proposal.page} links to {proposal.target} already."
    return None


def is_reworded(site: Site, proposal: Proposal) -> bool:
    """Whether the words around the phrase have changed."""
    quote, words = proposal.quote, " ".join(site.pages[proposal.page].text.split())
    return quote is not None and (quote.before + quote.phrase + quote.after).strip() not in words
