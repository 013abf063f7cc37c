"""`evaluate` and `explain`."""

import pytest
from support.orchard import orchard
from support.sites import SAMPLES, html_page, run, run_json, write_files

from linkcbr import Assistant, Document, Documents

MUSEUM = SAMPLES / "museum" / "public"


def test_linkcbr_beats_the_baselines_on_the_museum():
    found = run_json("evaluate", MUSEUM)
    recall = {method["name"]: method["recall"] for method in found["held_out"]["methods"]}
    assert recall["linkcbr"] > max(
        recall["case base alone"], recall["most linked pages"], recall["similar pages (TF-IDF)"]
    )
    pages, site = found["replay"]["pages"], found["replay"]["site"]
    assert (pages[0]["page"], pages[0]["quality"]["qcr"]) == ("index.html", 0), "the first page has no case before it"
    assert site["qcr"] == pytest.approx(sum(p["quality"]["hits"] for p in pages) / site["links"], abs=1e-3)
    assert "QCR" in run("evaluate", MUSEUM).stdout


def test_hidden_links_leak_into_nothing():
    """Each link's words stand nowhere else, so only the link itself could give it away."""

    def page(n):
        link = f'<a href="{(7 * n + 3) % 20}.html">secret{n} token{n}</a>'
        return Document(f"{n}.html", html_page(f"Title{n}", f"<p>Word{n} one{n} two{n} three{n} four{n} {link}.</p>"))

    test = Assistant(Documents(map(page, range(20)))).evaluate().held_out
    assert (test.links, test.methods[0].hits, test.quality.qcr < 0.1) == (20, 0, True)


def test_a_site_without_links_has_nothing_to_evaluate(tmp_path):
    done = run("evaluate", write_files(tmp_path, orchard()))
    assert (done.returncode, "nothing to hide" in done.stdout) == (0, True)


def test_explain_shows_the_precedents_and_the_learnt_weights():
    best = next(p for p in run_json("suggest", MUSEUM)["proposals"] if p["target"] == "collections/turret-clock.html")
    found = run_json("explain", MUSEUM, "--id", best["id"])
    assert found["proposal"] == best
    evidence = found["evidence"]
    assert len(evidence["phrase_precedents"]) >= 3
    assert set(evidence["phrase_precedents"]) <= set(evidence["target_precedents"]) - {best["page"]}
    assert evidence["symptoms"][0]["weight"] > 0
    assert "learnt weight" in run("explain", MUSEUM, "--id", best["id"], "--no-cache").stdout


def test_explain_shows_a_pages_case():
    found = run_json("explain", MUSEUM / "learning" / "longitude.html")
    assert found["keywords"]["longitude"] == 1
    assert found["attributes"] == {
        "author: Learning Team": 1,
        "validation": 1,
        "availability": 1,
        "structure: learning/": 0.5,
    }
    assert found["quality"]["qcr"] > 0.5


def test_explain_needs_a_real_id_or_a_page():
    assert "no proposal has this id" in run("explain", MUSEUM, "--id", "nothing").stderr
    assert run("explain", MUSEUM).returncode == 2
