"""People's ratings, read from a table and paired with the judge's level scores."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from graph_engine.definitions.criterion import LEVELS, Scale
from graph_engine.definitions.yaml.fields import fold
from graph_engine.errors import did_you_mean
from graph_engine.scoring.scores import Scores
from graph_engine.tables.files import TableFile

COLUMNS = ("id", "criterion", "human", "rater", "confidence", "run", *LEVELS)

_RATING_COLUMNS = ("human", "rating", "score")
_CONFIDENCES = {"low": 1.0, "medium": 2.0, "high": 3.0}
_EMPTY = ("", "-", "na", "n/a", "nan", "null", "none")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")

Levels = tuple[tuple[str, float], ...]


@dataclass(frozen=True, order=True)
class Rated:
    """A conversation's level scores on one criterion, and what its raters gave."""

    id: str
    levels: Levels
    human: float


@dataclass
class Ratings:
    """With `scores`, the level scores are that run's, and otherwise the table's own."""

    table: TableFile
    scores: Scores | None = None
    scale: Scale | None = None
    """The raters' scale, where it is not the criterion's."""
    scales: Mapping[str, Scale] = field(default_factory=dict)
    """Each criterion's scale, where the rubric is known."""
    min_confidence: float = 0
    judge_scale: Scale | None = None
    """The scale of the level scores, where no rubric gives it."""
    left_out: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self._columns = {name: self.table.column(name) for name in COLUMNS}
        self._cards = {card.id: card for card in self.scores.cards} if self.scores else {}
        self._names = {fold(name): name for name in self.scales}
        self._seen: set[tuple[str, str, str, str]] = set()
        self._rating_columns = self._find_rating_columns()

    @property
    def unread(self) -> list[str]:
        """Columns that are named like ratings and hold numbers, but are not taken for any."""
        read = {*self._columns.values(), *self._rating_columns}
        alike = (
            name for name in self.table.frame.columns if fold(name).startswith(("human", "rating", "rater"))
        )
        return [
            name
            for name in alike
            if name not in read and any(_NUMBER.fullmatch(str(cell)) for cell in self.table.frame[name])
        ]

    def by_criterion(self) -> dict[str, list[Rated]]:
        """The raters of one conversation are averaged, each weighted by their confidence."""
        votes: dict[tuple[str, str, Levels], list[tuple[float, float | None]]] = defaultdict(list)
        for number, row in enumerate(self.table.frame.iter_rows(named=True)):
            for criterion, id, levels, vote in self._votes(number, row):
                votes[criterion, id, levels].append(vote)
        rated: dict[str, list[Rated]] = defaultdict(list)
        for (criterion, id, levels), given in sorted(votes.items()):
            rated[criterion].append(Rated(id, levels, _consensus(given)))
        return rated

    def _find_rating_columns(self) -> dict[str, str | None]:
        """Each column of ratings, with its criterion in a wide table."""
        table = self.table
        if not self._columns["id"]:
            raise table.refuse("this table has no `id` column", "add one, with each conversation's id")
        if not self._columns["criterion"]:
            if self.scores and (wide := {c: name for name in self.scales for c in self._raters(name)}):
                return dict(wide.items())
            raise table.refuse("this table has no `criterion` column", "add one, naming what each row rates")
        # Beside level scores, `score` is the judge's own.
        for name in _RATING_COLUMNS[:2] if has_level_scores(table) else _RATING_COLUMNS:
            if columns := self._raters(name):
                return dict.fromkeys(columns)
        raise table.refuse("this table has no `human` column", "add one, with people's ratings")

    def _raters(self, name: str) -> list[str]:
        """The column of that name, and those of other raters: `human_2`, `Human 3`."""
        numbered = re.compile(rf"{re.escape(fold(name))}_?\d+")
        others = (
            c for c in self.table.frame.columns if numbered.fullmatch(fold(c)) and fold(c) not in self._names
        )
        return list(filter(None, (self.table.column(name), *others)))

    def _votes(
        self, number: int, row: Mapping[str, Any]
    ) -> Iterator[tuple[str, str, Levels, tuple[float, float | None]]]:
        for column, criterion in self._rating_columns.items():
            if (human := self._number(number, row, column)) is None:
                self.left_out["no_rating"] += 1
                continue
            id, name = self._needed(number, row, "id"), criterion or self._criterion(number, row)
            self._check(number, (id, name, _text(row, self._columns["rater"]), column), human)
            confidence = self._confidence(number, row)
            if confidence == 0 or (self.min_confidence and (confidence or 0) < self.min_confidence):
                self.left_out["low_confidence"] += 1
            elif self.scores and id not in self._cards:
                self.left_out["not_in_run"] += 1
            elif levels := self._levels(number, row, id, name):
                yield name, id, levels, (human, confidence)
            else:
                self.left_out["not_scored"] += 1

    def _criterion(self, number: int, row: Mapping[str, Any]) -> str:
        name = self._needed(number, row, "criterion")
        if self.scales and fold(name) not in self._names:
            fix = did_you_mean(name, self.scales, "use one of: " + ", ".join(self.scales))
            raise self.table.refuse(f"the rubric has no criterion `{name}`", fix, number)
        return self._names.setdefault(fold(name), name)

    def _check(self, number: int, key: tuple[str, str, str, str], human: float) -> None:
        id, criterion, rater, _ = key
        if rater and key in self._seen:
            raise self.table.refuse(f"{rater} rates `{criterion}` of `{id}` twice", "keep one row", number)
        self._seen.add(key)
        if (scale := self.scale or self.scales.get(criterion)) and scale.clip(human) != human:
            fix = "mend it, or give the raters' scale with --human-scale LOW-HIGH"
            raise self.table.refuse(f"the rating {human:g} is off the scale {scale}", fix, number)

    def _levels(self, number: int, row: Mapping[str, Any], id: str, criterion: str) -> Levels:
        if self.scores:
            levels = self._cards[id].grades[criterion].levels
            return tuple((level, levels[level]) for level in LEVELS if level in levels)
        scores = {level: self._number(number, row, self._columns[level]) for level in LEVELS}
        given = tuple((level, score) for level, score in scores.items() if score is not None)
        scale = self.scales.get(criterion) or self.judge_scale
        for level, score in given:
            if scale and not math.isclose(scale.clip(score), score):
                fix = "mend it, or check that the table was scored on this scale"
                raise self.table.refuse(
                    f"the `{level}` score {score:g} is off the scale {scale}", fix, number
                )
        return given

    def _confidence(self, number: int, row: Mapping[str, Any]) -> float | None:
        column = self._columns["confidence"]
        confidence = _CONFIDENCES.get(_text(row, column).lower()) or self._number(number, row, column)
        if confidence is not None and confidence < 0:
            raise self.table.refuse("a confidence is under 0", "use 0 or more, or low, medium, high", number)
        return confidence

    def _needed(self, number: int, row: Mapping[str, Any], name: str) -> str:
        if text := _text(row, self._columns[name]):
            return text
        raise self.table.refuse(f"this rating has no `{name}`", "fill it in", number)

    def _number(self, number: int, row: Mapping[str, Any], column: str | None) -> float | None:
        text = _text(row, column)
        if text.lower() in _EMPTY:
            return None
        if _NUMBER.fullmatch(text):
            value = float(text.replace(",", "."))
            if math.isfinite(value):
                return value
        fix = "write a number, or leave it empty"
        raise self.table.refuse(f"`{column}` is `{text[:60]}`, which is not a number", fix, number)


def has_level_scores(table: TableFile) -> bool:
    return any(table.column(level) for level in LEVELS)


def _text(row: Mapping[str, Any], column: str | None) -> str:
    return "" if column is None or row[column] is None else str(row[column]).strip()


def _consensus(votes: list[tuple[float, float | None]]) -> float:
    """A rater who gave no confidence counts as the mean of those who did."""
    usual = fmean([confidence for _, confidence in votes if confidence] or [1])
    return fmean([human for human, _ in votes], [confidence or usual for _, confidence in votes])
