"""The reference pages keep up with the code."""

import inspect
import re
import runpy
from dataclasses import fields, is_dataclass
from pathlib import Path

import click
import pytest

import lifelong
from pipelines.cli.main import program

ROOT = Path(__file__).parents[2]


def text(page):
    return (ROOT / page).read_text("utf-8")


def commands(group=program, path="lifelong"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def test_every_command_is_documented():
    page = text("docs/commands.md")
    assert [name for name, _ in commands() if not re.search(f"`{name}[ `]", page)] == []


def test_every_option_that_the_page_names_exists():
    known = {
        flag
        for _, command in commands()
        for option in command.params
        for flag in (*option.opts, *option.secondary_opts)
    }
    assert set(re.findall(r"(?<![-\w])--\w[-\w]*", text("docs/commands.md"))) <= known | {"--help"}


def test_every_method_and_field_of_the_api_is_documented():
    names = [name for name, it in vars(lifelong.KnowledgeBase).items() if inspect.isfunction(it)]
    for record in (getattr(lifelong, name) for name in lifelong.__all__):
        if is_dataclass(record) and record.__module__.startswith(("kb.queries", "lifelong")):
            names += [field.name for field in fields(record)]
    page = text("docs/python.md")
    assert [name for name in names if not re.search(rf"[`.]{name}[`(]", page)] == []


def test_the_schema_page_is_current():
    written = runpy.run_path(ROOT / "docs/write_schema.py")["page"]()
    assert text("docs/schema.md") == written, "run python docs/write_schema.py"


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text(target).lower())
            assert anchor in [re.sub(r"[^-\w]", "", each.replace(" ", "-")) for each in headings]
