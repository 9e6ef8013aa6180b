"""Generated reviews with planted subjects, and ways to look at all that is stored."""

import csv
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from sqlalchemy import select

from kb import schema

SUBJECTS = {
    "battery": "battery charger cable voltage socket plug adapter recharge",
    "screen": "screen pixel glare brightness contrast resolution bezel backlight",
    "delivery": "delivery courier parcel warehouse carton postage van driver",
    "sound": "speaker bass treble volume microphone stereo melody echo",
    "cooking": "rice porridge steam lid ladle kettle soup broth",
    "mould": "mould fungus spore stench mildew slime rot odour",
}
USUAL = ("battery", "screen", "delivery")
PROGRAM = Path(sys.executable).with_name("lifelong")
_CLOCKS = {"started", "finished", "created", "seconds"}
HISTORY = {"job", "run", "job_id", "failure", "source_file"}


def reviews(count, seed=0, subjects=USUAL, rating=None):
    """Rows of id, text and rating. A longer list starts with the shorter one of the same seed."""
    draw = random.Random(seed)

    def sentence():
        return " ".join(draw.choices(SUBJECTS[draw.choice(subjects)].split(), k=6)) + "."

    return [
        (f"{seed}-{number}", f"{sentence()} {sentence()}", rating or draw.randint(4, 5))
        for number in range(count)
    ]


def save(path, rows, age=3600):
    """Write an export that was last changed `age` seconds ago."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text", "rating"), *rows])
    os.utime(path, (time.time() - age,) * 2)
    return path


def save_domains(folder, names, count=60):
    return [save(folder / f"{name}.csv", reviews(count, seed)) for seed, name in enumerate(names)]


def contents(kb, without=()):
    """Every stored value but the times, leaving out the tables and columns in `without`."""
    skipped = _CLOCKS | set(without)
    found = {}
    with kb.read() as connection:
        for name, table in schema.metadata.tables.items():
            if name not in skipped:
                columns = [column for column in table.c if column.name not in skipped]
                rows = connection.execute(select(*columns).order_by(*table.primary_key))
                found[name] = [tuple(map(_comparable, row)) for row in rows]
    return found


def statuses(outcomes):
    return [(outcome.domain, outcome.status) for outcome in outcomes]


def start(*arguments, **options):
    """The installed program, as a process of its own."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([PROGRAM, *map(str, arguments)], **streams | options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def _comparable(value):
    return (value.dtype.str, value.shape, value.tobytes()) if hasattr(value, "dtype") else value
