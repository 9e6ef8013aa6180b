from datetime import datetime

import pytest

from lifelong.errors import LifelongError
from pipelines.readers import ReadOptions, read_source
from pipelines.readers.cells import identifier, rating
from pipelines.readers.dates import read_dates

TITLE = "某牌 舒适家 3匹 新一级能效 智能自清洁 立式柜机 客厅空调 以旧换新 全屋智能生态 旗舰款"


@pytest.fixture
def crowded(reviews):
    """Rows of a long title, the review, a longer reply from the seller, a time and a rating."""
    reply = "尊敬的客户您好，关于您说的{}，我们深感抱歉，会尽快安排专人与您联系处理"
    return [
        [TITLE, r["text"], reply.format(r["text"]), r["date"], r["rating"]] for r in reviews(30)
    ]


@pytest.mark.parametrize(
    "header",
    [
        ["商品名称", "评论内容", "商家回复", "评论时间", "打分"],
        ["product_title", "review_body", "reply_content", "review_date", "star_rating"],
        ["goods", "buyer_feedback_zh", "shop_says", "when", "score"],
        ["甲", "乙", "丙", "丁", "評分"],
        None,
    ],
)
def test_the_review_is_found_among_decoys(header, crowded, read):
    export = read([header, *crowded] if header else crowded)
    labels = header or ["0", "1", "2", "3", "4"]
    taken = [export.columns[role] for role in ("text", "date", "rating")]
    assert taken == [labels[1], labels[3], labels[4]]
    assert len(export.reviews) == 30


def test_a_verdict_or_a_number_under_a_reviews_name_is_not_the_review(reviews, read):
    rows = [{"评价": "好评", "review": 7, "买家说": r["text"]} for r in reviews(30)]
    assert read(rows).columns == {"text": "买家说"}


def test_two_likely_columns_are_named(reviews, read):
    rows = [
        {"content": a["text"], "comment": b["text"]}
        for a, b in zip(reviews(9), reviews(9, 1), strict=True)
    ]
    with pytest.raises(LifelongError, match=r"co\w+ or co\w+; say which with --text-column"):
        read(rows)
    assert read(rows, text_column="Comment").columns["text"] == "comment"
    assert read(rows, text_column="0").columns["text"] == "content"
    with pytest.raises(LifelongError, match="no column 'body', only content, comment"):
        read(rows, text_column="body")


def test_titles_and_replies_alone_are_no_reviews(crowded, read):
    with pytest.raises(LifelongError, match="no column of review text"):
        read([["商品名称", "商家回复"], *([row[0], row[2]] for row in crowded)])


def test_a_rival_for_another_role_is_reported_and_can_be_chosen(reviews, read):
    rows = [{"text": r["text"], "score": 9, "stars": 4} for r in reviews(5)]
    assert read(rows).notes == (
        "took the rating from score, not stars; --rating-column chooses another",
    )
    assert read(rows, rating_column="stars").reviews.ratings[0] == 4
    assert read(rows, rating_column="none").reviews.ratings[0] is None


def test_the_reviews_date_is_preferred_to_the_purchases(reviews, read):
    rows = [
        {"购买时间": "2020-01-01", "评论时间": r["date"], "text": r["text"]} for r in reviews(5)
    ]
    assert read(rows).columns["date"] == "评论时间"


def test_unreadable_values_are_counted(reviews, read):
    records = reviews(5)
    records[1]["date"] = "3天前"
    assert read(records).notes == ("left out unreadable dates: 1, such as '3天前'",)


def test_the_header_can_be_forced(read):
    assert len(read("Opinions\nLoud fan\nLate box\n", header=True).reviews) == 2
    assert len(read("comment\nLoud fan\nLate box\n", header=False).reviews) == 3


def test_a_domain_column_splits_the_export(as_csv, tmp_path):
    path = tmp_path / "shop.csv"
    rows = [["类目", "评论"], ["手机", "很好"], ["电视", "很好"], ["", "一般"], ["手机", "发热"]]
    path.write_text(as_csv(rows), encoding="utf-8")
    found = read_source(path, ReadOptions(domain_column="类目"))
    assert {e.domain: [r.row for r in e.reviews] for e in found} == {
        "shop": [2],
        "手机": [0, 3],
        "电视": [1],
    }


@pytest.mark.parametrize(
    "cell",
    ["4", "4.0", "4,0", "４", "4/5", "4星", "四星", "4分", "star4", "★★★★☆", "4.0 out of 5 stars"],
)
def test_ratings(cell):
    assert rating(cell) == 4


def test_what_is_no_rating():
    assert [rating(cell) for cell in ("", "nan", "inf", "好评", "-1", "2021")] == [None] * 6


def test_ids_lose_a_spreadsheets_formatting():
    assert {identifier(cell) for cell in ("1234567 ", "1234567.0", "1,234,567")} == {"1234567"}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *(
            (cell, "2021-08-15")
            for cell in ("2021年8月15日", "2021.8.15", "20210815", "44423", "21年8月15日")
        ),
        *(
            (cell, "2021-08-15")
            for cell in ("15 Aug 2021", "15-Aug-21", "08 15, 2021", "8/15/2021")
        ),
        *(
            (cell, "2021-08-15")
            for cell in ("15.08.2021", "Reviewed in Canada on August 15th, 2021")
        ),
        ("2021/8/15 0:12", "2021-08-15 00:12"),
        ("2021-08-31 23:59:58", "2021-08-31 23:59:58"),
        ("2021-08-15T14:30:05.123+09:00", "2021-08-15 14:30:05"),
        ("2021年08月15日 下午2:30", "2021-08-15 14:30"),
        ("8/15/2021 12:05 AM", "2021-08-15 00:05"),
        ("Sun Aug 15 14:30:05 +0800 2021", "2021-08-15 14:30:05"),
        ("44423.5", "2021-08-15 12:00"),
        ("1629037805", "2021-08-15 14:30:05"),
        ("1629037805000", "2021-08-15 14:30:05"),
    ],
)
def test_dates(cell, expected):
    assert read_dates([cell], None)[:] == [datetime.fromisoformat(expected)]


def test_what_is_no_date():
    assert (
        read_dates(["", "2021-02-30", "0000-00-00", "14:30", "5", "99/99/2021"], None)[:]
        == [None] * 6
    )


def test_one_date_settles_the_order_of_its_column():
    assert read_dates(["01/02/2024", "13/02/2024"], None)[0] == datetime(2024, 2, 1)
    assert read_dates(["01/02/2024", "02/13/2024"], None)[0] == datetime(2024, 1, 2)
    assert read_dates(["24/01/05", "24/02/13"], None)[0] == datetime(2024, 1, 5)
    assert read_dates(["05/01/24", "13/02/24"], None)[0] == datetime(2024, 1, 5)


def test_an_order_in_doubt_is_never_guessed(read):
    rows = [["text", "date"], ["loud fan", "01/02/2024"], ["late box", "03/04/2024"]]
    with pytest.raises(LifelongError, match=r"01/02/2024 could be dmy or mdy; .* --date-order"):
        read(rows)
    assert read(rows, date_order="dmy").reviews.dates[0] == datetime(2024, 2, 1)
    with pytest.raises(LifelongError, match="mix orders"):
        read_dates(["13/02/2024", "02/13/2024"], None)
