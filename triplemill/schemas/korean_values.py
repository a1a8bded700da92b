"""Dates and quantities as Korean writes them."""

import re
from datetime import date, timedelta
from decimal import Decimal

from triplemill.schemas.names import tidy

HANGUL = re.compile("[가-힣\u1100-\u11ff]")
YEARS = {"재작년": -2, "작년": -1, "지난해": -1, "올해": 0, "금년": 0, "내년": 1}
MONTHS = {"지난달": -1, "이달": 0, "이번달": 0, "다음달": 1, "내달": 1}
DAYS = {"그저께": -2, "그제": -2, "어제": -1, "오늘": 0, "내일": 1, "모레": 2}
DATE = re.compile(
    r"(?:서기|양력)?(?P<way>지난|오는)??"
    rf"(?:(?P<year>[0-9]{{3,4}})년도?|(?P<years>{'|'.join(YEARS)}))?(?:양력)?"
    rf"(?:(?P<month>[0-9]{{1,2}})월|(?P<months>{'|'.join(MONTHS)}))?"
    r"(?:(?P<day>[0-9]{1,2})일)?(?:초|말|초순|중순|하순|봄|여름|가을|겨울|[상하]반기|경|[월화수목금토일]요일)?"
)
DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?"
QUANTITY = re.compile(
    rf"(?:약|총)?(?P<number>(?:{DIGITS}[십백천만억조]+)*(?:{DIGITS})?)(?P<unit>%|[^\W\d]{{0,6}}[23]?)"
)
# These make the number a guess, a bound or an ordinal.
NOT_UNITS = re.compile(r"여|대$|위$|차|호$|.*(?:째|이상|이하|미만|초과|가량|정도|씩)|[0-9]")
SCALES = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12}


def is_korean(text: str) -> bool:
    return bool(HANGUL.search(text))


def date_value(text: str, today: date | None) -> str | None:
    """None for a lunar date, a decade, a year BC, or a relative one without `today`."""
    text = tidy(text).replace(" ", "")
    try:
        if text in DAYS:
            return (today + timedelta(DAYS[text])).isoformat() if today else None
        written = DATE.fullmatch(text)
        parts = _parts(written, today) if written else []
        whole = date(*[*parts, 1, 1][:3]).isoformat() if parts else ""
    except (ValueError, OverflowError):
        return None
    return whole[: 1 + 3 * len(parts)] or None


def _parts(written: re.Match[str], today: date | None) -> list[int]:
    """The year, then the month and the day as far as they are known."""
    month, day = (int(written[name]) if written[name] else None for name in ("month", "day"))
    year = int(written["year"]) if written["year"] else None
    if year is None and today:
        if written["years"]:
            year = today.year + YEARS[written["years"]]
        elif written["months"]:
            year, month = _months_on(today, MONTHS[written["months"]])
        elif written["way"] and (month or day):
            # The nearest such date on that side of today.
            way = -1 if written["way"] == "지난" else 1
            own = (month or today.month, day or today.day)
            is_beyond = (
                way * ((own > (today.month, today.day)) - (own < (today.month, today.day))) < 0
            )
            year, near = _months_on(today, way * is_beyond * (12 if month else 1))
            month = month or near
    if year is None or (month is None and day is not None):
        return []
    return [each for each in (year, month, day) if each is not None]


def _months_on(today: date, months: int) -> tuple[int, int]:
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return year, month + 1


def quantity(text: str) -> tuple[Decimal, str | None] | None:
    """ "49만 5,000명" is 495,000 명."""
    written = QUANTITY.fullmatch(re.sub(r" (?!\d)|(?<!\d) ", "", tidy(text)))
    if not written or not written["number"] or NOT_UNITS.match(written["unit"]):
        return None
    total = group = digits = Decimal(0)
    for part in re.findall(rf"{DIGITS}|.", written["number"]):
        if part not in SCALES:
            digits = Decimal(part.replace(",", ""))
        elif SCALES[part] < SCALES["만"]:
            group, digits = group + digits * SCALES[part], Decimal(0)
        else:
            total, group, digits = total + (group + digits) * SCALES[part], Decimal(0), Decimal(0)
    return total + group + digits, written["unit"] or None
