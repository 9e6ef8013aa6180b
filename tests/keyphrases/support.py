"""Small posts with planted tags."""

import csv
import random

SUBJECTS = {
    "Battery Life": ["charge", "drains", "overnight", "charger", "standby"],
    "display": ["pixels", "bright", "glare", "colours", "dim"],
    "C++": ["compiler", "template", "pointer", "linker", "header"],
}
CHINESE = {
    "电池续航": ["充电", "耐用", "掉电", "待机", "电量"],
    "屏幕显示": ["色彩", "细腻", "亮度", "刺眼", "分辨率"],
    "物流速度": ["快递", "下单", "送货", "第二天", "包装"],
}
FILLERS = ["today", "phone", "honestly", "bought", "friend", "shop", "week", "again"]
TINY = {"size": 16, "topics": 3, "epochs": 4}
TINY_OPTIONS = [word for name, value in TINY.items() for word in (f"--{name}", value)]


def planted(count, seed=0, subjects=SUBJECTS, space=" "):
    """Texts of one or two subjects, with those as tags. No tag occurs in a text."""
    draw = random.Random(seed)
    texts, tags = [], []
    for _ in range(count):
        chosen = draw.sample(list(subjects), draw.choice([1, 1, 2]))
        words = [word for subject in chosen for word in draw.sample(subjects[subject], 3)]
        words += draw.sample(FILLERS, 2) if space else []
        draw.shuffle(words)
        texts.append(space.join(words))
        tags.append(chosen)
    return texts, tags


def write_table(path, texts, tags, between=";", encoding="utf-8"):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(
            [("text", "tags"), *zip(texts, map(between.join, tags), strict=True)]
        )
    return path
