"""A made-up shop whose reviews have planted subjects, ratings and trends."""

import csv
import random
from datetime import date, timedelta

SUBJECTS = {
    "delivery": "courier parcel warehouse depot doorstep van",
    "price": "price discount coupon bargain cashback wallet",
    "support": "helpdesk refund warranty hotline ticket agent",
    "kettle": "leak spout puddle gasket drip seam",
    "toaster": "smoke crumb burner alarm flame soot",
    "blender": "blade smoothie jug motor ice puree",
    "iron": "steam shirt crease linen collar fabric",
    "fan": "breeze rotor grille airflow pedestal timer",
}
DOMAINS = ("blender", "fan", "iron", "kettle", "toaster")
REVIEWS = 300
FIRST_DAY = date(2025, 1, 1)


def sentence(subject, rng):
    words = rng.choices(SUBJECTS[subject].split(), range(8, 2, -1), k=6)
    return " ".join(words).capitalize() + "."


def rows(domain, count=REVIEWS, first=0):
    """Kettles' own subject costs stars, blenders' delivery is bad, and toasters' smoke is new."""
    rng = random.Random(f"{domain} {first}")
    for number in range(first, first + count):
        own = (12 if number >= REVIEWS - 90 else 0.4) if domain == "toaster" else 3
        subject = rng.choices(["delivery", "price", "support", domain], [3, 3, 3, own])[0]
        bad = (domain, subject) in (("kettle", "kettle"), ("blender", "delivery"))
        yield {
            "id": f"{domain}-{number}",
            "text": sentence(subject, rng),
            "rating": rng.choice([1, 2] if bad else [4, 5]),
            "date": f"{FIRST_DAY + timedelta(number)} 12:00:00",
            "product": f"{domain} {rng.choice(['Basic', 'Pro 100%'])}",
        }


def write(path, records):
    records = list(records)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, records[0])
        writer.writeheader()
        writer.writerows(records)
    return path


def stock(kb, folder):
    kb.ingest(*(write(folder / f"{name}.csv", rows(name)) for name in DOMAINS), topics=4)
    kb.refresh_vectors()
    kb.relearn()
    return kb


def topic_about(kb, domain, subject):
    word = SUBJECTS[subject].split()[0]
    return next(topic for topic in kb.topics(domain) if word in topic.words[:4])
