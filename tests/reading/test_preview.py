import json
import subprocess
import sys
from pathlib import Path

CSV = "商品名称,评论内容,评分\n空调,\x1b空调不制冷。黑科技感,1\n空调,此用户未填写评价内容,5\n"


def test_preview_shows_the_reading_and_stores_nothing(cli):
    Path("空调.csv").write_text(CSV, encoding="gb18030")
    shown = cli("preview", "空调.csv").stdout
    assert "text = 评论内容, rating = 评分, product = 商品名称" in shown
    assert "2: 1 to add, 0 duplicates, 1 empty" in shown
    assert "空调 不制冷 | " in shown
    assert "\x1b" not in shown
    assert [path.name for path in Path().iterdir()] == ["空调.csv"]


def test_preview_of_standard_input_with_words_from_a_file(cli):
    Path("words.txt").write_text("黑科技感\n", encoding="utf-8")
    words = "--dictionary", "@words.txt", "--stop-words", "空调"
    [found] = json.loads(cli("preview", "-", "--json", *words, stdin=CSV).stdout)
    assert (found["domain"], found["rows"], found["language"]) == ("stdin", 2, "zh")
    assert found["reviews"][0]["documents"] == [["不制冷"], ["黑科技感"]]


def test_bad_files_and_bad_options(cli):
    assert "gone.csv: No such file" in cli("preview", "gone.csv", status=1).stderr
    assert "no encoding is named" in cli("preview", "-", "--encoding", "hex", status=2).stderr


def test_a_chinese_csv_loads_no_library_that_it_does_not_need(tmp_path):
    (tmp_path / "a.csv").write_text(CSV, encoding="utf-8")
    script = """
import sys
from pipelines.readers import ReadOptions, domain_name
assert not {"numpy", "rjieba", "opencc", "csv"} & set(sys.modules)
from pipelines.cli.main import program
program(["preview", "a.csv"], standalone_mode=False)
assert not {"simplemma", "fugashi", "python_calamine", "pyarrow", "numba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)
