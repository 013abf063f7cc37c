"""New text gets every likely link, where finished text gets its best few."""

from support.encyclopedia import Encyclopedia, name
from support.sites import write_files

from linkcbr import Assistant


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
