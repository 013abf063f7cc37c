"""Whether a proposal that was shown earlier still fits the site."""

from linkcbr.model import Kind, Proposal
from linkcbr.read.template import Template
from linkcbr.site import Site


def why_outdated(site: Site, proposal: Proposal) -> str | None:
    page, target = site.pages[proposal.page], site.pages.get(proposal.target)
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
