"""A review as it is stored: what the buyer wrote, without markup or personal numbers."""

import html
import re
import unicodedata

from lifelong.text.folding import HAN, simplified
from lifelong.text.masking import masked
from lifelong.text.wordlists import word_lists

_SHOPS = word_lists("shops")
_PLACEHOLDER = re.compile("|".join(_SHOPS["placeholders"]))
_LONGEST_PLACEHOLDER = 32
FOLLOW_UP = re.compile(_SHOPS["follow_up"])

_ENTITY = re.compile(
    r"&(?:amp;){0,3}(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,9};)"
)
_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
_BLOCK_TAG = re.compile(rf"</?(?:br|p|div|li|ul|ol|tr|td|table|hr|h[1-6]){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(
    rf"</?(?:a|b|i|u|em|strong|span|font|img|input|video|sup|sub|html|body){_ATTRIBUTES}", re.I
)
_AMAZON_TAG = re.compile(r"\[\[(?:VIDEOID|ASIN):\w++ ?([^\[\]]*)\]\]")

_INVISIBLE = "\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_LOST = "\ud800-\udfff\ufffd"
_SPACES = "\t\xa0\u2000-\u200a\u202f\u3000"
_LINE_ENDS = "\r\x0b\x0c\u2028\u2029"
_WIDE = "０-９Ａ-Ｚａ-ｚ"
_COMBINING = "\u0300-\u036f\u1100-\u11ff\u3099\u309a"
_ODD = re.compile(f"[{_INVISIBLE}{_LOST}{_SPACES}{_LINE_ENDS}{_WIDE}{_COMBINING}]")
_REPAIRS = [
    (re.compile(f"[{_LINE_ENDS}]"), "\n"),
    (re.compile(f"\x1b\\[[0-9;]*m|[{_INVISIBLE}{_LOST}]"), ""),
    (re.compile(f"[{_SPACES}]"), " "),
]
_NARROW = {code: code - 0xFEE0 for code in range(0xFF10, 0xFF5B) if chr(code).isalnum()}

_SPACED_HAN = re.compile(f" (?<=[{HAN}] )[{HAN}]")
_JOINED_HAN = re.compile(f"[{HAN}]{{2}}")
_SPACED_RUN = re.compile(f"(?<![{HAN}])[{HAN}](?: [{HAN}]){{3,}}(?![{HAN}])")
_SPACE_BETWEEN_CHARACTERS = re.compile(r"(?<![A-Za-z]{2}) | (?![A-Za-z]{2})")
_COMMON_MARKS = re.compile("[\n -/:-@[-`{-~，。！？：；、（）～…“”]")
_RARE = re.compile("[^0-9A-Za-z\u4e00-\u9fa5]")
_NOT_LETTERS = re.compile(r"[\W_]+")


def readable(raw: str, follow_up: str = "") -> str:
    """The text to store, which is empty if the buyer wrote nothing."""
    first, later = parts(_tidy(raw))
    if _is_placeholder(first):
        first = ""
    if later and _is_placeholder(FOLLOW_UP.sub("", later)):
        later = ""
    added = readable(follow_up) if follow_up else ""
    if added and not FOLLOW_UP.match(added):
        added = ("追评：" if re.search(f"[{HAN}]", added) else "Follow-up: ") + added
    return "\n".join(filter(None, (first, later, added))) if later or added else first


def parts(text: str) -> tuple[str, str]:
    """What was written at first, and any follow-ups from their prefix on."""
    if ("追" in text or "Follow-up" in text) and (start := FOLLOW_UP.search(text)):
        return text[: start.start()].rstrip(), text[start.start() :]
    return text, ""


def letters(text: str) -> str:
    """What survives any re-saving of a text: its letters and digits, in one width and case."""
    text = _COMMON_MARKS.sub("", text)
    if _RARE.search(text):
        text = unicodedata.normalize("NFKC", _NOT_LETTERS.sub("", text))
    return text.lower()


def _is_placeholder(text: str) -> bool:
    if len(text) > _LONGEST_PLACEHOLDER:
        return False
    if "評" in text or "寫" in text:
        text = simplified(text)
    return not text or _PLACEHOLDER.fullmatch(letters(text)) is not None


def _tidy(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    if "[[" in text:
        text = _AMAZON_TAG.sub(r"\1", text)
    if _ODD.search(text):
        for pattern, replacement in _REPAIRS:
            text = pattern.sub(replacement, text)
        text = unicodedata.normalize("NFC", text.translate(_NARROW))
    if "  " in text or "\n\n" in text or " \n" in text or "\n " in text:
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    if _SPACED_HAN.search(text):
        text = _unspaced(text)
    return masked(text.strip())


def _character(entity: re.Match[str]) -> str:
    # Unescaping alone would also read the start of "&notebook;" as an entity.
    character = html.unescape(f"&{entity[1]}")
    return character if len(character) <= 1 else entity[0]


def _unspaced(text: str) -> str:
    if _JOINED_HAN.search(text):
        return _SPACED_RUN.sub(lambda run: run[0].replace(" ", ""), text)
    return _SPACE_BETWEEN_CHARACTERS.sub("", text)
