from datetime import date

import pytest

from triplemill.schemas.dates import date_in_prose


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1949", "1949"),
        ("late 1990", "1990"),
        ("May 1777", "1777-05"),
        ("7 November\n1867", "1867-11-07"),
        ("Sept. 5, 2001", "2001-09-05"),
        ("3rd of May 1990", "1990-05-03"),
        ("11 November 875", "0875-11-11"),
        ("13/02/2024", "2024-02-13"),
        ("2020-03-04", "2020-03-04"),
        ("last Sunday", "2025-03-09"),
        ("yesterday", "2025-03-11"),
        ("next month", "2025-04"),
        ("two years ago", "2023"),
    ],
)
def test_a_date_is_as_precise_as_its_text(text, value):
    assert date_in_prose(text, date(2025, 3, 12)) == value


@pytest.mark.parametrize(
    "text",
    [
        *("01/02/2024", "5 May 79", "March 12", "Tuesday", "30 February 2001", "1200 BC"),
        *("the 1950s", "12th century", "1990–1995", "2010-11", "2000 years", "13 years"),
        *("the next year", "last week", "5000 years ago", "0000"),
    ],
)
def test_what_names_no_single_date_has_no_value(text):
    assert date_in_prose(text, date(2025, 3, 12)) is None


@pytest.mark.parametrize("text", ["last Sunday", "yesterday", "last year", "two years ago"])
def test_the_clock_never_resolves_a_relative_date(text):
    assert date_in_prose(text, None) is None
