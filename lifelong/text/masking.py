"""Hiding phone numbers, order numbers and e-mail addresses."""

import re

MASKS = ("[email]", "[phone]", "[order]")
_EMAIL_MASK, _PHONE_MASK, _ORDER_MASK = MASKS

_EMAIL = re.compile(
    r"(?<![\w.%+-])[\w.%+-]++ ?[@＠] ?(?:[\w-]{1,63}[.．]){1,4}[A-Za-z]{2,24}", re.ASCII
)
_ENOUGH_DIGITS = re.compile(r"[0-9](?:[A-Za-z ().－–—-]{0,2}[0-9]){4}")
_LABELLED = re.compile(
    r"""(?:(?P<order>[单單][号號]|[订訂][单單](?:[编編][号號])?|\border|\btracking|\binvoice)
        |[电電][话話]|手[机機][号號]|微信|\bqq|\btel|\bphone|\bcall(?:ed)?)
    (?:[ :：#.是为為码碼号號]|number|no|id|is|was|me|at|on){0,8}
    (?P<number>(?(order)(?=[a-z-]{0,12}[0-9][a-z-]?[0-9][a-z-]?[0-9])[0-9a-z][0-9a-z-]{4,38}[0-9a-z]
        |[0-9]{3,4}[ -]?[0-9]{4}))
    (?![0-9a-z-]|\ [0-9])""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NUMBER = re.compile(
    r"""(?=[\d(（+A-Z])(?<!\d)(?<!\d\.)(?:
      (?P<order>\d{3}-\d{7}-\d{7} | \d{6}-\d{15})                 # Amazon, Pinduoduo
    | (?P<phone>
        (?:\(?(?:\+|00)?86\)?_?)?1[3-9](?:\d_?\d{4}_?\d{4} | \d\d_\d{3}_\d{4} | \d\d_\d{4}_\d{3})
      | (?:\(0\d{1,3}\)_?|（0\d{1,3}）|0\d{1,3}_)\d{3,4}_?\d{3,4}   # with an area code
      | [48]00(?:_?\d){7}                                         # service lines
      | (?:\+?1_?)?(?:\(\d{3}\)_?\d{3}_?|\d{3}[.-]\d{3}[.-]|[2-9]\d\d\ \d{3}\ )\d{4}
      | \+\d{1,3}(?:_?\(?\d\)?){8,12})
    | (?:(?<![A-Za-z])[A-Z]{1,4})?(?P<digit>\d)(?!(?P=digit)+(?!\d))\d{8,}  # 666666666 is praise
    )(?!\d)""".replace("_", "[ .－–—-]"),
    re.VERBOSE | re.ASCII,
)
_DATE = re.compile(r"(?:19|20)\d\d-\d\d?-\d\d?")


def masked(text: str) -> str:
    if "@" in text or "＠" in text:
        text = _EMAIL.sub(_EMAIL_MASK, text)
    if _ENOUGH_DIGITS.search(text):
        text = _NUMBER.sub(_number_mask, _LABELLED.sub(_labelled_mask, text))
    return text


def _number_mask(match: re.Match[str]) -> str:
    return _PHONE_MASK if match["phone"] else _ORDER_MASK


def _labelled_mask(match: re.Match[str]) -> str:
    if _DATE.fullmatch(match["number"]):
        return match[0]
    label = match[0].removesuffix(match["number"])
    return label + (_ORDER_MASK if match["order"] else _PHONE_MASK)
