"""Filling in the report's templates."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from kb.database import KnowledgeBase
from lifelong.errors import LifelongError
from lifelong.findings import MIN_REVIEWS, RECENT_DAYS
from pipelines import wording
from pipelines.outputs import check_not_the_base, writing
from pipelines.report import charts, content
from pipelines.report.marking import marked
from pipelines.wording import plain


def report(
    kb: KnowledgeBase,
    *domains: str,
    out: str | Path = "report.html",
    title: str = "What buyers say",
) -> Path:
    """Write the named domains, or all, as one HTML file that needs no network. Returns its path."""
    out = Path(out)
    with kb.read() as connection:
        pages = content.domain_pages(connection, domains)
        themes = content.heat_map_themes(connection, pages)
    if not pages:
        raise LifelongError(f"{kb.name} has no domain to report on; ingest a file first")
    check_not_the_base(kb, out)
    library, script = charts.chart_library(), _asset("report.js")
    page = _templates().get_template("report.html.j2")
    html = page.render(
        title=title,
        pages=pages,
        themes=themes,
        headlines=content.headlines(pages),
        points=charts.map_points(pages),
        style=_asset("report.css"),
        script=script,
        library=Markup(b64encode(charts.packed(library)).decode()),
        # The page's policy runs these two scripts and nothing else.
        script_hashes=[b64encode(sha256(s).digest()).decode() for s in (script.encode(), library)],
    )
    with writing(out) as stream:
        stream.write(html)
    return out


def _asset(name: str) -> Markup:
    return Markup((files("pipelines.report") / "templates" / name).read_text(encoding="utf-8"))


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("pipelines.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: plain(value) if type(value) is str else value,
    )
    templates.filters |= {
        "percent": wording.percent,
        "signed": wording.signed,
        "number": "{:,}".format,
        "marked": lambda text, words: marked(plain(text), words),
    }
    templates.globals |= {"min_reviews": MIN_REVIEWS, "recent_days": RECENT_DAYS}
    return templates
