"""A review's sentences, less everything in it that the buyer did not say."""

import re

from lifelong.text.folding import HAN
from lifelong.text.masking import MASKS
from lifelong.text.wording import FOLLOW_UP
from lifelong.text.wordlists import word_lists

_SHOPS = word_lists("shops")
_PROMPTS = "|".join(_SHOPS["prompts"].split())
_BARE_PROMPT = re.compile(_PROMPTS)
_PROMPT = re.compile(f"(?:{_PROMPTS}) ?[:：]")
# The form has prompts for every kind of product, and they all have this shape.
_LABEL = re.compile(
    f"(?:{_PROMPTS}|(?<![{HAN}，,、])(?:[{HAN}]{{4,5}}|[{HAN}]{{2}}[度性感])) ?[:：]"
)
_NOT_SAID = re.compile("|".join([_SHOPS["boilerplate"], *map(re.escape, MASKS)]))
_URL = re.compile(r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]*[\w/=]", re.IGNORECASE | re.ASCII)
_PUNCTUATION = re.compile("[，。！？：；,!?:;\n]")

_ENDS_UNSPACED = re.compile(r"[。｡！？!?；;…\n]|\.(?![0-9A-Za-z])")
_ENDS_SPACED = re.compile(
    r"""[。！？!?…]
    | \n(?![a-z])                                   # a hard-wrapped line runs on
    | \.(?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs|cu|ft|oz|lb|sq)\.)(?<!\b(?:Mrs|lbs)\.)
      (?:(?![\w,]) | (?<=[a-z]{2}\.)(?=[A-Z][a-z]|I\ )(?!Net\b))   # or no space was typed
    """,
    re.VERBOSE,
)
_LETTER = re.compile(r"\w")


def split(text: str, language: str) -> list[str]:
    """Sentences in the buyer's own wording, each on one line."""
    if "://" in text or "www." in text:
        text = _URL.sub(" ", text)
    if "追" in text or "Follow-up" in text:
        text = FOLLOW_UP.sub("。", text)
    if language == "zh":
        text = _without_prompts(text)
    text = _NOT_SAID.sub(" ", text)
    ends = _ENDS_SPACED if language == "en" else _ENDS_UNSPACED
    return [part.strip().replace("\n", " ") for part in ends.split(text) if _LETTER.search(part)]


def _without_prompts(text: str) -> str:
    """One prompt may be the buyer's own phrase, unless it is a known one with its colon."""
    if "：" in text or ":" in text:
        bare, labels = _LABEL.subn("。", text)
        return bare if labels > 1 else _PROMPT.sub("。", text)
    if not _PUNCTUATION.search(text) and len(set(_BARE_PROMPT.findall(text))) > 1:
        return _BARE_PROMPT.sub("。", text)
    return text
