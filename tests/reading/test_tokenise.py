import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from lifelong.errors import LifelongError
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import segmenter_versions, sentences, settled, tokenise


def documents(*texts, **settings):
    corpus = tokenise(texts, TextSettings(**settings))
    return [" ".join(corpus.document(row)) for row in range(len(corpus))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我的屏幕很大，但是声音小了。物流很快！", ["屏幕 大 声音 小", "物流 快"]),
        ("Type-C接口，５G，i5，U盘，3.5mm，2999，100%", ["type-c 接口 5g i5 u盘 3.5mm"]),
        ("電池續航", ["电池 续航"]),
        ("喜🏐欢 https://a.example/x?y=1.2 [phone]", ["喜欢"]),
        ("外形外观：漂亮 屏幕音效:清晰\n8天后追评：发热", ["漂亮", "清晰", "发热"]),
        ("收纳能力：宽敞\n拉链顺滑：顺滑", ["宽敞", "顺滑"]),
        ("售后服务：差", ["售后服务 差"]),
        ("运行速度很快，拍照效果清晰", ["运行 速度 快 拍照 效果 清晰"]),
        ("运行速度流畅拍照效果清晰", ["流畅", "清晰"]),
    ],
)
def test_chinese(text, expected):
    assert documents(text) == expected


@pytest.mark.parametrize(
    "text", ["不制冷", "不太制冷", "一点都不制冷", "根本不怎么制冷", "并不制冷", "不是很制冷"]
)
def test_a_negated_word_is_another_word(text):
    assert documents(f"空调{text}") == ["空调 不制冷"]
    assert "制冷" not in tokenise([text], TextSettings()).vocabulary


def test_a_negation_stops_at_its_clause():
    assert documents("赠品没有，制冷好") == ["赠品 没 制冷 好"]
    assert documents("赠品没有", "制冷") == ["赠品 没", "制冷"]
    assert documents("不仅制冷，没有任何问题") == ["制冷 没问题"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The batteries caught fire. Big problems!", ["battery catch fire", "big problem"]),
        ("It doesn’t seem to work, no noise", ["not_work no_noise"]),
        ("C# and .NET or ASP.NET on 64bit Windows 10", ["c# .net asp.net 64bit windows"]),
        ("A 0.7 cu. ft. oven.The door\nsticks\nLoud", ["ft oven", "door stick", "loud"]),
        ("Sony’s GPS👍screen", ["sony gps screen"]),
    ],
)
def test_english(text, expected):
    assert documents(text) == expected


def test_japanese():
    pytest.importorskip("fugashi")
    found = documents("エアコンが冷えない。音は静かでした。故障しません。")
    assert found == ["エアコン 冷える_ない", "音 静か", "故障_ない"]


def test_japanese_without_the_extra_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "fugashi", None)
    with pytest.raises(LifelongError, match=r"lifelong\[ja\]"):
        documents("音は静かです")


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (["iPhone 11 Pro Max 很好用"], "zh"),
        (["The battery lasts all day and the screen is bright", "好"], "en"),
        (["電池の持ちが良い"], "ja"),
        (["物流很快，猫の粮很好吃"], "zh"),
    ],
)
def test_the_language_is_detected_unless_set(texts, language):
    assert settled(TextSettings(), texts).language == language
    assert settled(TextSettings(language="en"), texts).language == "en"


def test_users_words():
    chosen = {
        "dictionary": ["黑科技感", "iPhone 11"],
        "stop_words": ["京东物流"],
        "keep_words": ["非常"],
    }
    assert documents("京东物流，iphone 11 非常有黑科技感", **chosen) == ["iphone_11 非常 黑科技感"]
    chosen = {"dictionary": ["battery life"], "stop_words": ["Boxes"], "keep_words": ["very"]}
    assert documents("very good Battery Life, bad box", **chosen) == ["very good battery_life bad"]


def test_one_domains_dictionary_never_reaches_another():
    plain = documents("黑科技感")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(
            lambda words: documents("黑科技感", dictionary=words), [["黑科技感"], []] * 8
        )
        assert list(found) == [["黑科技感"], plain] * 8
    assert plain != ["黑科技感"]


def test_tokenised_text_is_taken_as_it_is():
    lines = ["The 13812345678 不 a.b", "", "The 13812345678 不 a.b"]
    assert documents(*lines, tokenised=True) == lines
    assert TextSettings(tokenised=True).min_count == 1


@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("unit", ["sentence", "review"])
def test_documents_lead_back_to_reviews_whatever_is_beside_them(language, unit):
    chance = random.Random(1)
    bits = ["电池", "不", "没有", "很", "好", "。", "，", "\n", " ", "not", "work", ". ", "👍", "…"]
    bits += ["外形外观：", "追评：", "\u2028", "¨", "http://a.b/c", "[phone]", "9"]
    texts = ["".join(chance.choices(bits, k=chance.randint(0, 60))) for _ in range(600)]
    settings = TextSettings(language, unit)
    corpus = tokenise(texts, settings)
    counts = [len(sentences(text, settings)) for text in texts]
    assert corpus.reviews.tolist() == [i for i, count in enumerate(counts) for _ in range(count)]
    assert min(counts) == 1 == (max(counts) if unit == "review" else 1)
    assert corpus.word_counts.min() > 0
    alone = [words for text in texts for words in documents(text, language=language, unit=unit)]
    assert documents(*texts, language=language, unit=unit) == alone


def test_settings_survive_json_and_refuse_nonsense():
    settings = TextSettings("zh", "review", stop_words=("b", "a"))
    assert TextSettings(**json.loads(json.dumps(asdict(settings)))) == settings
    assert "rjieba" in segmenter_versions(settings)
    for wrong in ({"language": "fr"}, {"unit": "page"}, {"stop_words": "京东"}):
        with pytest.raises(LifelongError):
            TextSettings(**wrong)
