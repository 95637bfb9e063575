"""`--as-of`: what held on a given day."""

import calendar
import re
from datetime import date

from ..core.errors import Refused

# Dates are ISO strings of any precision, which sort as they should. A claim that does not say since
# when it holds counts from the date of its source. SQLite and DuckDB read these conditions alike.
# What was superseded at an unknown time is not known to have held on any day.
_NOT_ENDED = "coalesce(valid_to > $day, coalesce(status, '') <> 'superseded')"
CLAIM_HOLDS = f"coalesce(valid_from, date, '') <= $day AND {_NOT_ENDED}"
EDGE_HOLDS = f"coalesce(valid_from, '') <= $day AND {_NOT_ENDED}"

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d\d:.*)?)?)?")


def last_day(period: str) -> str:
    """The last day of "2025", "2025-04" or "2025-04-02"."""
    try:
        if match := _DATE.fullmatch(period.strip()):
            year, month = int(match[1]), int(match[2] or 12)
            return date(year, month, int(match[3] or calendar.monthrange(year, month)[1])).isoformat()
    except ValueError:
        pass
    raise Refused(f"{period[:40]!r} is not a date. Write it as 2025-04-02, 2025-04 or 2025.")
