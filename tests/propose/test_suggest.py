"""What `suggest` proposes, and what it never does."""

import csv
import io
import subprocess

import pytest
from support.orchard import GRAFTING, MENTION, orchard, topic
from support.sites import SAMPLES, html_page, run, run_json, write_files

from linkcbr import Assistant, Document, Documents


def proposals(files, **settings):
    documents = Documents(Document(name, html) for name, html in files.items())
    return Assistant(documents, **settings).propose()


def pairs(files, **settings):
    return {(p.page, p.target): p for p in proposals(files, **settings)}


def everything(files):
    return pairs(files, min_probability=0, top=99)


def test_five_pages_without_links_get_a_placed_proposal(tmp_path):
    write_files(tmp_path / "site", orchard())
    [found] = run_json("suggest", "site", cwd=tmp_path)["proposals"]
    assert (found["page"], found["target"], found["phrase"]) == ("diary.html", "grafting.html", GRAFTING)
    source = found["source"]
    line = (tmp_path / source["path"]).read_text().split("\n")[source["line"] - 1]
    assert line[source["column"] - 1 :].startswith(GRAFTING)
    assert found["reasons"][0] == "the phrase is that page's title"


def test_a_phrase_that_other_pages_link_is_proposed_with_their_section():
    grafting = topic("grafting.html", '<h2 id="aftercare">Aftercare</h2><p>Loosen the tape in June.</p>')
    link = '<p>Young trees also need <a href="grafting.html#aftercare">summer nursing</a> in their first year.</p>'
    files = orchard(
        "<p>The two new trees had their summer nursing done on Sunday.</p>",
        grafting=grafting,
        bees=topic("bees.html", link),
        storing=topic("storing.html", link.replace("Young", "Potted")),
    )
    found = everything(files)["diary.html", "grafting.html"]
    assert (found.phrase, found.fragment, found.section) == ("summer nursing", "aftercare", "Aftercare")
    assert found.reasons[0] == "2 pages link this phrase there, such as bees.html"


def test_a_heading_gives_its_section():
    grafting = topic("grafting.html", '<h2 id="wax">Sealing with beeswax</h2><p>Warm it first in a tin.</p>')
    files = orchard("<p>We tried sealing with beeswax on the old pear.</p>", grafting=grafting)
    found = everything(files)["diary.html", "grafting.html"]
    assert (found.phrase, found.fragment) == ("sealing with beeswax", "wax")


def test_outside_links_are_learnt_too_unless_turned_off():
    def says(lead):
        return f'<p>{lead} the <a href="https://fruit.example/registry">National Fruit Registry</a> lists it.</p>'

    files = orchard(
        "<p>We looked up our oldest tree in the National Fruit Registry today.</p>",
        bees=topic("bees.html", says("Whatever the variety,")),
        storing=topic("storing.html", says("If it keeps well,")),
    )
    assert pairs(files)["diary.html", "https://fruit.example/registry"].phrase == "National Fruit Registry"
    assert not pairs(files, outside_links=False)


@pytest.mark.parametrize("url", ["http://127.0.0.1:8000/docs", "http://localhost:3000/"])
def test_an_address_on_the_readers_own_machine_is_never_proposed(url):
    link = f'<p>Then open the <a href="{url}">Local Preview Page</a> in a browser.</p>'
    files = orchard(
        "<p>We looked at the Local Preview Page together.</p>",
        bees=topic("bees.html", link),
        storing=topic("storing.html", link),
    )
    assert ("diary.html", url) not in everything(files)


def test_a_related_page_without_a_phrase_is_a_see_also():
    found = everything(
        orchard("<p>The pulp stuck to the cloths, and the screw was stiff.</p>".replace("pulp", "fruit"))
    )
    assert any(p.phrase is None and p.quote is None and p.reasons for p in found.values())


@pytest.mark.parametrize(
    "head",
    [
        '<meta name="robots" content="noindex">',
        '<meta name="linkcbr" content="no-target">',
        '<meta name="status" content="draft">',
        '<meta name="dcterms.valid" content="2001-01-01">',
        '<meta http-equiv="refresh" content="0; url=bees.html">',
        '<link rel="canonical" href="bees.html">',
    ],
)
def test_some_pages_are_never_targets(head):
    assert all(
        target != "grafting.html" for _, target in everything(orchard(grafting=topic("grafting.html", head=head)))
    )


def test_a_page_can_opt_out_as_a_source_and_still_be_a_target():
    shy = topic(
        "grafting.html",
        "<p>Afterwards we all met at Cider Pressing Day.</p>",
        '<meta name="linkcbr" content="no-source">',
    )
    assert set(pairs(orchard(grafting=shy))) == {("diary.html", "grafting.html")}


@pytest.mark.parametrize("href", ["grafting.html", "./grafting", "/grafting.html#top", "old.html", "grafting.html?a=1"])
def test_a_target_that_is_linked_under_any_spelling_is_not_proposed(href):
    files = orchard(f'<p>We pinned up <a href="{href}">those notes</a> by the door.</p>{MENTION}')
    files["old.html"] = '<meta http-equiv="refresh" content="0; url=grafting.html">'
    assert ("diary.html", "grafting.html") not in everything(files)


def test_a_link_in_the_menu_does_not_count_as_made():
    files = orchard()
    files["diary.html"] = files["diary.html"].replace("<main>", '<nav><a href="grafting.html">Grafts</a></nav><main>')
    assert pairs(files)["diary.html", "grafting.html"].phrase == GRAFTING


@pytest.mark.parametrize(
    "body",
    [
        f"<h2>After the {GRAFTING}</h2>",
        f"<pre>We read the {GRAFTING} all day long.</pre>",
        f'<p>A friend sent <a href="https://b.example/">her {GRAFTING}</a> to us last week.</p>',
        f"<p>Press the <kbd>{GRAFTING}</kbd> key to go on with it.</p>",
        "<p>We found <em>an old Whip</em> Grafting Guide in the attic there.</p>",
    ],
)
def test_the_title_is_not_linked_where_no_link_may_stand(body):
    assert all(p.phrase != GRAFTING for p in everything(orchard(body)).values())


@pytest.mark.parametrize(
    ("written", "phrase"),
    [
        ('Whip Grafting "Guide"', 'Whip Grafting "Guide"'),
        ("Whip Grafting “Guide”", "Whip Grafting “Guide”"),
        ('"Whip Grafting Guide"', GRAFTING),
    ],
)
def test_a_phrase_closes_the_quotes_that_it_opens(written, phrase):
    grafting = topic("grafting.html").replace(GRAFTING, phrase)
    found = everything(orchard(MENTION.replace(GRAFTING, written), grafting=grafting))
    assert found["diary.html", "grafting.html"].phrase == phrase


def test_a_code_span_is_linked_whole():
    grafting = topic(
        "grafting.html", '<dl><dt id="bind">bind_graft(tape)</dt><dd>Wraps the union up tightly.</dd></dl>'
    )
    found = everything(orchard("<p>Then call <code>bind_graft()</code> once for each tree.</p>", grafting=grafting))
    assert (found["diary.html", "grafting.html"].phrase, found["diary.html", "grafting.html"].fragment) == (
        "bind_graft()",
        "bind",
    )


@pytest.mark.parametrize("folders", [("en", "de"), ("1.0", "2.0"), ("stable", "v3")])
def test_languages_and_versions_keep_to_themselves(folders):
    files = {f"{folder}/{name}": html for folder in folders for name, html in orchard().items()}
    found = everything(files)
    assert all(page.split("/")[0] == target.split("/")[0] for page, target in found)
    assert all(found[f"{folder}/diary.html", f"{folder}/grafting.html"].phrase == GRAFTING for folder in folders)


def test_text_without_spaces():
    files = {
        "a.html": html_page(
            "果樹園の日記", "<p>雨の日だったので、納屋でりんごの接ぎ木入門を読んで過ごしました。</p>", lang="ja"
        ),
        "b.html": html_page("りんごの接ぎ木入門", "<p>穂木と台木を同じ角度に切り、テープで巻きます。</p>", lang="ja"),
    }
    assert pairs(files)["a.html", "b.html"].phrase == "りんごの接ぎ木入門"


def test_changelogs_come_after_living_pages():
    files = orchard(changelog=html_page("Changes", MENTION.replace("Before", "New: before")))
    assert [p.page for p in proposals(files, min_probability=0.2) if p.phrase == GRAFTING] == [
        "diary.html",
        "changelog.html",
    ]


@pytest.mark.parametrize("site", ["museum/public", "sauerteig", "stargazing"])
def test_proposals_on_the_samples_are_sound(site):
    assistant = Assistant(SAMPLES / site, cache=False)
    found = assistant.propose(top=99, min_probability=0)
    assert len({(p.page, p.target) for p in found}) == len({p.id for p in found}) == len(found)
    assert all(p.page != p.target and p.reasons and 0 <= p.probability <= 1 for p in found)
    taken = set()
    for p in (p for p in found if p.source):
        line = assistant.source_of(p.page).read_text(encoding="utf-8").split("\n")[p.source.line - 1]
        assert line[p.source.column - 1 :].lstrip("`").startswith(p.phrase[0])
        assert (p.page, p.source.line, p.source.column) not in taken
        taken.add((p.page, p.source.line, p.source.column))
    shown = assistant.propose()
    assert len(shown) >= 5
    assert set(shown) <= set(found), "a threshold only hides proposals"


def test_one_page_shows_its_links_out_and_in(tmp_path):
    write_files(
        tmp_path,
        orchard(grafting=topic("grafting.html", "<p>The harvest goes to Winter Fruit Storage in October.</p>")),
    )
    done = run("suggest", "grafting.html", cwd=tmp_path)
    out, _, inward = done.stdout.partition("Pages that could link here")
    assert "[Winter Fruit Storage]" in out
    assert "diary.html:" in inward


def test_nothing_to_add_is_an_answer(tmp_path):
    done = run("suggest", write_files(tmp_path, orchard("")))
    assert (done.returncode, done.stdout[:15]) == (0, "Nothing to add.")


def test_the_same_input_gives_the_same_bytes(monkeypatch):
    outputs = set()
    for seed, options in enumerate([["--no-cache"], [], []]):
        monkeypatch.setenv("PYTHONHASHSEED", str(seed))
        outputs.add(run("suggest", SAMPLES / "sauerteig", "--min-probability", 0, "--format", "json", *options).stdout)
    assert len(outputs) == 1


def test_an_id_survives_other_edits():
    assert proposals(orchard())[0].id == proposals(orchard("<p>A new first paragraph is here.</p>" + MENTION))[0].id


def test_users_text_stays_text(tmp_path):
    name = "=cmd,a%.html"
    write_files(tmp_path, {**orchard(""), name: html_page("Memo", MENTION.replace("tree,", "tree\x1b[2J,"))})
    assert "\x1b" not in run("suggest", cwd=tmp_path).stdout
    [_, row] = csv.reader(io.StringIO(run("suggest", "--format", "csv", cwd=tmp_path).stdout))
    assert row[1] == "'" + name
    assert run("suggest", "--format", "github", cwd=tmp_path).stdout.startswith("::notice file==cmd%2Ca%25.html,line=")


def test_changed_since_keeps_to_the_changed_pages(tmp_path):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=editor", "-c", "user.email=editor@example.org", *arguments],
            cwd=tmp_path,
            check=True,
            capture_output=True,
        )

    write_files(tmp_path / "site", orchard())
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")
    assert run_json("suggest", "site", "--changed-since", "HEAD", cwd=tmp_path)["proposals"] == []
    write_files(tmp_path / "site", {"new page.html": html_page("New", MENTION.replace("Before", "When"))})
    found = run_json("suggest", "site", "--changed-since", "HEAD", cwd=tmp_path)["proposals"]
    assert [p["page"] for p in found if p["target"] != "new page.html"] == ["new page.html"]
    done = run("suggest", "site", "--changed-since", "nowhere", cwd=tmp_path)
    assert (done.returncode, "fetch it" in done.stderr) == (2, True)


def test_a_changed_page_is_scored_without_learning_again(tmp_path):
    write_files(tmp_path, orchard(""))
    assistant = Assistant(tmp_path)
    assert assistant.propose() == []
    write_files(tmp_path, {"diary.html": orchard()["diary.html"], "new.html": html_page("New", MENTION)})
    assert assistant.update(relearn=False).changed == ["diary.html", "new.html"]
    assert {p.page for p in assistant.propose() if p.phrase == GRAFTING} == {"diary.html", "new.html"}
    assistant.update()
    assert assistant.propose() == Assistant(tmp_path, cache=False).propose()


@pytest.mark.parametrize(
    "written", ["mulch@example.org", "www.example.org/shop/mulch/bags", "notes/mulch.csv", "#mulch", "mulch.txt"]
)
def test_a_word_in_an_address_a_path_or_a_tag_is_no_mention(written):
    mulch = html_page("Mulch", "<p>Spread bark or straw a hand deep around each trunk.</p>")
    body = "<p>For the young trees, see {} before the frost comes.</p>"
    assert everything(orchard(body.format("Mulch"), mulch=mulch))["diary.html", "mulch.html"].phrase
    assert all(p.phrase != "mulch" for p in everything(orchard(body.format(written), mulch=mulch)).values())


@pytest.mark.parametrize(("sections", "is_proposed"), [("aaaa", True), ("abcd", False), ("aabb", False)])
def test_an_outside_address_needs_the_sites_agreement_on_its_section_too(sections, is_proposed):
    text = '<p>Year {}: the <a href="https://fruit.example/news#{}">National Fruit Registry</a> has the details.</p>'
    years = {f"year{n}": html_page(f"Harvest {n}", text.format(n, section)) for n, section in enumerate(sections)}
    found = everything(orchard("<p>We wrote to the National Fruit Registry about our oldest tree.</p>", **years))
    assert (("diary.html", "https://fruit.example/news") in found) == is_proposed


def test_a_name_is_not_found_across_a_comma():
    found = everything(orchard("<p>We took the old whip, grafting guide in hand, to the barn.</p>"))
    assert all("," not in (p.phrase or "") for p in found.values())


def test_a_comment_turns_proposals_off():
    assert pairs(orchard())
    assert not any(p.phrase for p in pairs(orchard(f"<!-- linkcbr: off -->{MENTION}")).values())
