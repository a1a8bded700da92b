"""Written dates as ISO 8601, no more precise than the text: "1867", "1867-11" or "1867-11-07"."""

import re
from datetime import date, datetime
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from triplemill.schemas import korean_values as korean

if TYPE_CHECKING:
    from dateparser.date import DateData, DateDataParser

# What the parser fills in from these, or reads differently in these orders, the text did not say.
PROBES = ((datetime(2000, 1, 1), "DMY"), (datetime(2004, 3, 3), "MDY"))
LENGTHS = {"year": 4, "month": 7, "day": 10}
VAGUE = re.compile(
    r"\b(?:the|early|mid|late|(?:spring|summer|autumn|fall|winter)(?: of)?|AD|CE)\b[ -]?", re.I
)
DURATION = re.compile(r"\b(?:year|month|week|day|hour|minute|second)s?\b", re.I)
# Not "the next year", which counts from the story's last date, nor a bare "Tuesday".
FROM_TODAY = re.compile(
    r"yesterday|today|tomorrow|.+ ago|(?:last|next) \w+|this (?:year|month)", re.I
)
_PARSER_LOCK = Lock()  # dateparser keeps state in its module.


@lru_cache(maxsize=50_000)
def absolute_date(text: str) -> str | None:
    """None unless the text names one year in full. "01/02/2024" could be two days: also None."""
    if korean.is_korean(text):
        return korean.date_value(text, None)
    text = VAGUE.sub("", " ".join(text.split()))
    text = re.sub(r"(?<![\d.,:])\d{3}(?![\d.,:])", lambda year: f"0{year.group()}", text)
    if re.fullmatch(r"(?!0000)[0-2][0-9]{3}", text):
        return text
    if DURATION.search(text):
        return None
    year_first = re.match(r"\d{4}\D", text)
    results = [_parse(text, at, "YMD" if year_first else by) for at, by in PROBES]
    one, other = (result.date_obj for result in results)
    if one is None or other is None:
        return None
    value = one.isoformat()[: LENGTHS.get(results[0].period or "day", 0)]
    return value if value and value[:4] in text and other.isoformat().startswith(value) else None


def date_in_prose(text: str, today: date | None) -> str | None:
    if korean.is_korean(text):
        return korean.date_value(text, today)
    if re.fullmatch(r"\d{4}\W\d\d", text):  # "2010-11" is a season, not a November.
        return None
    return absolute_date(text) or (_relative_date(text, today) if today else None)


def _relative_date(text: str, today: date) -> str | None:
    """Resolves "last Sunday" or "two years ago"."""
    text = " ".join(text.split())
    if not FROM_TODAY.fullmatch(text):
        return None
    base = datetime(today.year, today.month, today.day, 12)
    result = _parse(text, base, "MDY")
    if result.date_obj is None or result.period not in LENGTHS:
        return None
    return result.date_obj.isoformat()[: LENGTHS[result.period]]


def _parse(text: str, base: datetime, order: str) -> "DateData":
    with _PARSER_LOCK:
        try:
            return _parser(base, order).get_date_data(text)
        except (ValueError, OverflowError):  # Such as "5000 years ago".
            from dateparser.date import DateData

            return DateData(date_obj=None)


@lru_cache(maxsize=64)
def _parser(base: datetime, order: str) -> "DateDataParser":
    from dateparser.date import DateDataParser  # Slow to import, and most commands never need it.

    return DateDataParser(
        ["en"],
        settings={
            "PARSERS": ["relative-time", "absolute-time"],
            "RELATIVE_BASE": base,
            "DATE_ORDER": order,
        },
    )
