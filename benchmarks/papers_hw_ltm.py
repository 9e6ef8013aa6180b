"""The HW-LTM paper's comparison, on the 36 Chinese categories at up to 1,500 reviews each.

Five models and four rounds through `lifelong compare`, with UMass on the training text as there.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import mean, stdev

from harness import lifelong
from suites import domains

MODELS = "lda,amc,ltm,hd-ltm,hw-ltm"
FAMILIES = {
    "electronics": (
        "air_conditioner electric_toothbrush game_console game_console_2 hair_dryer laptop "
        "laptop_macbook phone_2018 phone_2019 phone_iphone phone_redmi phone_xiaomi smart_band "
        "smart_watch tablet tv tv_2 wireless_earphones"
    ),
    "cosmetics": (
        "blusher eyeliner eyeshadow face_wash facial_essence foundation lipstick repair_cream "
        "skin_care"
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default=0)
    parser.add_argument("--models", default=MODELS)
    parser.add_argument("--held-out", default=0, help="such as 0.2, for the held-out gain too")
    parser.add_argument("--plot", help="an HTML file for the scores by round")
    arguments = parser.parse_args()
    options = [f"--{name.replace('_', '-')}={v}" for name, v in vars(arguments).items() if v]
    with tempfile.TemporaryDirectory() as folder:
        base, sources = Path(folder, "lifelong.db"), domains("zh", "prior") + domains("zh", "large")
        lifelong(base, "ingest", *sources, "--model", "lda", "--topics", 15)
        output = lifelong(
            base, "compare", "--held-out=0", *options, "--rounds=4", "--by=domain", "--json"
        )
    report(json.loads(output))


def report(rows: list[dict]) -> None:
    """A change is from round 0, which is LDA, with its standard error over the domains."""
    start = {row["domain"]: row["umass"] for row in rows if row["round"] == 0}
    print("model   round   umass       change   npmi  diversity   gain  seconds", *FAMILIES)
    for model, number in dict.fromkeys((row["model"], row["round"]) for row in rows):
        group = [row for row in rows if (row["model"], row["round"]) == (model, number)]
        change = {row["domain"]: row["umass"] - start[row["domain"]] for row in group}
        error = stdev(change.values()) / len(change) ** 0.5
        gains = [row["gain"] for row in group if row["gain"] is not None]
        print(
            f"{model:8}{number:5}{mean(row['umass'] for row in group):8.1f}",
            f"{mean(change.values()):+6.1f} ± {error:3.1f}",
            f"{mean(row['npmi'] for row in group):6.3f}",
            f"{mean(row['diversity'] for row in group):10.2f}",
            f"{mean(gains):6.3f}" if gains else " " * 6,
            f"{sum(row['seconds'] for row in group):8.1f}",
            *(f"{mean(change[n] for n in names.split()):+10.1f}" for names in FAMILIES.values()),
        )


if __name__ == "__main__":
    main()
