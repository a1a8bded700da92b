from datetime import date

import pytest

from triplemill.schemas.documents import LONGEST_TEXT, parse_document
from triplemill.schemas.errors import InputError


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("2024-03-01", "2024-03-01"),
        ("2024-03-01T09:30:00Z", "2024-03-01T09:30:00+00:00"),
        ("March 1, 2024", "2024-03-01"),
        ("Fri, 01 Mar 2024 09:30:00 +0900", "2024-03-01"),
        ("2024/03/01", "2024-03-01"),
        ("2024-03", "2024-03"),
        (2024, "2024"),
        (date(2024, 3, 1), "2024-03-01"),
        ("", None),
        (float("nan"), None),
    ],
)
def test_a_documents_date_is_standardised(given, stored):
    assert parse_document({"id": 7, "text": "Words.", "date": given}).date == stored


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"id": ""}, '"id" is empty'),
        ({"text": " \n"}, '"text" is empty'),
        ({"text": ["Words."]}, '"text" is not a string'),
        ({"text": "x" * (LONGEST_TEXT + 1)}, '"text" is over 2,000,000 characters'),
        ({"date": "03/04/2024"}, "ambiguous"),
        ({"date": "yesterday"}, "2024-03-01"),
        ({"note": "\ud800"}, "surrogate"),
    ],
)
def test_a_bad_document_names_its_fault(change, cause):
    with pytest.raises(InputError, match=cause):
        parse_document({"id": "a", "text": "Words.", **change})
