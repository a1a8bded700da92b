import pytest

from triplemill.models.quantities import parse_quantity


@pytest.mark.parametrize(
    ("text", "parsed"),
    [
        ("1,450", (1450, None)),
        ("Twenty-one", (21, None)),
        ("16.59\xa0million", (16_590_000, None)),
        ("$100 million", (100_000_000, "$")),
        ("723.63 km²", (723.63, "km²")),
        ("about 60 %", (60, "%")),
        ("-5 °C", (-5, "°C")),
        ("12 months", (12, "months")),
    ],
)
def test_a_quantity_has_its_number_and_unit(text, parsed):
    assert parse_quantity(text) == parsed


@pytest.mark.parametrize(
    "text",
    ["5-10", "over 100", "hundreds", "two-thirds", "3rd", "$5m", "5 100", "1.234,5", "9" * 30],
)
def test_what_is_not_one_number_has_no_value(text):
    assert parse_quantity(text) is None
