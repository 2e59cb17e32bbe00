from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.domain.errors import BadInput
from graphsvc.domain.values import checked_id, parse_age, parse_gender, parse_mbti
from graphsvc_loaders.readers import LoadOptions, cells
from graphsvc_loaders.readers.times import TimeColumn


def instant(cell, **options):
    return datetime.fromtimestamp(TimeColumn(LoadOptions(**options))(cell) / 1e6, UTC).isoformat()[:-6]


@pytest.mark.parametrize(
    ("written", "age", "low"),
    [
        ("31", 31, 31),
        (31.5, 31.5, 31.5),
        ("31 years old", 31, 31),
        ("20-29", 24.5, 20),
        ("20 – 29", 24.5, 20),
        ("30s", 34.5, 30),
        ("65+", 70, 65),
        ("60-", 65, 60),
        ("Under 18", 13, 0),
        ("-19", 14, 0),
    ],
)
def test_ages_and_bands(written, age, low):
    parsed = parse_age(written)
    assert parsed[:2] == (age, low)
    assert parse_age(parsed.band or parsed.age) == parsed


@pytest.mark.parametrize("written", ["1985", "-3", "-25", "29-20", "old", "inf", "Oct-19"])
def test_what_is_no_age(written):
    with pytest.raises(BadInput, match="not an age"):
        parse_age(written)


def test_genders_and_types():
    written = ["F", " Woman ", "MALE.", "Non binary", "Agender", "n/a", "Prefer not to say"]
    assert list(map(parse_gender, written)) == [
        "female",
        "female",
        "male",
        "non-binary",
        "agender",
        None,
        None,
    ]
    assert list(map(parse_mbti, ["intj", "ENFP-T", ""])) == ["INTJ", "ENFP", None]
    with pytest.raises(BadInput, match="INTJ"):
        parse_mbti("IXTJ")


@pytest.mark.parametrize("id_", ["007", "NA", "12e345", "a b", "at://did:plc:x/y", "é" * 500])
def test_ids_that_stand(id_):
    assert checked_id(id_) == id_


@pytest.mark.parametrize("id_", ["", " ", "a\nb", "\ud83d", "é" * 501, "1.8E+18", "1,8E+18", "2E+17"])
def test_ids_that_are_refused(id_):
    with pytest.raises(BadInput):
        checked_id(id_)


@pytest.mark.parametrize("written", ["1250.5", "1250,5", "1,250.5", "1.250,5", "1\u00a0250,5", "1.2505e3", 1250.5])
def test_numbers(written):
    assert cells.number(written) == 1250.5


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2027-01-02T00:30:00+02:00", "2027-01-01T22:30:00"),
        ("1573702678", "2019-11-14T03:37:58"),
        (1573702678250, "2019-11-14T03:37:58.250000"),
        ("1573702678000000000", "2019-11-14T03:37:58"),
        ("Thu Nov 14 03:37:58 +0000 2019", "2019-11-14T03:37:58"),
        ("Thu Nov 14 2019 05:37:58 GMT+0200 (Eastern European Time)", "2019-11-14T03:37:58"),
        ("2019-11-14 03:37:58 UTC", "2019-11-14T03:37:58"),
        ("2019-11-13 19:37:58 PST", "2019-11-14T03:37:58"),
        ("11/14/2019 3:37 PM", "2019-11-14T15:37:00"),
        ("14/11/19 3:37", "2019-11-14T03:37:00"),
        ("03.04.2026", "2026-04-03T00:00:00"),
        ("2026/03/04", "2026-03-04T00:00:00"),
        ("4 March 2026", "2026-03-04T00:00:00"),
        ("20260304", "2026-03-04T00:00:00"),
    ],
)
def test_times(written, expected):
    assert instant(written) == expected


@pytest.mark.parametrize(
    "written",
    [
        "03/04/2026",
        "45000",
        "10:00 03/04/2026",
        "March 2026",
        "12:30",
        "2026-02-30",
        "2026-03-04 10:00 IST",
        "Mon 3/4/26",
    ],
)
def test_times_that_would_be_guesses(written):
    with pytest.raises(BadInput):
        instant(written)


def test_stated_zone_applies_only_to_times_without_one():
    assert instant("2026-07-01 12:00", timezone="Europe/Paris") == "2026-07-01T10:00:00"
    assert instant("2026-07-01T12:00Z", timezone="Europe/Paris") == "2026-07-01T12:00:00"


@given(st.datetimes(datetime(1980, 1, 1), datetime(2100, 1, 1)).map(lambda at: at.replace(microsecond=0, tzinfo=UTC)))
def test_all_spellings_of_a_time_agree(at):
    seconds = int(at.timestamp())
    spellings = [
        at,
        at.isoformat(),
        seconds,
        f"{seconds}000",
        f"{at:%a %b %d %H:%M:%S +0000 %Y}",
        f"{at:%d/%m/%Y %X}",
    ]
    assert set(map(TimeColumn(LoadOptions(date_order="dmy")), spellings)) == {seconds * 10**6}
