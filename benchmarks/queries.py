"""What the analyst's commands cost, each as a whole process.

    python benchmarks/queries.py [listings] [flat]

`listings` times each listing on the 36 Chinese categories against importing SQLAlchemy's ORM, and
weighs their report. `flat` times the queries about one domain among 1,000 domains and among 35.
Each figure is a ratio of two medians taken in turn in this run.
"""

import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from nightly import compare, timed
from nightly_inputs import CRAWLS, crawled, lifelong, run_checks, save

ABOUT_ONE = ("topics {}", "reviews {} 1", "why {} 1", "near {}", "links --domain {}")
ABOUT_ALL = (
    "domains",
    "themes",
    "themes 物流",
    "rank 物流 快递 送货",
    "search 客服",
    "similar 物流",
    "links",
    "runs",
    "changes",
)
IMPORT_ORM = [sys.executable, "-c", "import sqlalchemy.orm"]


def listings(folder: Path) -> None:
    base, report = folder / "kb.db", folder / "report.html"
    lifelong(base, "ingest", *CRAWLS.glob("*.csv"), *(CRAWLS.parent / "zh_jd21").glob("*.gz"))
    for listing in (*ABOUT_ONE, *ABOUT_ALL):
        for form in ("", " --json"):
            command = listing.format("tv") + form
            compare(
                f"kb {command}",
                3,
                ours=partial(timed, lifelong, base, "kb", *command.split()),
                import_orm=partial(timed, subprocess.run, IMPORT_ORM),
            )
    seconds = timed(lifelong, base, "report", "--out", report)
    print(f"report: {report.stat().st_size / 1e6:.1f} MB in {seconds:.1f} s")


def flat(folder: Path) -> None:
    rows, draw = crawled("air_conditioner") + crawled("phone_2018"), random.Random(0)
    sources = [folder / f"kind{number}.csv" for number in range(1000)]
    for source in sources:
        save(source, draw.sample(rows, 60))
    small, large = folder / "35.db", folder / "1000.db"
    for base, stored in ((small, sources[:35]), (large, sources)):
        lifelong(base, "ingest", *stored, "--sweeps", 10)
    for listing in ABOUT_ONE:
        words = listing.format("kind1").split()
        compare(
            f"kb {' '.join(words)}",
            5,
            among_1000=partial(timed, lifelong, large, "kb", *words),
            among_35=partial(timed, lifelong, small, "kb", *words),
        )


if __name__ == "__main__":
    run_checks(listings, flat)
