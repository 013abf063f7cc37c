"""Each stage of the ranker does its job. Each test fails if its stage is switched off."""

from dataclasses import replace

import numpy as np
import pytest
from support.encyclopedia import Encyclopedia, hub, name
from support.orchard import GRAFTING, orchard
from support.sites import html_page

from linkcbr import Assistant, Document, Documents, LinkcbrError, Settings
from linkcbr.cbr.casebase import CaseBase
from linkcbr.cbr.link_cases import LinkCases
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


def test_the_case_base_knows_what_pages_with_these_keywords_link_to_and_is_heeded(monkeypatch):
    site = Encyclopedia(DRAFTS)
    assistant = site.assistant()
    found = {p.target: p for p in assistant.propose([name(20)], top=99, min_probability=0)}
    scores = {target: assistant.explain(p.id).evidence.case_score for target, p in found.items()}
    assert max(scores, key=scores.get) == name(hub(20))

    monkeypatch.setattr(Ranker, "fitted", lambda ranker, _: ranker)
    with_cases, classify = chances(site), CaseBase.classify
    monkeypatch.setattr(CaseBase, "classify", lambda *arguments: 0 * classify(*arguments))
    assert max(abs(with_cases.get(pair, 0) - chance) for pair, chance in chances(site).items()) > 0.03


def test_on_a_tiny_site_a_title_is_likely_whatever_the_networks_say():
    shipped = shipped_ranker()
    never = {
        part: replace(network, output=np.append(0 * network.output[:-1], -9).astype(np.float32))
        for part, network in (("phrases", shipped.phrases), ("pairs", shipped.pairs))
    }
    site = Assistant(Documents(Document(*each) for each in orchard().items())).site
    [found] = Engine(site, Settings(), now=0, ranker=replace(shipped, **never)).propose(site, site.pages, Wanted(0.4))
    assert found.phrase == GRAFTING


def test_the_judgement_of_worth_counts_more_on_finished_text_than_on_new():
    shipped, site = shipped_ranker(), Encyclopedia().assistant().site

    def total(log_odds, as_new_text):
        worth = replace(shipped.worth, output=np.append(0 * shipped.worth.output[:-1], log_odds).astype(np.float32))
        engine = Engine(site, Settings(), now=0, ranker=replace(shipped, worth=worth))
        return sum(p.probability for p in engine.propose(site, site.pages, Wanted(0, as_new_text=as_new_text)))

    assert total(1, False) / total(-1, False) > total(1, True) / total(-1, True) > 1.1


def test_a_name_is_more_worth_linking_than_the_same_word_in_its_ordinary_sense():
    def chance(sentence):
        site = Encyclopedia()
        site.files["range.html"] = html_page("Range", "<p>The <code>range</code> loop repeats a block.</p>")
        site.files[name(20)] = site.files[name(20)].replace("</main>", f"<p>{sentence}</p></main>")
        return chances(site, [20])[name(20), "range.html"]

    named = chance("To repeat a block for each of them, use the <code>range</code> loop.")
    assert named > 2 * chance("Prices range from one to five, and often go higher than that.")


@pytest.mark.parametrize("network", ["phrases", "pairs", "worth"])
def test_weights_for_other_features_are_refused(network, tmp_path):
    shipped = shipped_ranker()
    weights = getattr(shipped, network)
    renamed = replace(weights, features=("no such feature", *weights.features[1:]))
    replace(shipped, **{network: renamed}).save(tmp_path / "ranker.npz")
    site = Assistant(Documents(Document(*each) for each in orchard().items())).site
    engine = Engine(site, Settings(), now=0, ranker=shipped_ranker(tmp_path / "ranker.npz"))
    with pytest.raises(LinkcbrError, match="no such feature"):
        engine.propose(site, site.pages, Wanted(0))


def test_links_as_cases_raise_a_sentence_like_those_that_link_there(monkeypatch):
    def of_links():
        site = Encyclopedia(DRAFTS)
        found = chances(site)
        return np.mean([found.get((name(page), target), 0) for page in DRAFTS for target in site.links[name(page)]])

    monkeypatch.setattr(Ranker, "fitted", lambda ranker, _: ranker)
    with_cases, weights = of_links(), LinkCases.weights
    monkeypatch.setattr(LinkCases, "weights", lambda *arguments: [0 * each for each in weights(*arguments)])
    assert with_cases > of_links()
