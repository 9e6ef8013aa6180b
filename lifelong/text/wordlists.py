"""The word lists in `lists/`, and the stop words that they adjust."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def word_lists(name: str) -> dict[str, Any]:
    with (Path(__file__).with_name("lists") / f"{name}.toml").open("rb") as file:
        return tomllib.load(file)


@cache
def stop_words(language: str) -> frozenset[str]:
    """The list of stopwords-iso, fitted to reviews."""
    from stopwordsiso import stopwords

    lists = word_lists(language)
    return frozenset(stopwords(language) - set(lists["keep"].split()) | set(lists["drop"].split()))
