"""Written quantities as a number and a unit."""

import re
from decimal import Decimal
from math import prod

from text_to_num import alpha2digit

from triplemill.schemas import korean_values as korean

QUANTITY = re.compile(
    r"(?P<currency>[A-Z]{0,3}[$£€¥₩₹])? ?(?P<sign>[-\u2212])?"
    r"(?P<number>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)"
    r"(?P<scales>(?: 100| 1(?:000)+)*)"
    r"(?:[ -]?(?P<unit>%|°[CF]?|[^\W\d]+[23]?(?:[ /][^\W\d]+)?))?"
)
HEDGE = re.compile(r"^(?:about|around|approximately|roughly|some|[~≈]) ?", re.IGNORECASE)
NOT_ONE_NUMBER = re.compile(r"\d \d|(?:ten|hundred|thousand|illion)s\b", re.IGNORECASE)
# After a number these are no unit: they change the number, or make it an ordinal or a decade.
NOT_UNITS = re.compile(
    r"(?:st|nd|rd|th|s|k|bn|mn|mil|dozen|lakh|crore|half|halves|thirds?|quarters?|\w+ths?|and|or|to)\b"
    r"(?<!month)(?<!months)(?<!death)(?<!deaths)",
    re.IGNORECASE,
)
LARGEST_EXACT = 2**53


def parse_quantity(text: str) -> tuple[int | float, str | None] | None:
    """None for a range, a bound or anything else that is not one number."""
    if korean.is_korean(text):
        return _exact(*found) if (found := korean.quantity(text)) else None
    plain = HEDGE.sub("", " ".join(text.split()))
    if NOT_ONE_NUMBER.search(plain):
        return None
    match = QUANTITY.fullmatch(alpha2digit(re.sub(r"(?<=[a-z])-", " ", plain), "en", 0))
    if not match or (match["unit"] and (match["currency"] or NOT_UNITS.match(match["unit"]))):
        return None
    number = Decimal(match["number"].replace(",", "")) * prod(map(int, match["scales"].split()))
    return _exact(-number if match["sign"] else number, match["currency"] or match["unit"])


def _exact(number: Decimal, unit: str | None) -> tuple[int | float, str | None] | None:
    if abs(number) > LARGEST_EXACT:
        return None
    return int(number) if number == int(number) else float(number), unit
