"""The commands, settings and Python that the manual shows work, and it leaves no option out."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib

import click
import msgspec
import pytest
from click.testing import CliRunner
from support.manual import PAGES, blocks, pages_with
from support.sites import SAMPLES, write_files

from linkcbr import Assistant, Settings
from linkcbr.config import parse_settings
from linkcbr.ui.cli import COMMANDS, cli

RUN_UNTIL_STOPPED = ("watch", "review", "lsp")
NEW_PAGE = "# A dark site\n\nDrive away from light pollution, and allow time for dark adaptation.\n"


def commands(page):
    """The arguments of each linkcbr command in the page's shell examples."""
    lines = (shlex.split(line, comments=True) for code in blocks(page, "sh") for line in code.splitlines())
    return [words[1:] for words in lines if words[:1] == ["linkcbr"]]


def options_of(name):
    command = cli.get_command(click.Context(cli), name)
    options = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    return {spelling for option in options for spelling in (*option.opts, *option.secondary_opts)}


@pytest.fixture(scope="module")
def built_project(tmp_path_factory):
    """A project with the folders that the examples name: `docs`, `content` built to `public`, and the samples."""
    folder = shutil.copytree(SAMPLES / "stargazing", tmp_path_factory.mktemp("manual") / "project")
    write_files(folder, {"docs/new-page.md": NEW_PAGE})
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q", "-d", "public"], cwd=folder, check=True)
    shutil.copytree(folder / "public", folder / "docs/_build/html")
    shutil.copytree(folder / "docs", folder / "content", ignore=shutil.ignore_patterns("_build"))
    shutil.copytree(SAMPLES, folder / SAMPLES.name)
    return folder


@pytest.fixture
def project(built_project, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built_project, tmp_path / "project"))
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_of_a_page_run(page, project):
    for arguments in commands(page):
        name, *rest = arguments
        if name in RUN_UNTIL_STOPPED or any("://" in word for word in rest):
            cli.get_command(click.Context(cli), name).make_context(name, rest)  # only parsed
            continue
        if "ID" in arguments:
            site = Assistant("public", source="content") if "public" in rest else Assistant()
            arguments[arguments.index("ID")] = site.suggest()[0].id
        done = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert done.exit_code in ((0, 1) if name == "check" else (0,)), f"{arguments}\n{done.output}"


@pytest.mark.parametrize("page", PAGES)
def test_every_command_that_a_page_mentions_has_those_options(page):
    for name, rest in re.findall(r"(?:`|^\$ |run: |^ {4,})linkcbr ([a-z]+)([^`\n]*)", PAGES[page], re.MULTILINE):
        assert name in COMMANDS
        assert set(re.findall(r"(?<!\S)--[a-z-]+", rest)) <= {*options_of(name), "--help"}


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / SAMPLES.name).parent)
    write_files(tmp_path, {"docs/graft.md": "# Whip Grafting Guide\n"})
    for code in blocks(page, "python"):
        exec(code, {})
        assert bool(capsys.readouterr().out) == ("print" in code)


@pytest.mark.parametrize("page", [page for page in pages_with("toml") if page != "docs/editor.md"])  # Helix's own
def test_the_examples_of_settings_are_valid(page):
    for code in blocks(page, "toml"):
        assert isinstance(parse_settings(tomllib.loads(code)), Settings)


def test_every_option_and_setting_is_documented():
    def keys(kind):
        for field in msgspec.structs.fields(kind):
            yield from keys(type(field.default)) if isinstance(field.default, msgspec.Struct) else [field.encode_name]

    words = set(re.findall(r"[\w-]+", "\n".join(PAGES.values())))
    options = {option for name in COMMANDS for option in options_of(name)}
    assert {*keys(Settings), *options} - words == set()
