"""The report in a real browser, and awkward text in everything that we write."""

import csv
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import lifelong
from kb import schema
from kb.domains import find_domain
from kb.rows import insert_rows
from pipelines.report.marking import marked
from tests.answers import shop
from tests.answers.shop import topic_about

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
AWKWARD = [
    "</script><script>window.ran=1</script>",
    "\"'><img src=x onerror=window.ran=1>",
    "=1+1",
    "[red]电池[/red] {{7*7}} <b>",
    "../../up",
    "\x1b[31mred\x1b]0;title\x07",
]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.getenv("CI") else pytest.skip)("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a report, and afterwards checks that it asked for nothing and logged no error."""
    page = browser.new_context(offline=True).new_page()
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda line: line.type == "error" and errors.append(line.text))
    page.on("pageerror", errors.append)

    def open_report(path, width=1280):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield open_report
    page.context.close()
    assert (len(requests), errors) == (1, []), requests


def test_the_report_gives_the_commands_answers(own_kb, visit, tmp_path):
    page = visit(own_kb.report(out=tmp_path / "report.html"))
    expect(page.locator("#map .scatterlayer text")).to_have_text(list(shop.DOMAINS), timeout=30_000)
    expect(page.locator(".heat tbody tr:has(td.worse) th")).to_have_text(["blender"])
    page.get_by_text("Share", exact=True).first.click()
    expect(page.locator(".heat td .by-share").first).to_be_visible()

    smoke = topic_about(own_kb, "toaster", "toaster")
    page.locator(".panel", has_text="What is rising").get_by_role("link").click()
    card = page.locator("article:target")
    expect(card.locator("h2")).to_have_text(f"{smoke.id}{smoke.label}")
    expect(card.locator(".words li")).to_have_text(smoke.words[:10])
    expect(card).to_contain_text(f"{smoke.reviews} reviews")
    expect(card.locator(".chart .points path").first).to_be_visible(timeout=30_000)
    assert card.locator("mark").first.inner_text().lower() in smoke.words
    expect(page.locator("#overview")).to_be_hidden()
    page.go_back()
    expect(page.locator("#overview")).to_be_visible()


def test_search_works_by_keyboard_on_a_phone(own_kb, visit, tmp_path):
    page = visit(own_kb.report(out=tmp_path / "report.html"), width=360)
    overflows = "() => document.documentElement.scrollWidth > innerWidth"
    expect(page.locator("#map .scatterlayer")).to_be_visible(timeout=30_000)
    assert not page.evaluate(overflows)
    page.keyboard.press("/")
    page.keyboard.type("KETTLE spout")
    expect(page.locator("#results li em").first).to_have_text("kettle")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("article:target")).to_be_focused()
    expect(page.locator("article:target")).to_contain_text("spout")
    assert not page.evaluate(overflows)


def test_tags_reach_the_listing_the_views_and_the_page(own_kb, ask, visit, tmp_path):
    leak = topic_about(own_kb, "kettle", "kettle").id
    first, second, *_ = own_kb.reviews("kettle", leak)
    with own_kb.write() as connection:
        kettle = find_domain(connection, "kettle").id
        tags = [(first.review, 2, "<wet>"), (first.review, 1, "leaks"), (second.review, 1, "leaks")]
        insert_rows(connection, schema.review_tag, [(kettle, *tag, 0.5, "m") for tag in tags])
    (found,) = ask("kb", "reviews", "kettle", leak, "--tag", "<wet>")
    assert (found["review"], found["tags"]) == (first.review, ["leaks", "<wet>"])
    mean = (first.rating + second.rating) / 2
    assert own_kb.sql("SELECT rating FROM tags WHERE phrase = 'leaks'") == [{"rating": mean}]
    page = visit(own_kb.report(out=tmp_path / "report.html"))
    assert page.locator(".tags li").all_text_contents()[0] == f"leaks 2 · {mean:.2f}★"
    expect(page.locator("blockquote", has_text="#leaks · #<wet>")).not_to_have_count(0)


def test_a_lone_domain_without_ratings_or_dates(visit, tmp_path):
    kb = lifelong.KnowledgeBase(tmp_path / "kb.db")
    kb.ingest([row["text"] for row in shop.rows("fan", 40)], domain="fan", topics=2)
    page = visit(kb.report(out=tmp_path / "report.html"))
    page.get_by_role("navigation").get_by_text("fan").click()
    expect(page.locator("article:visible")).to_have_count(2)
    assert "★" not in page.locator("main").text_content()


def test_a_report_on_some_domains_links_only_within_itself(kb, visit, tmp_path):
    page = visit(kb.report("fan", "iron", out=tmp_path / "report.html"))
    expect(page.locator("nav span")).to_have_text(["fan", "iron"])
    dead = "links => links.filter(link => !document.querySelector(link.hash)).length"
    assert page.eval_on_selector_all("a[href]", dead) == 0


@pytest.fixture(scope="module")
def awkward_kb(tmp_path_factory):
    """Each awkward text is a domain's name, a topic's label and the start of its reviews."""
    folder = tmp_path_factory.mktemp("awkward")
    kb = lifelong.KnowledgeBase(folder / "kb.db")
    for number, text in enumerate(AWKWARD):
        # A tokenised source is taken as it is, so the text reaches topics' words too.
        words = [text.replace(" ", "_"), *shop.SUBJECTS["fan"].split()]
        source = folder / f"source{number}"
        source.mkdir()
        vocabulary = "".join(f"{i}:{word}\n" for i, word in enumerate(words))
        (source / f"{source.name}.vocab").write_text(vocabulary, "utf-8")
        documents = "".join(f"0 {1 + i % 6} {1 + i // 6}\n" for i in range(36))
        (source / f"{source.name}.docs").write_text(documents)
        kb.ingest(source, domain=text, topics=2)
        kb.label(text, 1, text)
    return kb


def test_awkward_text_stays_text_in_the_page(awkward_kb, visit, tmp_path):
    path = awkward_kb.report(out=tmp_path / "report.html", title=AWKWARD[0])
    shown = sorted(text.replace("\x1b", r"\x1b").replace("\x07", r"\x07") for text in AWKWARD)
    page = visit(path)
    expect(page.locator("#map .scatterlayer text")).to_have_count(len(shown), timeout=30_000)
    assert sorted(page.locator("#map .scatterlayer text").all_text_contents()) == shown
    assert sorted(page.locator("nav span").all_text_contents()) == shown
    assert page.title() == AWKWARD[0]
    page.fill("#search", "<")
    expect(page.locator("#results li").first).to_contain_text("<")
    assert page.locator("blockquote", has_text=AWKWARD[0]).count() > 0
    assert page.locator("img, main script").count() == 0
    assert page.evaluate("() => window.ran") is None
    assert "\x1b" not in path.read_text("utf-8")


def test_awkward_text_stays_text_in_files(awkward_kb, tmp_path):
    out = tmp_path / "a/b/out"
    written = [path for form in ("csv", "ltm") for path in awkward_kb.export(out=out, format=form)]
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == set(written)
    assert {path.resolve().parent.parent for path in written} == {out.resolve()}
    assert len(list(out.iterdir())) == len(AWKWARD)
    cells = []
    for path in out.glob("*/*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as stream:
            cells += [cell for row in csv.reader(stream) for cell in row]
    assert "'=1+1" in cells
    assert AWKWARD[3] in cells
    assert not [cell for cell in cells if cell.startswith("=") or "\x1b" in cell]


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_stays_text_in_the_terminal(awkward_kb, cli, text):
    for command in (["domains"], ["topics", text], ["why", text, 1], ["search", text]):
        output = cli("kb", *command, "--kb", awkward_kb.name).output
        assert text.replace("\x1b", r"\x1b").replace("\x07", r"\x07") in output


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("Batteries die, <ok>", ["battery", "ok"], "[Batteries] die, &lt;[ok]&gt;"),
        ("a year of charging", ["ear", "charge"], "a year of [charging]"),
        ("安装费比安装贵", ["安装", "安装费"], "[安装费]比[安装]贵"),
        ("R&D amp", ["amp", "mark"], "R&amp;D [amp]"),
    ],
)
def test_marks_fall_on_whole_words(text, words, expected):
    assert str(marked(text, words)).replace("<mark>", "[").replace("</mark>", "]") == expected


def test_a_long_review_is_cut_around_the_topics_words():
    excerpt = marked("啊" * 500 + "电池坏了" + "呀" * 500, ["电池"])
    assert "<mark>电池</mark>坏了" in excerpt
    assert len(excerpt) < 150
