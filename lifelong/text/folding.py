"""One spelling for text that differs only in width, case, script or decoration."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

HAN = "\u3400-\u9fff"

_EMOJI = re.compile("[\u200d\u2122\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]+")
_RARE = re.compile(f"[^\x00-\x7f{HAN}，、：（）]+")


def folded(text: str, language: str) -> str:
    """Lower case and half width, without emoji. Lines stay as they are."""
    # Where no spaces part words, emoji are dropped into the middle of them: 喜🏐欢.
    gap = " " if language == "en" else ""
    # Normalising is slow, so it sees only the few characters that may need it.
    text = text.replace("’", "'")
    text = _RARE.sub(lambda run: unicodedata.normalize("NFKC", _EMOJI.sub(gap, run[0])), text)
    return simplified(text.lower()) if language == "zh" else text.lower()


def simplified(text: str) -> str:
    return _simplifier()(text)


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert
