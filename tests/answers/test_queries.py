import re
import subprocess
import sys
from datetime import date
from pathlib import Path
from statistics import mean

import pytest

from lifelong import KnowledgeBase, LifelongError
from tests.answers.shop import DOMAINS, REVIEWS, SUBJECTS, rows, topic_about

LISTINGS = [
    "domains",
    "topics kettle",
    "reviews kettle 1",
    "why kettle 1",
    "search courier",
    "themes",
    "themes courier",
    "rank courier",
    "links",
    "near kettle",
    "similar courier",
]


def test_domains(kb, ask):
    listed = [(row["name"], row["reviews"], row["topics"]) for row in ask("kb", "domains")]
    assert listed == [(name, REVIEWS, 4) for name in DOMAINS]


def test_a_missing_base_has_no_domains_and_is_not_created(ask, tmp_path):
    assert ask("kb", "domains") == []
    assert not list(tmp_path.iterdir())


def test_the_dearest_topic_is_the_planted_one(kb, ask):
    dearest, *others = ask("kb", "topics", "kettle", "--sort", "cost")
    assert set(dearest["words"][:6]) == set(SUBJECTS["kettle"].split())
    assert set(dearest["label"].split()) <= {"·", *SUBJECTS["kettle"].split()}
    assert dearest["verdict"] == "worse"
    assert dearest["stars_cost"] == pytest.approx(3 * dearest["reviews"] / REVIEWS, rel=0.1)
    assert all(other["stars_cost"] < 0 for other in others)
    assert sum(topic["share"] for topic in [dearest, *others]) == pytest.approx(1, abs=1e-3)


def test_figures_are_those_of_the_reviews_behind_them(kb):
    since = next(domain for domain in kb.domains() if domain.name == "toaster").recent_since
    for topic in kb.topics("toaster"):
        behind = kb.reviews("toaster", topic.id)
        assert topic.reviews == topic.rated == len(behind)
        assert topic.rating == pytest.approx(mean(review.rating for review in behind))
        assert topic.recent == sum(review.date >= since for review in behind)
        assert topic.recent_share == topic.recent / 90


def test_the_planted_trend_rises_and_nothing_else_does(kb):
    rising = [(d, t.id) for d in DOMAINS for t in kb.topics(d) if t.trend == "rising"]
    smoke = topic_about(kb, "toaster", "toaster")
    assert rising == [("toaster", smoke.id)]
    assert kb.topics("toaster", sort="growth")[0] == smoke


def test_since_moves_the_start_of_the_recent_period(kb, ask):
    for topic in ask("kb", "topics", "iron", "--since", "2025-02-01"):
        assert topic["earlier"] == len(kb.reviews("iron", topic["id"], until=date(2025, 1, 31)))
        assert topic["earlier_share"] == topic["earlier"] / 31


def test_reviews_are_typical_and_filtered(kb, cli, ask):
    leak = topic_about(kb, "kettle", "kettle")
    command = ("kb", "reviews", "kettle", leak.id)
    everything = ask(*command)
    assert ask(*command, "-n", 5) == everything[:5]
    assert ask("kb", "reviews", "kettle", leak.label) == everything
    for review in everything[:10]:
        assert review["id"] == f"kettle-{review['review']}"
        assert set(review["text"].lower().strip(".").split()) <= set(SUBJECTS["kettle"].split())
    day = everything[0]["date"][:10]
    for options, passes in [
        (["--rating", 2], lambda review: review["rating"] == 2),
        (["--max-rating", 1], lambda review: review["rating"] == 1),
        (["--since", day, "--until", day], lambda review: review["date"].startswith(day)),
        (["--product", "pro 100%"], lambda review: "Pro" in review["product"]),
    ]:
        assert ask(*command, *options) == list(filter(passes, everything)) != []
    assert ask(*command, "--product", "k%c") == []
    assert len(cli(*command).stdout.splitlines()) == 1 + 10


def test_a_theme_ranks_the_domains_that_share_it(kb, ask):
    ranking = ask("kb", "themes", "courier", "--sort", "rating")
    assert [row["domain"] for row in ranking if row["verdict"] == "worse"] == ["blender"]
    assert ranking[0]["domain"] == "blender"
    assert {row["domain"]: row["topics"] for row in ranking} == {
        name: [topic_about(kb, name, "delivery").id] for name in DOMAINS
    }
    theme_id = topic_about(kb, "fan", "delivery").theme
    assert ask("kb", "themes", theme_id, "--sort", "rating") == ranking
    assert [len(theme["domains"]) for theme in ask("kb", "themes")] == [5] * 3 + [1] * 5


def test_rank_counts_the_reviews_that_use_the_words(kb, ask):
    ranking = ask("kb", "rank", "Courier", "parcel")
    assert [row["domain"] for row in ranking][:1] == ["blender"]
    for row in ranking:
        using = [r for r in rows(row["domain"]) if re.search("(?i)courier|parcel", r["text"])]
        assert (row["reviews"], row["share"]) == (len(using), len(using) / REVIEWS)
        assert row["rating"] == pytest.approx(mean(review["rating"] for review in using))
    assert [(row.domain, row.trend) for row in kb.rank("smok")] == [("toaster", "rising")]
    assert kb.rank("moke", "%") == []


def test_search_finds_a_word_in_every_domain(kb, ask):
    hits = ask("kb", "search", "Courier")[:5]
    assert {hit["domain"]: hit["topic"] for hit in hits} == {
        name: topic_about(kb, name, "delivery").id for name in DOMAINS
    }
    assert ask("kb", "search", "%") == []


def test_near_and_similar(kb, ask):
    distances = [row["distance"] for row in ask("kb", "near", "kettle")]
    assert len(distances) == 4
    assert distances == sorted(distances)
    nearest = [row["word"] for row in ask("kb", "similar", "Courier")[:5]]
    assert set(nearest) == set(SUBJECTS["delivery"].split()[1:])


def test_links_lead_to_the_domains_that_back_them(kb, ask):
    links = ask("kb", "links", "--word", "courier")
    must = [link for link in links if link["kind"] == "must"]
    assert must
    assert all(set(link["words"]) <= set(SUBJECTS["delivery"].split()) for link in must)
    assert all("courier" in link["words"] for link in links)
    assert all(link["support"] == len(link["supporters"]) > 0 for link in links)
    assert all("fan" not in link.supporters for link in kb.links(domain="fan"))


def test_why_names_the_like_topics_of_other_domains(kb, ask):
    why = ask("kb", "why", "kettle", topic_about(kb, "kettle", "delivery").id)
    priors = {prior["domain"] for prior in why["priors"]}
    assert priors <= set(DOMAINS) - {"kettle"}
    nearest = why["matches"][0]
    assert nearest["domain"] in priors
    assert nearest["topic"] == topic_about(kb, nearest["domain"], "delivery").id
    assert any("courier" in link["words"] for link in why["links"])


@pytest.mark.parametrize("listing", LISTINGS)
def test_every_listing_has_a_table_and_csv(kb, cli, listing):
    for form in ([], ["--csv"]):
        assert len(cli("kb", *listing.split(), *form).stdout.splitlines()) > 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("topics ketle", "did you mean 'kettle'"),
        ("reviews kettle 99999999999999999999", "its topics are 1, 2, 3, 4"),
        ("why kettle leak", "no topic leak"),
        ("similar couriers", "try 'courier'"),
        ("themes 99999999999999999999", "no theme"),
    ],
)
def test_a_wrong_name_gets_one_line(kb, cli, command, message):
    (line,) = cli("kb", *command.split(), status=1).output.splitlines()
    assert message in line


def test_views_agree_with_the_commands(kb):
    viewed = kb.sql("SELECT * FROM topics WHERE domain LIKE 'ket%' ORDER BY topic")
    for row, topic in zip(viewed, kb.topics("kettle"), strict=True):
        assert (row["topic"], row["label"], row["reviews"]) == (
            topic.id,
            topic.label,
            topic.reviews,
        )
        assert row["stars_cost"] == pytest.approx(topic.stars_cost)
    assert kb.sql("SELECT 1 AS a, 2 AS a") == [{"a": 1, "a_2": 2}]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE topic SET label = 'x'",
        "WITH one AS (SELECT 1) DELETE FROM review",
        "DROP VIEW topics",
        "CREATE TABLE notes (line TEXT)",
        "SELECT 1; COMMIT; DELETE FROM review",
        "PRAGMA user_version = 7",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "SELECT nonsense",
    ],
)
def test_sql_cannot_write(kb, statement, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LifelongError, match="the query failed"):
        kb.sql(statement)
    assert kb.sql("SELECT count(*) AS n FROM reviews") == [{"n": len(DOMAINS) * REVIEWS}]
    assert not list(tmp_path.iterdir())


def test_listings_import_nothing_heavy(own_kb):
    script = f"""
import sys
from pipelines.cli.main import program
for listing in {LISTINGS!r}:
    program(["kb", *listing.split()], standalone_mode=False)
sys.exit(" ".join({{"numpy", "numba", "scipy", "gensim", "alembic"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_findings_planted_in_the_sample_are_found(tmp_path):
    kb = KnowledgeBase(tmp_path / "sample.db")
    kb.ingest(*(Path(__file__).parents[2] / "data").glob("*.csv"))
    dearest, rising = (
        kb.topics("air_conditioner", sort="cost"),
        kb.topics("earphones", sort="growth"),
    )
    assert ("安装" in dearest[0].words[:3], dearest[0].verdict) == (True, "worse")
    assert ("蓝牙" in rising[0].words[:3], rising[0].trend) == (True, "rising")
    worst = kb.theme("物流", sort="rating").domains[0]
    assert (worst.domain, worst.verdict) == ("rice_cooker", "worse")
