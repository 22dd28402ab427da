"""The parts of a sentence that must be exactly right: amounts, dates, times, codes and contact details."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

MONEY, PERCENT, DATE, TIME, CODE, BARE = "money", "percent", "date", "time", "code", ""


@dataclass(frozen=True, slots=True)
class Figure:
    """Two figures are equal when they mean the same, as `2 weeks` and `14 days` do."""

    unit: str
    value: float | str
    written: str = field(compare=False)
    number: float | None = field(default=None, compare=False)
    """As written, before any change of unit."""


class FigureSet:
    """A number with no unit, such as a cell of a table, may stand for any unit."""

    def __init__(self, members: Iterable[Figure]) -> None:
        listed = list(members)
        self._members = frozenset(listed)
        self._numbers = {one.number for one in listed} - {None}
        self._bare = {one.number for one in listed if one.unit == BARE} - {None}

    def has(self, figure: Figure) -> bool:
        return figure in self._members or figure.number in (
            self._numbers if figure.unit == BARE else self._bare
        )


_UNITS = {
    r"%|percent|per cent": (PERCENT, 1),
    r"dollars?|euros?|pounds?|usd|eur|gbp": (MONEY, 1),
    r"minutes?|mins?": ("duration", 1),
    r"hours?|hrs?|h": ("duration", 60),
    r"(?:(?:business|working|calendar) )?days?|nights?": ("duration", 1440),
    r"weeks?": ("duration", 10080),
    r"months?": ("duration", 43200),
    r"years?": ("duration", 518400),
    r"kg|kilos?|kilograms?": ("weight", 1000),
    r"(?-i:g)|grams?": ("weight", 1),
    r"lbs?": ("weight", 454),
    r"mm": ("length", 1),
    r"cm": ("length", 10),
    r"m|metres?|meters?": ("length", 1000),
    r"km": ("length", 10**6),
    r"miles?": ("length", 1609344),
    r"ml": ("volume", 1),
    r"l|litres?|liters?": ("volume", 1000),
}
_SPELT = dict(enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1))
_SPELT |= {12: "twelve", 14: "fourteen", 15: "fifteen", 20: "twenty", 30: "thirty", 60: "sixty", 90: "ninety"}
_VALUES = {word: value for value, word in _SPELT.items()}
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_YEAR = r"(?:,? (?P<year>\d{4})\b)?"
_NUMBER = rf"(?:\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?|\b(?:{'|'.join(_VALUES)})\b)"
_UNIT = "|".join(_UNITS)
_PRICE_KEY = r"(?:price|cost|fee)\w{0,6}\"?: \"?(?=\d)"

Reader = Callable[[re.Match[str]], Iterator[Figure]]


def squashed(text: str) -> str:
    """Letters and digits alone, so that a code is found however it is punctuated."""
    return re.sub(r"[\W_]+", "", text.lower())


def _code(match: re.Match[str]) -> Iterator[Figure]:
    yield Figure(CODE, squashed(re.sub(r"^(?:https?://)?(?:www\.)?", "", match[0])), match[0])


def _date(match: re.Match[str]) -> Iterator[Figure]:
    month = match["month"]
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3].casefold()) + 1
    yield Figure(DATE, f"{number}-{int(match['day'])}", match[0], int(match["day"]))
    if match["year"]:
        yield Figure(BARE, int(match["year"]), match[0], int(match["year"]))


def _time(match: re.Match[str]) -> Iterator[Figure]:
    # People leave out "pm", so times are compared on a twelve-hour clock.
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    yield Figure(TIME, hour % 12 * 60 + minute, match[0], None if minute else hour)


def _quantity(match: re.Match[str]) -> Iterator[Figure]:
    units = (
        unit for name, unit in _UNITS.items() if match["unit"] and re.fullmatch(name, match["unit"], re.I)
    )
    unit, scale = (MONEY, 1) if match["currency"] else next(units, (BARE, 1))
    for written in filter(None, (match["low"], match["high"])):
        number = _VALUES.get(written.casefold()) or float(re.sub(r"[^\d.]", "", written) or 0)
        yield Figure(unit, round(number * scale, 2), re.sub(_PRICE_KEY, "", match[0], flags=re.I), number)


_READERS: list[tuple[re.Pattern[str], Reader]] = [
    (re.compile(pattern, re.IGNORECASE), reader)
    for pattern, reader in (
        (r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+", _code),
        (
            r"(?<![\w.-])(?:https?://)?(?:[\w-]+\.)+(?:com|org|net|io|co|gov|uk|example)\b(?:/[\w/-]*\w)?",
            _code,
        ),
        (r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)T?", _date),
        (r"(?<![\w.])\(?\d{3,5}\)?[ -]\d{3,4}[ -]\d{3,4}\b|\b\d{3}-\d{4}\b", _code),
        (r"\b(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?[ap]\.?m\b", _time),
        (r"\b(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?", _time),
        (rf"\b(?P<month>{_MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b{_YEAR}", _date),
        (rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH}){_YEAR}", _date),
        (r"\b(?:[a-z]+_)*(?-i:[A-Z]+-|[A-Za-z]+_)\d{3,}\b|\b(?=\w{4})(?:\d*[a-z]+\d)\w*\b|#\d{3,}", _code),
        (
            rf"(?P<currency>[$€£] ?|\b(?:usd|eur|gbp) ?|{_PRICE_KEY})?(?P<low>{_NUMBER})"
            rf"(?:(?: ?- ?| to )[$€£]?(?P<high>{_NUMBER}))?(?:[ -]?(?P<unit>{_UNIT})(?![\w']))?",
            _quantity,
        ),
    )
]


@lru_cache(maxsize=4096)
def figures(text: str) -> tuple[Figure, ...]:
    found: list[Figure] = []
    for pattern, read in _READERS:
        found += [figure for match in pattern.finditer(text) for figure in read(match)]
        text = pattern.sub(" ; ", text)
    return tuple(found)


def without_figures(text: str) -> str:
    for pattern, _ in _READERS:
        text = pattern.sub("", text)
    return text
