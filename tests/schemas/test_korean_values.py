from datetime import date
from unicodedata import normalize

import pytest

from triplemill import Document
from triplemill.models.quantities import parse_quantity
from triplemill.schemas.dates import date_in_prose

TODAY = date(2025, 1, 12)


@pytest.mark.parametrize(
    ("text", "alone", "with_today"),
    [
        ("1545년 4월 28일", "1545-04-28", "1545-04-28"),
        ("1990년3월", "1990-03", "1990-03"),
        ("918년", "0918", "0918"),
        ("지난 2019년 말", "2019", "2019"),
        ("2020년 2월 30일", None, None),
        ("1990년대", None, None),
        ("기원전 206년", None, None),
        ("1545년 음력 3월 8일", None, None),
        ("300년 동안", None, None),
        ("15년", None, None),
        ("3월 8일", None, None),
        ("1990년 8일", None, None),
        ("어제", None, "2025-01-11"),
        ("지난해 3월", None, "2024-03"),
        ("내년", None, "2026"),
        ("지난달 30일", None, "2024-12-30"),
        ("지난 3일", None, "2025-01-03"),
        ("지난 20일", None, "2024-12-20"),
        ("오는 3일", None, "2025-02-03"),
        ("지난 11월", None, "2024-11"),
        ("오는 3월 1일", None, "2025-03-01"),
    ],
)
def test_a_date_is_as_precise_as_its_text(text, alone, with_today):
    for form in ("NFC", "NFD"):
        written = normalize(form, text)
        assert (date_in_prose(written, None), date_in_prose(written, TODAY)) == (alone, with_today)


def test_a_documents_date_may_be_korean():
    assert Document(id="a", text="b", date="2024년 3월 1일").date == "2024-03-01"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("49만 5,000명", (495_000, "명")),
        ("약 1억 2천만 원", (120_000_000, "원")),
        ("3천5백 개", (3500, "개")),
        ("1.5조원", (1_500_000_000_000, "원")),
        ("37개국", (37, "개국")),
        ("500여 명", None),
        ("100명 이상", None),
        ("3번째", None),
        ("3~5명", None),
        ("수십 명", None),
        ("2 3명", None),
    ],
)
def test_a_quantity_is_one_number_or_none(text, value):
    assert parse_quantity(text) == value
