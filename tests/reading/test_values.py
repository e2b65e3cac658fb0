import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_stwab.reading.values import Corpus, number, same

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("$1,234.50", "1234.5"),
        ("1.234,50 €", "1234.5"),
        ("1 234", "1234"),
        ("-$5", "-5"),
        ("1e3", "1000"),
        ("2.5 million", "2500000"),
        ("NaN", None),
        ("inf", None),
        ("", None),
        ("12 apples", None),
    ],
)
def test_reading_an_amount(text, amount):
    assert number(text) == (amount and Decimal(amount))


@quick
@given(st.integers(0, 10**11))
def test_an_amount_equals_its_spellings_and_not_its_neighbour(cents):
    amount = Decimal(cents) / 100
    assert same(f"{amount:f}", f"${amount:,.2f}")
    assert f"{amount:f}" in Corpus([f"It costs ${amount:,.2f}."])
    assert not same(f"{amount + Decimal('0.01'):f}", f"${amount:,.2f}")


@quick
@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)))
def test_a_date_equals_its_spellings_and_not_the_next_day(day):
    for spelling in (f"{day:%B} {day.day}, {day.year}", f"{day:%d %b %Y}", f"{day:%m/%d/%Y}", f"{day:%d.%m.%Y}"):
        assert same(day.isoformat(), spelling)
        assert not same((day + datetime.timedelta(1)).isoformat(), spelling)


@quick
@given(st.integers(2 * 10**9, 10**10 - 2))
def test_a_phone_number_equals_its_spellings_and_no_other_number(n):
    area, middle, last = str(n)[:3], str(n)[3:6], str(n)[6:]
    for spelling in (f"({area}) {middle}-{last}", f"+1 {area} {middle} {last}", f"{area}.{middle}.{last}"):
        assert same(str(n), spelling)
        assert not same(str(n + 1), spelling)


@quick
@given(st.text(), st.text())
def test_sameness_is_reflexive_and_symmetric_for_any_text(one, other):
    assert same(one, one)
    assert same(one, other) == same(other, one)
