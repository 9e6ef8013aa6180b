import random
from datetime import datetime

import pytest

from pipelines.readers import read_texts, sift

GOOD = "很好"


@pytest.fixture
def ingest(read):
    """Adds rows, or bare texts, to one domain, and says how many were new."""
    known = set()

    def add(rows):
        rows = [{"text": row} if isinstance(row, str) else row for row in rows]
        sifted = sift(read(rows), known)
        assert len(sifted.added) + sifted.duplicates + sifted.empty == len(rows)
        known.update(review.key for review in sifted.added)
        assert not sift(read(rows), known).added
        add.last = sifted
        return len(sifted.added)

    return add


@pytest.fixture
def crawl(reviews):
    """Bare texts, of which a third are short and alike."""

    def make(count, seed):
        chance = random.Random(seed)
        return [
            chance.choice([GOOD, "不错"]) if chance.random() < 0.35 else record["text"]
            for record in reviews(count, seed)
        ]

    return make


def test_keys_never_change(read):
    """They are stored. If this fails, every existing review would be added a second time."""
    long = "电池很耐用，屏幕也很清晰 OK"
    rows = [
        ["id", "text", "rating", "date"],
        ["", long, 5, ""],
        ["", long, 5, "2024-06-01 10:00:05"],
    ]
    rows += [["", GOOD, 5, "2024-06-01"], ["R1", GOOD, 5, ""], ["", GOOD, 5, "2024-06-01 10:00"]]
    assert [review.key.hex() for review in read(rows).reviews] == [
        "46f9df390d85ef9252067ac6ed18cc8b",
        "46b1b6b549443281c8c3c0add8e29ab5",
        "50c7669a48b1b6b54994f05bd9000001",
        "4694f05bd923c0fc3ba09525e32a50c7",
        "4687e8227e99ab7a0d37ec77b88d9ae3",
    ]


def test_a_copy_saved_by_excel_adds_nothing(reviews, ingest):
    records = [{**r, "id": r["id"] + "123", "text": f"{r['text']}👍&hellip;"} for r in reviews(20)]
    assert ingest(records) == 20
    for record in records:
        record["id"] = f"{int(record['id']):.5E}"
        record["text"] = record["text"].replace("👍&hellip;", "??… ")
        record["date"] = record["date"].strftime("%Y/%m/%d %H:%M")
    assert ingest(records) == 0


@pytest.mark.parametrize("ids", [lambda row: 0, lambda row: 100008847233, lambda row: row + 1])
def test_an_id_alone_identifies_nothing(ids, crawl, ingest):
    texts = crawl(90, 1)
    for start, end, new in [(0, 60, 60), (30, 90, 30)]:
        assert ingest([{"id": ids(i), "text": t} for i, t in enumerate(texts[start:end])]) == new


@pytest.mark.parametrize("seed", range(25))
def test_overlapping_exports_of_bare_texts_add_up(seed, crawl, ingest):
    texts = crawl(150, seed)
    windows = [texts[:70], texts[40:110], texts[90:]]
    assert sum(map(ingest, windows if seed % 2 else windows[::-1])) == 150


@pytest.mark.parametrize("seed", range(25))
def test_pages_saved_twice_count_once(seed, crawl, ingest):
    texts = crawl(100, seed)
    pages = [texts[start : start + 20] for start in range(0, 100, 20)]
    saved = [text for number in (0, 1, 1, 2, 3, 3, 4) for text in pages[number]]
    assert ingest([{"序号": row, "text": text} for row, text in enumerate(saved)]) == 100


@pytest.mark.parametrize("seed", range(10))
def test_a_sorted_copy_adds_nothing(seed, crawl, ingest):
    texts = crawl(100, seed)
    assert ingest(texts) == 100
    assert ingest(random.Random(seed).sample(texts, 100)) == 0


def test_different_buyers_who_wrote_the_same_all_count(crawl, ingest):
    for day in range(5):
        assert ingest([GOOD, GOOD, *crawl(30, day), GOOD]) == 33


@pytest.mark.parametrize(
    "detail",
    [
        lambda n: {"id": f"R{n}"},
        lambda n: {"用户名": f"buyer{n}"},
        lambda n: {"date": f"2024-06-{n + 1:02}"},
        lambda n: {"date": datetime(2024, 6, 1, 10, n, 30)},
    ],
)
def test_any_detail_tells_buyers_apart(detail, ingest):
    assert ingest([{"text": GOOD, **detail(n)} for n in range(5)]) == 5
    assert ingest([{"text": GOOD, **detail(n)} for n in range(3, 9)]) == 4


@pytest.mark.parametrize(
    "same", [{}, {"id": 0}, {"id": "A100008847233"}, {"昵称": "j***n"}, {"date": "2024-06-01"}]
)
def test_a_detail_that_all_share_merges_nobody(same, ingest):
    assert ingest([{"text": GOOD, **same}] * 4) == 4
    assert ingest([{"text": GOOD, **same}] * 6) == 2


def test_a_short_row_saved_twice_is_known_by_its_number_or_time(ingest):
    assert ingest([{"id": n, "text": GOOD} for n in (1, 2, 2, 3)]) == 3
    times = ["2024-06-01 10:00:05", "2024-06-01 10:00:05", "2024-06-01 10:00:06"]
    assert ingest([{"date": time, "text": GOOD} for time in times]) == 2


def test_a_later_follow_up_joins_the_known_review(reviews, ingest):
    records = [{**record, "追评": ""} for record in reviews(5)]
    ingest(records)
    key = ingest.last.added.keys[2]
    records[2]["追评"] = "一周就坏了"
    assert ingest(records) == 0
    assert ingest.last.followed_up == {key: f"{records[2]['text']}\n追评：一周就坏了"}


def test_a_follow_up_row_joins_the_review_with_its_id(reviews, ingest):
    records = reviews(5)
    later = [{**records[1], "text": text} for text in ("8天后追评：坏了", "9天后追评：修好了")]
    assert ingest(records + later) == 5
    assert ingest.last.added.texts[1] == f"{records[1]['text']}\n8天后追评：坏了\n9天后追评：修好了"


def test_a_follow_up_row_with_no_owner_stands_alone():
    export = read_texts(["猫很爱吃", "8天后追评：还在吃", "此用户未填写评价内容"], "a")
    sifted = sift(export, set())
    assert (len(sifted.added), sifted.duplicates, sifted.empty) == (2, 0, 1)
