"""lifelong.toml, and whose choice of a setting wins.

From the weakest: the default, what the domain was last learned with, the top of the file, the
file's table for the domain, and what the caller gave.
"""

import os
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, TypeVar, Union, get_args, get_origin, get_type_hints

from kb.engines import is_path
from lifelong.errors import LifelongError
from lifelong.settings import Settings

FILE_NAME = "lifelong.toml"
DATED_NAME = r"^(.+?)[-_. ]*(?<!\d)20\d\d(?:[01]\d[0-3]\d|[-_.][01]\d$|[-_.年]\d\d?(?:[-_.]\d|月))"

Chosen = TypeVar("Chosen")


@dataclass(frozen=True)
class JobOptions:
    """What holds for a whole job, and has no bearing on the topics."""

    kb: str | None = None
    jobs: int | None = None
    """Threads; by default, one for each core."""
    cluster: str | None = None
    """A Dask scheduler's address."""
    pattern: str = DATED_NAME
    """Where it is found in a file's name, less its extensions, its first group is the domain."""
    settle: float = 2
    """The seconds for which a file must have stayed the same."""
    budget: float = 30
    """The minutes that a nightly run may spend on relearning."""

    def __post_init__(self) -> None:
        if (self.jobs is not None and self.jobs < 1) or self.settle < 0 or self.budget < 0:
            raise LifelongError("jobs must be at least 1, and settle and budget at least 0")
        try:
            groups = re.compile(self.pattern).groups
        except re.error as error:
            raise LifelongError(f"the pattern is not a regular expression: {error}") from None
        if not groups:
            raise LifelongError("the pattern needs a group, in brackets, for the domain's name")

    @property
    def threads(self) -> int:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.jobs or cores or 1


@dataclass(frozen=True)
class Config:
    shared: Mapping[str, Any] = field(default_factory=dict)
    domains: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    given: Mapping[str, Any] = field(default_factory=dict)

    def overridden(self, options: Mapping[str, Any]) -> Self:
        """With the caller's options on top. None stands for an option that was not given."""
        given = {key: value for key, value in options.items() if value is not None}
        _check(given, (JobOptions, *_domain_kinds()), "")
        return replace(self, given={**self.given, **given})

    def chosen(
        self, kind: type[Chosen], domain: str = "", stored: Mapping[str, Any] | None = None
    ) -> Chosen:
        """A settings dataclass, filled in for one domain."""
        return from_data(kind, {**(stored or {}), **self.choices(domain)})

    def choices(self, domain: str) -> dict[str, Any]:
        return {**self.shared, **self.domains.get(domain, {}), **self.given}


def from_data(kind: Callable[..., Chosen], data: Mapping[str, Any]) -> Chosen:
    """A frozen settings dataclass from those of the JSON or TOML values that are its fields."""
    values = {name: data[name] for name in _fields(kind) if name in data}
    return kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in values.items()})


def load_config(path: str | Path | None = None) -> Config:
    """Read a file; by default ./lifelong.toml, which need not exist."""
    if path is None and not Path(FILE_NAME).exists():
        return Config()
    path = Path(path or FILE_NAME)
    try:
        shared = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise LifelongError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise LifelongError(f"{path}: not valid TOML in UTF-8: {error}") from None
    domains = shared.pop("domains", {})
    if not isinstance(domains, dict) or not all(isinstance(d, dict) for d in domains.values()):
        raise LifelongError(f"{path}: each domain's settings go under [domains.NAME]")
    _check(shared, (JobOptions, *_domain_kinds()), f"{path}: ")
    for name, choices in domains.items():
        _check(choices, _domain_kinds(), f"{path}: [domains.{name}]: ")
    if "kb" in shared and is_path(shared["kb"]):
        shared["kb"] = str(path.parent / Path(shared["kb"]).expanduser())
    return Config(shared, domains)


def _domain_kinds() -> tuple[type, ...]:
    from lifelong.text.settings import TextSettings
    from pipelines.readers.options import ReadOptions

    return Settings, TextSettings, ReadOptions


@cache
def _fields(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {each.name: hints[each.name] for each in fields(kind)}


def _check(choices: Mapping[str, Any], kinds: tuple[type, ...], where: str) -> None:
    """A misplaced value is never repeated in the message, since it may hold a password."""
    hints = {name: hint for kind in kinds for name, hint in _fields(kind).items()}
    del hints["tokenised"]  # a fact about the source, not a choice
    for key, value in choices.items():
        if key not in hints:
            near = get_close_matches(key, [*hints, "domains"], 1)
            advice = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(hints)}"
            raise LifelongError(f"{where}no setting is named {key!r}; {advice}")
        if not _fits(value, hints[key]):
            raise LifelongError(f"{where}{key} must be {_in_words(hints[key])}")
    try:
        for kind in kinds:
            from_data(kind, choices)
    except LifelongError as error:
        raise LifelongError(f"{where}{error}") from None


def _fits(value: object, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return value in parts
    if origin is tuple:
        return isinstance(value, list | tuple) and all(_fits(item, parts[0]) for item in value)
    return type(value) is hint or (hint is float and type(value) is int)


def _in_words(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return " or ".join(_in_words(part) for part in parts if part is not NoneType)
    if origin is Literal:
        return " or ".join(f'"{part}"' for part in parts)
    plain = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}
    return plain.get(hint, "a list of strings")
