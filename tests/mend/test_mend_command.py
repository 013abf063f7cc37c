import subprocess

from support.mending import commit, kiln, snapshot
from support.sites import run, run_json

SLIP = "Mind the [bisque firing](../guide/firing.md#bisqe-firing) of these clays.\n"
GONE = "We also teach [raku](../guide/raku.md) in the summer.\n"


def test_a_mend_has_its_place_its_words_and_addresses_to_paste(tmp_path):
    kiln(tmp_path, tools=SLIP)
    [mend] = run_json("mend", cwd=tmp_path)["mends"]
    assert (mend["page"], mend["text"], mend["sure"]) == ("reference/tools.md", "bisque firing", True)
    assert mend["href"] == "../guide/firing.md#bisqe-firing"
    assert mend["source"] == {"path": "docs/reference/tools.md", "line": 5, "column": 26}
    first = mend["choices"][0]
    assert (first["target"], first["fragment"]) == ("guide/firing.md", "bisque-firing")
    assert (first["href"], first["section"]) == ("../guide/firing.md#bisque-firing", "Bisque firing")
    assert first["reasons"][0] == "its id differs from the link's by one letter"


def test_write_takes_the_sure_mends_and_lists_the_rest(tmp_path):
    before = snapshot(kiln(tmp_path, tools=SLIP + GONE))
    done = run("mend", "--write", cwd=tmp_path)
    assert done.returncode == 0
    assert "[raku]" in done.stdout and "no place on this site fits." in done.stdout.lower()
    assert "bisqe" not in done.stdout and "Wrote 1 link" in done.stdout
    page = tmp_path / "docs/reference/tools.md"
    assert snapshot(tmp_path) == before | {page: before[page].replace(b"bisqe", b"bisque")}
    run("undo", cwd=tmp_path)
    assert snapshot(tmp_path) == before


def test_diff_prints_a_patch_that_git_applies(tmp_path):
    before = snapshot(kiln(tmp_path, tools=SLIP))
    commit(tmp_path)
    patch = run("mend", "--diff", cwd=tmp_path).stdout
    assert snapshot(tmp_path) == before
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=tmp_path, check=True)
    assert run("mend", cwd=tmp_path).stdout == "There are no broken or empty links.\n"


def test_apply_writes_any_listed_choice_without_a_cache(tmp_path):
    kiln(tmp_path, tools="Clean each of these after [glazing or firing]() your pots.\n")
    [mend] = run_json("mend", "--no-cache", cwd=tmp_path)["mends"]
    first, second = mend["choices"][:2]
    result = run_json("apply", "--id", second["id"], "--id", first["id"], "--no-cache", cwd=tmp_path)
    assert (result["applied"], [each["id"] for each in result["refused"]]) == ([second["id"]], [first["id"]])
    assert f"[glazing or firing]({second['href']})" in (tmp_path / "docs/reference/tools.md").read_text()
    again = run("apply", "--id", first["id"], cwd=tmp_path)
    assert again.returncode == 1 and "run `linkcbr mend` again" in again.stderr


def test_check_fails_on_an_empty_link_and_points_to_mend(tmp_path):
    kiln(tmp_path / "book", tools="Pick one of the [clay bodies]() that the studio keeps.\n")
    done = run("check", "book", cwd=tmp_path)
    assert done.returncode == 1
    assert "book/docs/reference/tools.md:5:31  empty link" in done.stdout
    assert "`linkcbr mend book`" in done.stdout
