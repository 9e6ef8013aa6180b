"""Everything that users wait for, as whole processes, beside the peers in the same run.

    python benchmarks/speed.py [start] [reading] [one] [many] [large] [cores] [flat] [commands]

All of it takes about 80 minutes on two cores, half of that for the peers in `large`.
"""

import compileall
import json
import os
import random
import sys
from functools import partial
from pathlib import Path

from against_peers import large, many, one, recombined
from every_command import SAMPLE, commands
from harness import (
    PROGRAM,
    command,
    compare,
    copied,
    crawled,
    lifelong,
    measured,
    run_checks,
    save,
    timed,
)

ABOUT_ONE = (
    "topics kind1",
    "reviews kind1 1",
    "why kind1 1",
    "near kind1",
    "links --domain kind1",
    "runs kind1",
)
READ = """
import sys
from lifelong.text.settings import TextSettings
from lifelong.text.tokenise import tokenise
from pipelines.readers import ReadOptions, read_source, sift
[export] = read_source(sys.argv[1], ReadOptions())
tokenise(sift(export, set()).added.texts, TextSettings(), threads=2)
"""
READ_AS_ANALYST = "import analyst, pathlib, sys; all(analyst.documents(pathlib.Path(sys.argv[1])))"


def seconds(*words: object, **options) -> float:
    return measured(*words, **options).seconds


def start(folder: Path) -> None:
    compare(
        "Start-up",
        15,
        lifelong_help=partial(seconds, PROGRAM, "--help"),
        import_numba=partial(seconds, sys.executable, "-c", "import numba"),
    )
    uncached = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    first, second = (
        seconds(*command(folder / name, "ingest", *SAMPLE.glob("*.csv")), env=uncached)
        for name in ("first.db", "second.db")
    )
    print(f"The first run spends {first - second:.1f} s compiling")


def reading(folder: Path) -> None:
    """Reading, cleaning and tokenising alone."""
    source, here = recombined(folder, 100_000), Path(__file__).parent
    compare(
        "Reading 100,000 reviews",
        3,
        jieba_script=partial(seconds, sys.executable, "-c", READ_AS_ANALYST, source, cwd=here),
        lifelong=partial(seconds, sys.executable, "-c", READ, source),
    )


def cores(folder: Path) -> None:
    """The time that more sweeps add to learning 1,000,000 reviews, as its run records it."""
    base = folder / "large.db"
    lifelong(base, "ingest", recombined(folder, 1_000_000))

    def sampling(model: str, sweeps: int, jobs: int) -> float:
        learning = []
        for count in (sweeps // 10, sweeps // 10 + sweeps):
            copy = copied(base)
            lifelong(
                copy, "relearn", "--model", model, "--sweeps", count, "--jobs", jobs, "--seed", 1
            )
            learning.append(json.loads(lifelong(copy, "kb", "runs", "--json"))[0]["seconds"])
        return learning[1] - learning[0]

    for model, sweeps in (("lifelong", 1000), ("lda", 400)):
        compare(
            f"{sweeps:,} sweeps of {model} on 1,000,000 reviews",
            3,
            one_core=partial(sampling, model, sweeps, 1),
            two_cores=partial(sampling, model, sweeps, 2),
        )


def flat(folder: Path) -> None:
    """Among 1,000 domains of 150 reviews, against 35 of them."""
    rows, draw = crawled("air_conditioner") + crawled("phone_2018"), random.Random(0)
    sources = [save(folder / f"kind{n}.csv", draw.sample(rows, 150)) for n in range(1000)]
    few, all_of_them = folder / "35.db", folder / "1000.db"
    for base, stored in ((few, sources[:35]), (all_of_them, sources)):
        lifelong(base, "ingest", *stored)
        lifelong(base, "kb", "vectors")  # or the next ingest might be the one to train them
    source = save(folder / "new.csv", crawled("phone_2019")[:1500])

    def one_more(base: Path) -> float:
        copy, vectors = copied(base), ("kb", "sql", "SELECT * FROM vector_set")
        taken = timed(lifelong, copy, "ingest", source)
        if lifelong(copy, *vectors) != lifelong(base, *vectors):
            raise SystemExit(f"{base.name} trained its vectors again, which would skew the ratio")
        return taken

    compare(
        "One more ingest",
        5,
        among_1000=partial(one_more, all_of_them),
        among_35=partial(one_more, few),
    )
    for listing in ABOUT_ONE:
        compare(
            f"kb {listing}",
            15,
            among_1000=partial(timed, lifelong, all_of_them, "kb", *listing.split()),
            among_35=partial(timed, lifelong, few, "kb", *listing.split()),
        )


if __name__ == "__main__":
    for package in ("lifelong", "kb", "pipelines"):  # as pip has done for the peers
        compileall.compile_dir(SAMPLE.parent / package, quiet=1)
    run_checks(start, reading, one, many, large, cores, flat, commands)
