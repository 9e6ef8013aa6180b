"""A review's sentences, less everything in it that the buyer did not say."""

import re

from lifelong.text.folding import HAN
from lifelong.text.masking import MASKS
from lifelong.text.wording import FOLLOW_UP
from lifelong.text.wordlists import word_lists

_SHOPS = word_lists("shops")
_PROMPTS = _SHOPS["prompts"].split()
_BARE_PROMPT = re.compile("|".join(_PROMPTS))
# These two match reversed text, where a search can leap from colon to colon.
_REVERSED = "|".join(prompt[::-1] for prompt in _PROMPTS)
_PROMPT = re.compile(f"[:：] ?(?:{_REVERSED})")
# The form has prompts for every kind of product, and they all have this shape.
_LABEL = re.compile(
    f"[:：] ?(?:{_REVERSED}|(?:[{HAN}]{{4,5}}|[度性感][{HAN}]{{2}})(?![{HAN}，,、]))"
)
_NOT_SAID = re.compile("|".join([_SHOPS["boilerplate"], *map(re.escape, MASKS)]))
_URL = re.compile(r"(?:https?://|www\.)[!#-'*-;=?-Z_a-z~]*[\w/=]", re.IGNORECASE | re.ASCII)
_PUNCTUATION = re.compile("[，。！？：；,!?:;\n]")

_ENDS_UNSPACED = re.compile(r"[。｡！？!?；;…\n.](?!(?<=\.)[0-9A-Za-z])")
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
    if language == "en":
        parts = [part.replace("\n", " ") for part in _ENDS_SPACED.split(text)]
    else:
        parts = _ENDS_UNSPACED.split(text)
    return list(map(str.strip, filter(_LETTER.search, parts)))


def _without_prompts(text: str) -> str:
    """One prompt may be the buyer's own phrase, unless it is a known one with its colon."""
    if "：" in text or ":" in text:
        bare, labels = _LABEL.subn("。", text[::-1])
        return (bare if labels > 1 else _PROMPT.sub("。", text[::-1]))[::-1]
    if not _PUNCTUATION.search(text) and len(set(_BARE_PROMPT.findall(text))) > 1:
        return _BARE_PROMPT.sub("。", text)
    return text
