import json
import os
import sys
import threading

import pytest

from kb import schema
from kb.check import check
from kb.history import changes, runs
from kb.queries.topics import topics
from pipelines import readers
from pipelines.config import DATED_NAME
from pipelines.inbox import list_inbox
from pipelines.nightly import run
from tests.storage.support import SUBJECTS, contents, reviews, save, save_domains, statuses


def sizes(kb):
    return {row[1]: row[2] for row in contents(kb)["domain"]}


@pytest.mark.parametrize(
    ("name", "domain"),
    [
        ("phone_2024-06-01.csv", "phone"),
        ("phone-20240601120000.csv.gz", "phone"),
        ("rice cooker 2024.6.1 (2).xlsx", "rice cooker"),
        ("手机2024年6月1日.csv", "手机"),
        ("phone_2024-06.csv", "phone"),
        ("phone_2019_2024-06-01.csv", "phone_2019"),
        ("phone_2019.csv", "phone_2019"),
        ("tv_2019_4k.csv", "tv_2019_4k"),
        ("sku_100020240601.csv", "sku_100020240601"),
        ("2024-06-01.csv", "2024-06-01"),
        ("tv/2024/june.csv", "tv"),
        (".phone.csv", None),
        ("~$phone.xlsx", None),
        ("phone.csv.crdownload", None),
        (".git/config", None),
        ("tv/Thumbs.db", None),
        ("lifelong.toml", None),
        ("phone.vocab", None),
    ],
)
def test_which_domain_a_file_belongs_to(kb, inbox, name, domain):
    save(inbox / name, [])
    assert [each.domain for each in list_inbox(inbox, DATED_NAME, kb)] == [domain] * bool(domain)


def test_nights_with_overlapping_and_rotated_files_store_each_review_once(any_kb, inbox):
    phone, tv = reviews(200), reviews(200, 1)
    for night in range(4):
        for old in inbox.glob("phone*"):
            old.unlink()
        save(inbox / f"phone_2024-06-0{night + 1}.csv", phone[night * 30 : night * 30 + 50])
        save(inbox / "tv" / f"day{night}.csv", tv[night * 40 : night * 40 + 40])
        outcomes = run(any_kb, inbox, topics=3)
        assert {outcome.status for outcome in outcomes} == {"updated" if night else "new"}

    assert sizes(any_kb) == {"phone": 140, "tv": 160}
    assert len(contents(any_kb)["source_file"]) == 5
    assert check(any_kb) == []


def test_a_quiet_night_opens_no_file_and_writes_nothing(any_kb, inbox, monkeypatch):
    save_domains(inbox, "ab")
    run(any_kb, inbox)
    before = contents(any_kb)
    monkeypatch.setattr(readers, "read_source", None)

    assert statuses(run(any_kb, inbox)) == [("a", "unchanged"), ("b", "unchanged")]
    assert contents(any_kb) == before


def test_a_domain_with_no_new_reviews_stays_put(kb, inbox):
    save_domains(inbox, "a")
    run(kb, inbox)
    before = topics(kb, "a")
    save_domains(inbox, "abc")
    assert statuses(run(kb, inbox)) == [("a", "unchanged"), ("b", "new"), ("c", "new")]
    assert topics(kb, "a") == before


def test_relearn_revisits_only_the_stale_and_keeps_to_its_budget(any_kb, inbox):
    save_domains(inbox, "a")
    run(any_kb, inbox)
    save_domains(inbox, "abc")
    run(any_kb, inbox)

    def relearned(**options):
        outcomes = run(any_kb, inbox, relearn=True, **options)
        return [outcome.domain for outcome in outcomes if outcome.status == "relearned"]

    assert relearned(budget=0) == []
    assert relearned(dry_run=True) == ["a"]
    assert relearned() == ["a"]
    assert relearned() == []
    link = {"kind": "must", "word_a": "battery", "word_b": "screen", "accepted": True}
    with any_kb.write() as connection:
        connection.execute(schema.curated_link.insert(), link)
    assert relearned() == ["a", "b", "c"]
    assert relearned() == []


def test_a_dry_run_shows_the_plan_and_stores_nothing(cli, kb, inbox):
    save_domains(inbox, "a")
    plan = json.loads(cli("run", inbox, "--dry-run", "--json").stdout)
    assert [(each["domain"], each["status"], each["added"]) for each in plan] == [("a", "new", 60)]
    assert not kb.path.exists()


def test_a_bad_file_fails_alone_until_it_is_mended(cli, any_kb, inbox):
    save(inbox / "phone_2024-06-01.csv", reviews(60))
    save(inbox / "tv.csv", reviews(60, 1))
    bad = inbox / "phone_2024-06-02.csv"
    bad.write_bytes(bytes(range(256)) * 9)

    result = cli("run", inbox, "--json", "--settle", 0, status=1)

    found = sorted((each["domain"], each["status"]) for each in json.loads(result.stdout))
    assert found == [("phone", "failed"), ("phone", "new"), ("tv", "new")]
    [failure] = [each for each in runs(any_kb) if each.status == "failed"]
    assert failure.source == str(bad)
    assert failure.error in result.stderr
    assert bad.name in cli("kb", "runs").stdout
    cli("run", inbox, "--settle", 0, status=1)
    save(bad, reviews(10, 2))
    cli("run", inbox)
    assert sizes(any_kb) == {"phone": 70, "tv": 60}


def test_a_day_without_reviews_is_no_fault_but_a_file_of_no_bytes_is(kb, inbox):
    save(inbox / "phone_2024-06-01.csv", reviews(60))
    save(inbox / "phone_2024-06-02.csv", [])
    (inbox / "tv.csv").touch()
    assert statuses(run(kb, inbox, settle=0)) == [("phone", "new"), ("tv", "failed")]


def test_the_first_few_reviews_wait_for_more_and_outlast_their_file(any_kb, inbox):
    rows = reviews(60)
    first = save(inbox / "phone_2024-06-01.csv", rows[:1])
    [outcome] = run(any_kb, inbox)
    assert "kept until more arrive" in outcome.error
    assert statuses(run(any_kb, inbox)) == [("phone", "unchanged")]

    first.unlink()
    save(inbox / "phone_2024-06-02.csv", rows[1:])

    assert statuses(run(any_kb, inbox)) == [("phone", "new")]
    assert sizes(any_kb) == {"phone": 60}
    assert contents(any_kb)["waiting_review"] == []


def test_a_file_that_keeps_growing_is_left_for_the_next_run(kb, inbox):
    path, done = save(inbox / "phone.csv", reviews(60), age=0), threading.Event()

    def keep_writing():
        while not done.wait(0.01):
            with path.open("a") as file:
                file.write("\n")

    writer = threading.Thread(target=keep_writing)
    writer.start()
    try:
        assert run(kb, inbox, settle=1) == []
    finally:
        done.set()
        writer.join()
    assert statuses(run(kb, inbox, settle=0.1)) == [("phone", "new")]


@pytest.mark.skipif(sys.platform != "linux", reason="leases are Linux's")
def test_a_file_whose_writer_has_paused_is_left_too(kb, inbox):
    with save(inbox / "phone.csv", reviews(60), age=60).open("a"):
        assert run(kb, inbox) == []
    assert statuses(run(kb, inbox)) == [("phone", "new")]


def test_a_base_inside_the_inbox_is_not_read_as_an_export(cli, tmp_path):
    save_domains(tmp_path, "a")
    cli("run", ".")
    assert cli("run", ".").stdout == "1 domain is unchanged.\n"


def test_a_name_that_is_not_utf_8_fails_alone(kb, inbox):
    save(inbox / os.fsdecode("手机.csv".encode("gbk")), reviews(60))
    save_domains(inbox, "a")
    assert sorted(outcome.status for outcome in run(kb, inbox)) == ["failed", "new"]


def test_one_export_can_feed_several_domains(kb, inbox):
    lines = [f"{i},{text},{'ab'[n % 2]}\n" for n, (i, text, _) in enumerate(reviews(120))]
    (inbox / "all.csv").write_text("id,text,kind\n" + "".join(lines))
    run(kb, inbox, domain_column="kind", settle=0)
    assert sizes(kb) == {"a": 60, "b": 60}
    assert statuses(run(kb, inbox, domain_column="kind")) == [(n, "unchanged") for n in "ab"]


def test_a_new_pattern_reads_the_files_that_it_names_differently(kb, inbox):
    save_domains(inbox, ["day1-phone", "day2-phone", "tv"])
    run(kb, inbox)
    outcomes = run(kb, inbox, pattern=r"^day\d-(.+)")
    assert [(each.domain, each.rows) for each in outcomes] == [("phone", 120), ("tv", 0)]


def test_a_broken_link_fails_alone_and_a_pipe_is_never_opened(kb, inbox):
    save_domains(inbox, "a")
    (inbox / "b.csv").symlink_to("nowhere")
    os.mkfifo(inbox / "c.csv")
    assert statuses(run(kb, inbox)) == [("a", "new"), ("b", "failed")]


def test_a_grown_domain_keeps_its_topics_and_a_new_subject_gets_a_new_id(cli, any_kb, inbox):
    save(inbox / "phone_2024-06-01.csv", reviews(1000))
    run(any_kb, inbox, topics=3)
    cli("kb", "label", "phone", 2, "mine")
    before = topics(any_kb, "phone")
    save(inbox / "phone_2024-06-02.csv", reviews(100, 1) + reviews(200, 2, ["mould"]))

    summary = cli("run", inbox).stdout

    *kept, new = topics(any_kb, "phone")
    assert [(t.id, t.label, set(t.words[:8])) for t in kept] == [
        (t.id, t.label, set(t.words[:8])) for t in before
    ]
    assert new.id == 4
    assert new.share == pytest.approx(200 / 1300, abs=0.02)
    assert set(new.words[:5]) <= set(SUBJECTS["mould"].split())
    assert [each.topic for each in changes(any_kb) if each.kind == "new topic"] == [4]
    assert "new topic" in summary
    assert new.label in cli("kb", "changes", "phone").stdout


def test_a_fall_in_rating_is_reported_and_more_of_the_same_is_not(kb, inbox):
    save(inbox / "phone_2024-06-01.csv", reviews(400))
    run(kb, inbox, topics=3)
    save(inbox / "phone_2024-06-02.csv", reviews(100, 1))
    run(kb, inbox)
    assert [change.kind for change in changes(kb)] == ["new domain"]

    save(inbox / "phone_2024-06-03.csv", reviews(100, 2, ["delivery"], rating=1))
    run(kb, inbox)

    [delivery] = [t.id for t in topics(kb, "phone") if t.words[0] in SUBJECTS["delivery"]]
    moved = {each.kind: each for each in changes(kb) if each.topic == delivery}
    assert moved["rating"].after == 1
    assert moved["share"].after > moved["share"].before
