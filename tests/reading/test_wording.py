import random

import pytest

from lifelong.text.wording import letters, readable


@pytest.mark.parametrize(
    ("raw", "stored"),
    [
        ("好看&hellip;&amp;hellip;", "好看……"),
        ("one<br />two<br/><br/><b>three</b>", "one\ntwo\nthree"),
        ('<a href="https://x.example">link</a> &#34;ok&#34;', 'link "ok"'),
        ("AT&T &notebook; a<b and c>d List<String>", "AT&T &notebook; a<b and c>d List<String>"),
        ("[[VIDEOID:9f3]] see [[ASIN:B01 this oven]]", "see this oven"),
        ("ｉＰｈｏｎｅ１１，好！", "iPhone11，好！"),
        ("\x1b[31mred\x1b[0m\x00 \ud83d ok\xa0\u200b", "red ok"),
        ("第一行\r\r\n\r\n  第二行 ", "第一行\n第二行"),
        ("电 视 很 清 晰 4 k ", "电视很清晰4k"),
        ("这次 非 常 好 用 下次再买", "这次 非常好用 下次再买"),
        ("物流快 包装好 👍", "物流快 包装好 👍"),
        ("cafe\u0301", "café"),
    ],
)
def test_markup_goes_and_wording_stays(raw, stored):
    assert readable(raw) == stored


@pytest.mark.parametrize(
    ("raw", "stored"),
    [
        ("打13812345678找我", "打[phone]找我"),
        ("+86 138-1234-5678", "[phone]"),
        ("１３８ １２３４ ５６７８", "[phone]"),
        ("座机010-62345678，售后400-812-3456", "座机[phone]，售后[phone]"),
        ("電話0912-345-678", "電話[phone]"),
        ("电话：62345678", "电话：[phone]"),
        (
            "call (415) 555-0134 or 415.555.0134 or +44 20 7946 0958",
            "call [phone] or [phone] or [phone]",
        ),
        ("订单号：86123457 没到", "订单号：[order] 没到"),
        ("单子2345678901234567890丢了", "单子[order]丢了"),
        ("快递SF1234567890123", "快递[order]"),
        ("Order #112-1234567-1234567.", "Order #[order]."),
        ("my order number is AB12345X", "my order number is [order]"),
        ("发到li.si+jd@mail.example.com谢谢", "发到[email]谢谢"),
    ],
)
def test_personal_numbers_are_masked(raw, stored):
    assert readable(raw) == stored


@pytest.mark.parametrize(
    "text",
    [
        "2021-08-15 10:30 下单，1999 2999 3999 三档",
        "订单2021-08-15发出",
        "6666666666 真不错",
        "KFR-35GW 5000mAh 1920x1080 版本10.2.3",
        "I ordered 20000 and called 3 times @home",
    ],
)
def test_other_numbers_are_not(text):
    assert readable(text) == text


@pytest.mark.parametrize(
    "placeholder",
    [
        "此用户未填写评价内容",
        "此 用 户 未 填 写 评 价 内 容 ",
        "此用户未及时填写评价内容，系统默认好评！",
        "此用戶未填寫評價內容",
        "此用户没有填写评论!",
        "您没有填写内容，默认好评",
        "评价方未及时做出评价,系统默认好评!",
        "15天内买家未作出评价",
        "该用户觉得商品很好，给出了5星好评",
        "NO_MESSAGE",
        "N/A",
        " \n",
    ],
)
def test_a_placeholder_is_empty(placeholder):
    assert readable(placeholder) == ""


def test_a_review_that_mentions_a_placeholder_is_not():
    assert readable("给媳妇买的，默认好评！") == "给媳妇买的，默认好评！"


def test_a_follow_up_is_appended():
    assert readable("很好", "坏了") == "很好\n追评：坏了"
    assert readable("Fine", "It broke") == "Fine\nFollow-up: It broke"
    assert readable("很好", "NO_MESSAGE") == "很好"
    assert readable("此用户未填写评价内容", "8天后追评：坏了") == "8天后追评：坏了"


def test_any_mixture_gives_clean_text_with_the_same_letters():
    chance = random.Random(0)
    words = ["电池", "很好", "type-c", "5g", "café", "ＯＫ"]
    noise = ["，", " ", "  ", "\r\n", "\x00", "\ud83d", "👍", "&nbsp;", "<br>", "\u200b", "\t", "!"]
    for _ in range(500):
        said = chance.choices(words, k=chance.randint(1, 8))
        raw = "".join(
            word + "".join(chance.choices(noise, k=chance.randint(0, 3))) for word in said
        )
        text = readable(raw)
        assert letters(text) == letters("".join(said))
        assert text == text.strip() == readable(text)
        assert all(line.isprintable() and line for line in text.split("\n"))
