import pytest
from django.core.exceptions import ValidationError

from players.seasons import parse_season


@pytest.mark.parametrize(
    "text",
    [
        *("2011-12", "2011-2012", "2011/12", "2011–12", " 2011 - 2012 ", "11/12", "1112"),
        *("20112012", "20112012.0", "201112", "20,112,012", "2011-12 Regular Season", "2011-12-01"),
    ],
)
def test_spellings_of_one_season(text):
    assert parse_season(text) == ("2011-12", 2012)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2021", ("2021", 2021)),
        ("1999-00", ("1999-00", 2000)),
        ("career", ("career", None)),
        ("2015-2020", ("2015-2020", None)),
    ],
)
def test_other_seasons(text, expected):
    assert parse_season(text) == expected


def test_a_blank_season_is_refused():
    with pytest.raises(ValidationError, match="needs a name"):
        parse_season(" ")
