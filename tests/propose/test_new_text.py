"""New text gets every likely link, where finished text gets its best few."""

from support.encyclopedia import Encyclopedia, name
from support.orchard import orchard
from support.sites import html_page, run, write_files

from linkcbr import Assistant, Document, Documents


def with_mentions(site, page, count):
    """The page, with a last line that mentions other pages of its field."""
    others = [
        other for other in range(page % 8 + 8, 96, 8) if other != page and name(other) not in site.links[name(page)]
    ]
    text = " ".join(f"This also changes the {site.titles[other]} in the long run." for other in others[:count])
    return site.files[name(page)].replace("</main>", f"<p>{text}</p></main>")


def test_a_page_without_links_gets_more_than_five_unless_a_number_is_given():
    site = Encyclopedia(drafts=[20])
    site.files[name(20)] = with_mentions(site, 20, 7)
    assert len(site.assistant().propose([name(20)])) > 5
    assert len(site.assistant(top=5).propose([name(20)])) == 5


def test_new_lines_of_a_finished_page_get_more_than_five(tmp_path):
    site = Encyclopedia()
    text = with_mentions(site, 20, 7)
    line = text[: text.index("</main>")].count("\n") + 1
    assistant = Assistant(write_files(tmp_path, site.files | {name(20): text}))
    finished = assistant.propose([name(20)])
    new = assistant.propose([name(20)], new_lines={name(20): {line}})
    assert len(finished) <= 5 < sum(p.source.line == line for p in new if p.source)
    assert len({p.target for p in new}) == len(new)
    assert assistant.propose([name(20)], new_lines={name(20): {1}}) == finished


def test_a_new_page_is_found_by_its_heading_and_its_topic():
    files = orchard(
        "<p>The pears have brown rot again, so we burnt the shrivelled fruit.</p>",
        fungi=html_page("Troubles of wet summers", "<h2 id=rot>Brown rot</h2><p>Burn all shrivelled fruit.</p>"),
    )
    found = Assistant(Documents(Document(*each) for each in files.items())).inbound("fungi.html")
    assert (found[0].page, found[0].phrase, found[0].fragment) == ("diary.html", "brown rot", "rot")


def test_when_nobody_could_link_to_a_page_it_is_said(tmp_path):
    write_files(
        tmp_path, orchard(tax=html_page("Quarterly Taxes", "<p>Submit invoices electronically each quarter.</p>"))
    )
    done = run("suggest", "tax.html", cwd=tmp_path)
    assert "No other page has a good place for a link here" in done.stdout
    assert "--min-probability" not in done.stdout
