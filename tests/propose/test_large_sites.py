"""The ways in which a large site saves time and memory change no proposal."""

import shutil

import pytest
from support.sites import SAMPLES

from linkcbr import Assistant


@pytest.fixture
def site(tmp_path):
    for version in ("v1", "v2", "v3"):
        shutil.copytree(SAMPLES / "stargazing/docs", tmp_path / "site" / version)
    return tmp_path / "site"


@pytest.mark.parametrize(
    "limit", ["derived.MAX_BYTES", "propose.proposer.MAX_PAIRS", "propose.engine.WORTH_FORKING_CHARACTERS"]
)
def test_a_site_beyond_a_limit_gets_the_same_proposals(site, monkeypatch, limit):
    expected = Assistant(site, cache=False).suggest()
    monkeypatch.setattr(f"linkcbr.{limit}", 1)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    assistant = Assistant(site, cache=False)
    assert expected and assistant.suggest() == expected
    assert assistant.explain(expected[0].id).evidence.influences


def test_links_to_a_page_are_those_that_the_whole_site_gets(site):
    everything = Assistant(site, cache=False).propose(top=100, min_probability=0.1)
    target = everything[0].target
    inbound = Assistant(site, cache=False).inbound(target, top=100, min_probability=0.1)
    assert inbound == [proposal for proposal in everything if proposal.target == target]


def test_a_remembered_place_moves_with_its_line(site):
    assistant = Assistant(site)
    before = next(proposal for proposal in assistant.propose() if proposal.source)
    file = site / before.page
    file.write_text(file.read_text(encoding="utf-8").replace("\n\n", "\n\n\n", 1), encoding="utf-8")
    assistant.update(relearn=False)
    [after] = [proposal for proposal in assistant.propose() if proposal.id == before.id]
    assert after.source.line == before.source.line + 1
