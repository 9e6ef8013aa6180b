import json

import pandas
import pytest

from lifelong.errors import LifelongError
from pipelines.keyphrases.sources import read_tagged, split_tags
from pipelines.readers import ReadOptions
from tests.keyphrases.support import CHINESE, planted, write_table

TEXTS, TAGS = planted(12, subjects=CHINESE, space="")


def by_column(source):
    return read_tagged(source, "tags", None, ReadOptions())


@pytest.mark.parametrize(
    "cell", ["a b;c", " a b ； c;", "a b, c", "a b|c", "a b、c", "['a b', 'c']"]
)
def test_tags_are_parted_as_people_part_them(cell):
    assert split_tags(cell) == ["a b", "c"]


def test_a_tag_keeps_its_figures_and_loses_personal_numbers():
    assert split_tags("1,000 yuan;call 13812345678") == ["1,000 yuan", "call [phone]"]
    assert split_tags("[]") == []


def test_every_kind_of_source_gives_the_same_posts(tmp_path):
    frame = pandas.DataFrame({"text": TEXTS, "tags": TAGS})
    frame.to_json(tmp_path / "a.jsonl", orient="records", lines=True)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_csv(tmp_path / "pandas.csv")
    frame.assign(tags=frame.tags.str.join("；")).to_excel(tmp_path / "a.xlsx", index=False)
    write_table(tmp_path / "gbk.csv", TEXTS, TAGS, "，", "gb18030")
    for source in [frame, *tmp_path.iterdir()]:
        assert by_column(source) == (TEXTS, TAGS), source


def test_tags_longer_than_the_text_are_not_taken_for_it(tmp_path):
    records = [{"tags": f"{text}，{text[::-1]}", "x": text} for text in TEXTS]
    (tmp_path / "a.json").write_text(json.dumps(records))
    assert by_column(tmp_path / "a.json").texts == TEXTS


def test_rows_without_a_text_or_a_tag_shift_nothing(tmp_path):
    texts, tags = ["", "the screen is dim", "it drains fast"], [["a"], [], ["b"]]
    assert by_column(write_table(tmp_path / "a.csv", texts, tags)) == (texts, tags)


def test_paired_files_go_line_by_line(tmp_path):
    source, targets = tmp_path / "src.txt", tmp_path / "trg.txt"
    source.write_bytes(b'\xef\xbb\xbftext\r\n\r\nit is "dim, really\r\n')
    targets.write_text("a;b, c\nd\n\n\n")
    expected = (["text", "", 'it is "dim, really'], [["a", "b, c"], ["d"], []])
    assert read_tagged(source, None, targets, ReadOptions()) == expected
    targets.write_text("a\nb\n")
    with pytest.raises(LifelongError, match=r"trg\.txt: has 2 lines, for 3 texts"):
        read_tagged(source, None, targets, ReadOptions())
