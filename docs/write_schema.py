"""Rewrite the last section of schema.md from kb/views.toml: python docs/write_schema.py"""

from pathlib import Path

from kb.views import views

PAGE = Path(__file__).with_name("schema.md")
MARK = "<!-- The rest is written by docs/write_schema.py. -->\n"


def page() -> str:
    lines = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK, "## Views"]
    for view in views():
        lines += ["", f"### {view.name}", "", view.about, "", "| Column | Meaning |", "|---|---|"]
        lines += [f"| `{name}` | {meaning} |" for name, (_, meaning) in view.columns.items()]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
