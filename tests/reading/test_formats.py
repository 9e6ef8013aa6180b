import csv
import gzip
import io
import json
import random
import zipfile

import openpyxl
import pytest
from opencc import OpenCC

from lifelong.errors import LifelongError
from pipelines.readers import (
    ReadOptions,
    domain_name,
    is_source,
    limits,
    read_column,
    read_frame,
    read_source,
    read_texts,
)
from pipelines.readers.records import NoReviewsError


def fields(export):
    return [
        {"id": r.id, "text": r.text, "rating": r.rating, "date": r.date} for r in export.reviews
    ]


def texts(export):
    return [review.text for review in export.reviews]


def dumps(value):
    return json.dumps(value, default=str, ensure_ascii=False)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def grid(records):
    return [list(records[0]), *(list(record.values()) for record in records)]


@pytest.mark.parametrize("seed", range(150))
def test_any_way_of_saving_a_table_reads_the_same(seed, reviews, as_csv, read):
    chance = random.Random(seed)
    records = reviews(chance.choice([3, 12, 80]), seed)
    for record in records:
        record["text"] += chance.choice(["", "", "\n第二行", ',"好"', ";a|b"])
    headings = {
        "id": chance.choice(["id", "评论ID", "Review Id"]),
        "text": chance.choice(["text", "评论内容", "reviewText", "CONTENT "]),
        "rating": chance.choice(["rating", "评分", "star_rating"]),
        "date": chance.choice(["date", "评论时间", "created_at"]),
    }
    order = chance.sample(list(headings), 4)
    header = [headings[role] for role in order]
    rows = [[record[role] for role in order] for record in records]
    for extra in chance.sample([header, [], [""] * 4, ["  "]], chance.randint(0, 3)):
        rows.insert(chance.randint(1, len(rows)), extra)
    title = chance.choice([[], [["评论导出"], []], [["Exported", "2024-06-01"], ["评论"]]])
    text = as_csv(
        [*title, header, *rows],
        delimiter=chance.choice(",;\t|"),
        lineterminator="\n",
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).replace("\n", chance.choice(["\n", "\r\n", "\r\r\n", "\r"]))
    data = text.encode(chance.choice(["utf-8", "utf-8-sig", "gb18030", "utf-16", "utf-16-le"]))
    name = chance.choice(["a.csv", "a.txt", "a.TSV", "a.xls"])
    if chance.random() < 0.3:
        data, name = gzip.compress(data), f"{name}.gz"
    export = read(data, name)
    assert (export.domain, fields(export)) == ("a", records)
    assert [review.key for review in export.reviews] == [r.key for r in read(records).reviews]


@pytest.mark.parametrize(
    "save",
    [
        dumps,
        lambda records: json.dumps(records, default=str, indent=2),
        lambda records: "\n\n".join(map(dumps, records)),
        lambda records: dumps({"code": 0, "data": {"tags": [{"name": "快"}], "list": records}}),
        lambda records: dumps([{"comments": records[:4]}, {"comments": records[4:]}]),
        lambda records: dumps({"comments": records[:4]}) + dumps({"comments": records[4:]}),
        lambda records: dumps({record["id"]: record for record in records}),
        lambda records: dumps({key: [record[key] for record in records] for key in records[0]}),
        lambda records: dumps([{"review": record} for record in records]),
        lambda records: dumps(grid(records)),
        lambda records: f"jQuery123({dumps({'comments': records})});",
        lambda records: workbook(notes=[["导出说明"]], data=[["标题"], [], *grid(records)]),
        lambda records: workbook(good=grid(records[:4]), bad=grid(records[4:])),
    ],
)
def test_other_formats_read_the_same(save, reviews, read):
    records = reviews(9)
    export = read(save(records), "a.txt")
    assert fields(export) == records
    assert [review.key for review in export.reviews] == [r.key for r in read(records).reviews]


def test_parquet_and_frames(reviews, read, tmp_path):
    pandas = pytest.importorskip("pandas")
    records = reviews(300)
    pandas.DataFrame(records).to_parquet(tmp_path / "a.parquet")
    assert fields(read_source(tmp_path / "a.parquet", ReadOptions())[0]) == records
    assert fields(read_frame(pandas.DataFrame(records), "a", ReadOptions())[0]) == records
    gaps = pandas.DataFrame({"text": ["很好", None, pandas.NA], "rating": [None, 4, 5]})
    assert texts(read_frame(gaps, "a", ReadOptions())[0]) == ["很好", "", ""]


def test_texts_keep_their_rows():
    assert texts(read_texts(["text", "", None, "12"], "a")) == ["text", "", "", "12"]


def test_comment_api_pages(read):
    def page(*comments):
        reply = [{"content": "尊敬的客户，感谢您的支持"}]
        listed = [{"id": 0, "score": 2, "replies": reply, **comment} for comment in comments]
        body = dumps({"score": 0, "comments": listed, "hotTags": [{"content": "制冷快"}]})
        return f"page:0\t<html><body>fetchJSON_comment98({body});</body></html>\n"

    late = {"content": "噪音大", "afterUserComment": {"id": 1, "content": "修好了"}}
    export = read(
        page({"content": "不制冷"}) + page() + page(late)[:90] + "\n" + page(late), "a.txt"
    )
    assert texts(export) == ["不制冷", "噪音大\n追评：修好了"]
    assert export.notes == ("skipped broken pages: 1",)


@pytest.mark.parametrize(
    "lines",
    [
        ["Great sound, poor battery", "Cheap, but it works", "Too loud, sent it back"] * 3,
        ['"Quiet" is a lie', '"Never again', "Fine; really", 'It is 12"'],
        ["质量很好,物流很快", "[爱心]猫很爱吃", "评论都是假的", "666"],
    ],
)
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_review_to_a_line(lines, name, read):
    assert texts(read("\n\n".join(lines), name)) == lines


def test_a_single_column(read):
    cells = ["第一行\n第二行", "a, b", "", '说是"静音"']
    assert texts(read([["评论内容"], *([cell] for cell in cells)])) == cells
    assert texts(read([[cell] for cell in cells])) == cells
    assert texts(read("text\nloud, slow\n  \ncheap, fine\n")) == ["loud, slow", "cheap, fine"]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_a_quote_left_open_swallows_nothing(separator, read):
    said = ['"Never again', "Works well", 'Fits a 12" plate', '"Loud', "Fine"]
    lines = ["id,text,rating", *(f"{row},{text},4" for row, text in enumerate(said))]
    assert texts(read("\n".join(lines).replace(",", separator))) == said


def test_ragged_rows(read):
    export = read(
        "text,rating\nFine,5\nNo stars given\nLoud,slow,and hot,1\nGood,4,extra\nOK,3,,\n"
    )
    assert [(review.text, review.rating) for review in export.reviews] == [
        ("Fine", 5),
        ("No stars given", None),
        ("Loud, slow, and hot", 1),
        ("Good", 4),
        ("OK", 3),
    ]


@pytest.mark.parametrize("text", ["好", "é", "👍", "\ufffd好"])
def test_the_shortest_utf_8_is_not_mistaken(text, read):
    assert texts(read(f"text\n{text}")) == [text.lstrip("\ufffd")]


def test_big5_and_windows_1252(reviews, as_csv, read):
    traditional = OpenCC("s2tw").convert(as_csv(reviews(20)).replace("text", "评论内容"))
    assert fields(read(traditional.encode("big5"))) == fields(read(traditional))
    english = "text\n" + "It’s loud and the door doesn’t close\n" * 5
    assert texts(read(english.encode("cp1252"))) == texts(read(english))


@pytest.mark.parametrize("text", ["电池很耐用，屏幕清晰", "It’s fine, the door closes well"])
def test_broken_bytes_are_refused_or_counted(text, read):
    data = f"text\n{text}\n".encode() * 20 + b"\xe7\x94 ok\n"
    with pytest.raises(LifelongError, match=r"phones\.csv: has broken bytes.*--encoding"):
        read(data)
    export = read(data, encoding="utf-8")
    assert texts(export) == [text] * 20 + ["ok"]
    assert export.notes == ("dropped bytes that are not utf-8 in 1 place",)


def stray_cell():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "x"
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: random.Random(0).randbytes(5000), "binary"),
        (lambda: bytes(5000), "binary"),
        (lambda: gzip.compress(b"text\n" * 999)[:30], "damaged gzip"),
        (lambda: zipped("a.csv", "text"), "not a workbook"),
        (lambda: workbook(a=[["text"], ["ok"]])[:900], "not a workbook"),
        (lambda: b"PAR1" + bytes(99), "not a Parquet"),
        (lambda: "<!DOCTYPE html><table>", "web page"),
        (lambda: '{"text": "a"}\n{"text": ', "not valid JSON at line 2"),
        (lambda: "[" * 65 + "]" * 65, "deeper than the limit"),
        (lambda: '{"a":' * 100_000, "deeper than the limit"),
        (lambda: dumps([{str(key): "x"} for key in range(3000)]), "field names"),
        (lambda: "text\n" + "好" * 1_000_001, "review 1 is longer than the limit"),
        (stray_cell, "spans over the limit"),
        (lambda: workbook(a=[["text"], ["ok"]], b=[["评论"], ["好"]]), "sheets a, b .* --sheet"),
    ],
)
def test_bad_input_gets_one_line(content, cause, read):
    with pytest.raises(LifelongError, match=rf"phones\.csv: .*{cause}") as refusal:
        read(content())
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("content", "name"), [("id,text\n", "a.csv"), ("[]", "a.json")])
def test_a_day_without_reviews_has_its_own_error(content, name, read):
    with pytest.raises(NoReviewsError):
        read(content, name)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    large = b"good\n" * 300_000
    with pytest.raises(LifelongError, match="larger than the limit"):
        read(large)
    for packed in (gzip.compress(large), zipped("xl/worksheets/sheet1.xml", large)):
        with pytest.raises(LifelongError, match="expands to over 1 MiB"):
            read(packed)


@pytest.mark.parametrize("seed", range(60))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(seed, reviews, as_csv, read):
    chance = random.Random(seed)
    save = chance.choice([as_csv, dumps, lambda records: workbook(a=grid(records))])
    saved = save(reviews(10))
    data = bytearray(saved.encode() if isinstance(saved, str) else saved)
    for _ in range(3):
        start = chance.randrange(len(data))
        data[start : start + chance.randint(0, 30)] = chance.choice([b"", b'"', b",", b"\n", b"]"])
    try:
        outcome = "\n".join(texts(read(bytes(data), encoding="utf-8")))
    except LifelongError as error:
        outcome = str(error)
    assert "phones.csv: " in outcome or "这是第" in outcome


def test_docs_and_vocab_are_taken_exactly(tmp_path):
    folder = tmp_path / "Alarm Clock 2.0"
    folder.mkdir()
    assert not is_source(folder)
    (folder / "x.docs").write_bytes(b"0 1 2\r\n\r\n0 1 2\r\n3\r\n")
    (folder / "x.vocab").write_text("0:The\n1:13812345678\n2:a:b\n3:null\n")
    [export] = read_source(folder, ReadOptions())
    assert is_source(folder)
    assert (export.domain, export.tokenised) == ("Alarm Clock 2.0", True)
    assert texts(export) == ["The 13812345678 a:b", "", "The 13812345678 a:b", "null"]
    assert len({review.key for review in export.reviews}) == 4
    (folder / "x.docs").write_text("0\n9\n")
    with pytest.raises(LifelongError, match="line 2 has '9'"):
        read_source(folder, ReadOptions())


def test_uci_bags(tmp_path, read):
    (tmp_path / "vocab.blog.txt").write_text("Apple\npear\n")
    export = read(gzip.compress(b"3\n2\n3\n1 1 2\n1 2 1\n3 2 1\n"), "docword.blog.txt.gz")
    assert (export.domain, texts(export)) == ("blog", ["Apple Apple pear", "", "pear"])
    for entries, cause in [
        ("1 3 1", "out of range"),
        ("1 1 999999999", "longer"),
        ("", "0 entries"),
    ]:
        with pytest.raises(LifelongError, match=cause):
            read(f"1\n2\n1\n{entries}\n", "docword.blog.txt")


def test_missing_sources_and_names(tmp_path):
    with pytest.raises(LifelongError, match=r"gone\.csv: No such file"):
        read_source(tmp_path / "gone.csv", ReadOptions())
    with pytest.raises(LifelongError, match="is a folder"):
        read_source(tmp_path, ReadOptions())
    names = ["a/手机.CSV.gz", "iPhone 6.1", "v1.2.xlsx", "-"]
    assert list(map(domain_name, names)) == ["手机", "iPhone 6.1", "v1.2", "stdin"]


def test_a_label_column_lines_up_with_the_reviews(read, tmp_path):
    export = read("text,kind\nloud fan,noise\n\n,blank\ntext,kind\nlate box,delivery\n")
    labels = read_column(tmp_path / "phones.csv", "kind", ReadOptions())
    assert list(zip(texts(export), labels, strict=True)) == [
        ("loud fan", "noise"),
        ("", "blank"),
        ("late box", "delivery"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-16-le"])
def test_a_large_file_is_judged_on_a_sample(encoding, reviews, as_csv, read, monkeypatch):
    monkeypatch.setattr("pipelines.readers.content._CHUNK", 5000)
    english = [
        {**row, "text": f"Works well, {row['rating']} stars"} for row in reviews(200, seed=1)
    ]
    records = english + reviews(300)
    assert list(read(as_csv(records).encode(encoding)).reviews.texts) == [
        r["text"] for r in records
    ]


def test_damage_past_the_sample_is_still_refused(reviews, as_csv, read, monkeypatch):
    monkeypatch.setattr("pipelines.readers.content._CHUNK", 5000)
    with pytest.raises(LifelongError, match=r"phones\.csv: has broken bytes"):
        read(as_csv(reviews(3000)).encode() + b"1,\xe5\xa5 broken,5,\n")
