"""Answers as JSON and as CSV. An answer is a list of dataclasses, named tuples or dicts."""

import csv
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from typing import Any, TextIO

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def as_data(value: Any) -> Any:
    """The same value in JSON's types."""
    if value is None or type(value) in (str, int):  # most are, and the tests below are slow
        return value
    if is_dataclass(value):
        return {field.name: as_data(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "_asdict"):
        return as_data(value._asdict())
    match value:
        case float():
            return value if math.isfinite(value) else None
        case str() | int():
            return value
        case Mapping():
            return {str(key): as_data(item) for key, item in value.items()}
        case list() | tuple():
            return [as_data(item) for item in value]
        case date():
            return value.isoformat()
        case bytes():
            return value.hex()
    return float(value) if hasattr(value, "__float__") else str(value)


def to_json(value: Any) -> str:
    text = json.dumps(as_data(value), ensure_ascii=False, indent=2)
    return _CONTROLS.sub(lambda code: f"\\u{ord(code[0]):04x}", text)


def write_csv(stream: TextIO, headings: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write cells that no spreadsheet runs as a formula. Open a file with `newline=""`."""
    writer = csv.writer(stream)
    writer.writerow(map(_cell, headings))
    writer.writerows((_cell(as_data(value)) for value in row) for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    elif isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    value = _CONTROLS.sub(lambda code: ascii(code[0])[1:-1], value)
    return f"'{value}" if _FORMULA.match(value) else value
