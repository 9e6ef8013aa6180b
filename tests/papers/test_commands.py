"""`evaluate`, `compare` and the papers' models, through the commands."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import lifelong
from lifelong.metrics.splits import unseen
from pipelines.evaluation import refit

DATA = Path(__file__).parents[2] / "data"
QUICK = ("--model", "lda", "--sweeps", 100, "--topics", 8)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "lifelong.db"
    lifelong.KnowledgeBase(path).ingest(*DATA.glob("*.csv"), model="lda", sweeps=100, topics=8)
    return path


@pytest.fixture
def base(sample, tmp_path):
    return Path(shutil.copy(sample, tmp_path / "lifelong.db"))


@pytest.fixture
def rows(cli):
    return lambda *arguments: json.loads(cli(*arguments, "--json").stdout)


@pytest.fixture
def labelled(tmp_path, subjects):
    """Writes reviews that each speak of the one subject that their label names."""

    def save(name, corpus):
        with (tmp_path / name).open("w", newline="") as file:
            texts = [" ".join(corpus.document(row)) for row in range(len(corpus))]
            spelled = str.maketrans("0123456789", "kmnpqrtvwx")
            records = [(f"{t.translate(spelled).replace(' ', 'zu ')}zu", t[0]) for t in texts]
            csv.writer(file).writerows([("text", "aspect"), *records, ("", "a"), ("nothing", "")])
        return name

    return save


@pytest.mark.parametrize("model", ["ltm", "hd-ltm", "hw-ltm", "amc"])
def test_rounds_store_the_models_links(base, cli, rows, model):
    outcomes = rows("relearn", "--model", model, "--rounds", 2, "--sweeps", 400)
    assert all(outcome["domain"] not in outcome["priors"] for outcome in outcomes)
    assert any(outcome["priors"] for outcome in outcomes)
    assert "must" in {link["kind"] for link in rows("kb", "links")}
    cli("kb", "check")


def test_evaluate_refits_on_a_split_and_changes_nothing(base, cli, rows):
    before = base.read_bytes()
    scores = rows("evaluate")
    assert [score["domain"] for score in scores] == sorted(p.stem for p in DATA.glob("*.csv"))
    for score in scores:
        assert (score["held_out_from"], score["topics"], score["nmi"]) == ("split", 8, None)
        assert 15 < score["held_out_reviews"] < 50
        assert score["gain"] > 0
    assert rows("evaluate", "phone", "--jobs", 1) == [s for s in scores if s["domain"] == "phone"]
    assert "Perplexity" in cli("evaluate", "phone").stdout
    assert base.read_bytes() == before


def test_evaluate_scores_unseen_and_labelled_reviews(cli, rows, labelled, planted):
    cli("ingest", labelled("shop.csv", planted(0)), *QUICK[:4], "--topics", 4)
    new = labelled("new.csv", planted(1, 80))
    [score] = rows("evaluate", "shop", "--file", new, "--label-column", "aspect")
    assert (score["held_out_from"], score["held_out_reviews"], score["labelled"]) == (
        "file",
        80,
        81,
    )
    assert 15 < score["perplexity"] < 30
    assert min(score["nmi"], score["purity"], score["svm_accuracy"]) > 0.9


def test_stored_reviews_never_count_as_held_out(cli, rows, labelled, planted):
    cli("ingest", labelled("shop.csv", planted(0)), labelled("other.csv", planted(1, 40)), *QUICK)
    [seen] = rows("evaluate", "shop", "--file", "shop.csv", "--label-column", "aspect")
    assert (seen["held_out_from"], seen["labelled"]) == ("split", 201)
    [partly] = rows("evaluate", "shop", "--file", labelled("new.csv", planted(1, 70)))
    assert (partly["held_out_from"], partly["held_out_reviews"]) == ("file", 30)


def test_no_prior_or_vector_sees_a_held_out_review(base, cli, monkeypatch):
    cli("ingest", DATA / "phone.csv", "--domain", "copy", *QUICK)
    read, learn, train = [], refit.learn, refit.train_vectors

    def watched_learn(task, *rest):
        read.extend([task.corpus, *(prior.corpus for prior in task.knowledge.priors)])
        return learn(task, *rest)

    monkeypatch.setattr(refit, "learn", watched_learn)
    monkeypatch.setattr(refit, "train_vectors", lambda texts: read.extend(texts) or train(texts))
    monkeypatch.setattr(refit, "due", lambda current, tokens: True)
    kb = lifelong.KnowledgeBase(base)
    kb.compare("phone", models=["hw-ltm"])
    with kb.read() as connection:
        held_out = refit.Split.of(connection, 0.2, [], []).parts["phone"].held_out
    assert len(read) > 12
    for corpus in read:
        known = held_out.onto(corpus.vocabulary)
        lengths = known.lengths
        long = {r for r in set(known.reviews) if lengths[known.reviews == r].sum() >= 6}
        assert long <= set(unseen(known, [corpus]).reviews)


def test_a_domain_too_small_to_split_keeps_its_coherence(cli, rows, tmp_path):
    words = ["apple", "brick", "candle", "donkey", "engine", "forest", "garden", "hammer"]
    lines = [f"{word} {word} {word}" for word in words]
    (tmp_path / "tiny.csv").write_text("\n".join(["text", *lines]))
    cli("ingest", "tiny.csv", *QUICK)
    [score] = rows("evaluate")
    assert (score["perplexity"], score["held_out_from"]) == (None, None)
    assert score["npmi"] < 0  # no two words share a review
    assert "too little text" in cli("compare", "--held-out", 0.9, status=1).stderr


def test_compare_shows_models_by_round_and_changes_nothing(base, cli, rows):
    before = base.read_bytes()
    options = ("compare", "phone", "laptop", "--models", "lda,amc,ltm", "--rounds", 2)
    last, rounds, each = (rows(*options, "--by", by) for by in ("model", "round", "domain"))
    assert [(row["model"], row["round"]) for row in last] == [("lda", 0), ("amc", 1), ("ltm", 2)]
    assert [row["round"] for row in rounds] == [0, 0, 1, 0, 1, 2]
    assert [row["domain"] for row in each] == ["laptop", "phone"] * 6
    assert last[-1]["umass"] == pytest.approx((each[-1]["umass"] + each[-2]["umass"]) / 2)
    assert len({row["perplexity"] for row in rounds if row["round"] == 0}) == 1
    assert len({row["perplexity"] for row in last}) == 3
    assert 0 < rounds[-2]["seconds"] < rounds[-1]["seconds"]
    assert len(cli("compare", "phone").stdout.splitlines()) == 1 + 6
    assert base.read_bytes() == before


def test_without_a_held_out_share_only_coherence_is_given(base, rows):
    [row] = rows("compare", "phone", "--model", "lda", "--held-out", 0)
    [stored] = rows("evaluate", "phone")
    assert (row["gain"], row["perplexity"], row["held_out_reviews"]) == (None, None, 0)
    assert row["umass"] == pytest.approx(stored["umass"])


def test_the_plot_draws_without_a_network(base, cli, tmp_path):
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.getenv("CI") else pytest.skip)("Chromium is not installed")
    cli("compare", "phone", "--models", "lda,ltm", "--rounds", 2, "--plot", "plots/rounds.html")
    address, requests = (tmp_path / "plots" / "rounds.html").as_uri(), []
    with sync_playwright() as playwright:
        quiet = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=program, args=quiet)
        page = browser.new_context(offline=True).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        page.wait_for_selector(".legendtext")
        assert page.locator(".legendtext").all_text_contents() == ["lda", "ltm"]
        assert page.locator(".scatterlayer .point").count() == 4 * (1 + 3)
    assert requests == [address]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["evaluate", "phones"], 1, "did you mean 'phone'"),
        (["evaluate", "--label-column", "rating"], 2, "--file"),
        (["evaluate", "--file", "missing.csv"], 1, "missing.csv"),
        (["evaluate", "--file", DATA / "phone.csv", "--label-column", "aspect"], 1, "aspect"),
        (["evaluate", "--file", "-", "--label-column", "aspect"], 1, "standard input"),
        (["compare", "phones"], 1, "did you mean 'phone'"),
        (["compare", "--models", "lda,lsa"], 2, "lsa"),
        (["compare", "--held-out", 1], 2, "--held-out"),
        (["compare", "--topics", 900], 1, "too little text"),
        (["compare", "--plot", "lifelong.db"], 1, "knowledge base itself"),
    ],
)
def test_bad_requests_name_their_cause(base, cli, arguments, status, cause):
    assert cause in cli(*arguments, status=status).stderr
