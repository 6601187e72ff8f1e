"""Dates as mail programs write them above a quotation, in their user's language and with no time zone."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from cistell.formats.mail.habits import months

TIME = re.compile(
    r"(?<![\d+-])(\d{1,2})[:h](\d\d)(?::\d\d)?(?:\s?([AaPp])\.?\s?[Mm]\b\.?)?"
    r"(?:\s(?:(?:GMT|UTC)?[+-]\d\d?:?\d{0,2}|\(?(?:[A-Z]{1,3}[SDE]T|GMT|UTC)\b\)?))*"
)
NUMERIC = re.compile(r"\b(\d{1,4})[./-](\d\d?)[./-](\d{2,4})\b")
YEAR = re.compile(r"\b(?:19|20)\d\d\b")

_ZONES = timedelta(hours=26)


def stamped(written: str) -> datetime | None:
    """The date of a real header, if it has a time zone or is in English."""
    with suppress(ValueError, OverflowError):
        date = parsedate_to_datetime(written)
        return date if date.year > 1 and date.year < 9999 else None
    return None


def date_in(written: str, before: datetime | None) -> datetime | None:
    """Of the two readings of `03/02/2026`, it takes the latest that is not after the message that quotes it."""
    if re.search(r":\d\d [+-]\d{4}\b", written) and (date := stamped(written)):
        return date
    hour = minute = 0
    if time := TIME.search(written):
        hour, minute = int(time[1]), int(time[2])
        hour = hour % 12 + 12 * (time[3] in "Pp") if time[3] else hour
    readings = []
    for year, month, day in _days(TIME.sub(" ", written)):
        with suppress(ValueError):
            readings.append(datetime(year + 2000 * (year < 100), month, day, hour, minute))
    if before is None:
        return readings[0] if len({*readings}) == 1 else None
    return max((date for date in readings if instant(date) - instant(before) < _ZONES), default=None)


def _days(written: str) -> list[tuple[int, int, int]]:
    if numeric := NUMERIC.search(written):
        a, b, c = map(int, numeric.groups())
        return [(a, b, c)] if a > 31 else [(c, b, a), (c, a, b)]
    year, day = YEAR.search(written), re.search(r"(?<!\d)\d\d?(?!\d)", written)
    words = re.findall(r"[^\W\d_]+", written.lower())
    # The month is the last such word: `mar.` before it is a Tuesday.
    named = [months()[word[:n]] for word in words for n in (2, 3, 4) if word[:n] in months()]
    return [(int(year[0]), named[-1], int(day[0]))] if year and day and named else []


def instant(date: datetime, like: datetime | None = None) -> datetime:
    """A date that can be compared. One without a time zone borrows that of `like`."""
    return date if date.tzinfo else date.replace(tzinfo=(like and like.tzinfo) or UTC)


def coincide(one: datetime, other: datetime) -> bool:
    """Whether two dates may be one moment, seen from two time zones by clocks a minute apart."""
    gap = abs(instant(one) - instant(other))
    return gap <= _ZONES and (gap.total_seconds() + 90) % 1800 <= 180
