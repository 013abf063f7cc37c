"""Each stage of the ranker does its job. Each test fails if its stage is switched off."""

from dataclasses import replace

import numpy as np
import pytest
from support.encyclopedia import Encyclopedia, hub, name
from support.orchard import GRAFTING, orchard

from linkcbr import Assistant, Document, Documents, LinkcbrError, Settings
from linkcbr.cbr.casebase import CaseBase
from linkcbr.propose.engine import Engine
from linkcbr.propose.order import Wanted
from linkcbr.propose.rank.ranker import Ranker, shipped_ranker

DRAFTS = range(20, 36)


def chances(site, pages=DRAFTS):
    found = site.assistant().propose(map(name, pages), top=99, min_probability=0)
    return {(p.page, p.target): p.probability for p in found}


def margin(site):
    """The mean probability of the drafts' links, less that of as many of the likeliest other proposals."""
    found = chances(site)
    right = [found.pop((name(page), target), 0) for page in DRAFTS for target in site.links[name(page)]]
    return np.mean(right) - np.mean(sorted(found.values())[-len(right) :])


def test_most_hidden_links_are_shown_and_the_likeliest_proposals_are_right():
    site = Encyclopedia(DRAFTS)
    shown = [p.target in site.links[p.page] for p in site.assistant().propose(map(name, DRAFTS))]
    assert np.mean(shown[:40]) > 0.85
    assert sum(shown) / sum(len(site.links[name(page)]) for page in DRAFTS) > 0.7


def test_the_fit_learns_a_habit_that_other_sites_lack(monkeypatch):
    site = Encyclopedia(DRAFTS, links_afar=True)
    fitted = margin(site)
    monkeypatch.setattr(Ranker, "fitted", lambda ranker, _: ranker)
    assert fitted > margin(site) + 0.1


def test_the_case_base_raises_what_pages_with_these_keywords_link_to(monkeypatch):
    def of_hubs():
        found = chances(Encyclopedia(DRAFTS))
        return np.mean([found.get((name(page), name(hub(page))), 0) for page in DRAFTS])

    monkeypatch.setattr(Ranker, "fitted", lambda ranker, _: ranker)
    with_cases, classify = of_hubs(), CaseBase.classify
    monkeypatch.setattr(CaseBase, "classify", lambda *arguments: 0 * classify(*arguments))
    assert with_cases > 1.2 * of_hubs()


def test_on_a_tiny_site_a_title_is_likely_whatever_the_networks_say():
    shipped = shipped_ranker()
    never = {
        part: replace(network, output=np.append(0 * network.output[:-1], -9).astype(np.float32))
        for part, network in (("phrases", shipped.phrases), ("pairs", shipped.pairs))
    }
    site = Assistant(Documents(Document(*each) for each in orchard().items())).site
    [found] = Engine(site, Settings(), now=0, ranker=replace(shipped, **never)).propose(site, site.pages, Wanted(0.4))
    assert found.phrase == GRAFTING


def test_what_an_author_passed_over_is_less_likely_than_the_networks_say(monkeypatch):
    site = Encyclopedia()
    corrected = sum(chances(site).values())
    monkeypatch.setattr("linkcbr.propose.rank.ranker.odds_of_oversight", lambda found: np.ones(len(found.pair)))
    assert corrected < 0.98 * sum(chances(site).values())


@pytest.mark.parametrize("network", ["phrases", "pairs"])
def test_weights_for_other_features_are_refused(network, tmp_path):
    shipped = shipped_ranker()
    weights = getattr(shipped, network)
    renamed = replace(weights, features=("no such feature", *weights.features[1:]))
    replace(shipped, **{network: renamed}).save(tmp_path / "ranker.npz")
    site = Assistant(Documents(Document(*each) for each in orchard().items())).site
    engine = Engine(site, Settings(), now=0, ranker=shipped_ranker(tmp_path / "ranker.npz"))
    with pytest.raises(LinkcbrError, match="no such feature"):
        engine.propose(site, site.pages, Wanted(0))
