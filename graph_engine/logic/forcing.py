"""The fewest verdicts that force a condition."""

from collections.abc import Iterator, Mapping

from graph_engine.logic.diagrams import Diagram, SearchTooLong, Space
from graph_engine.verdict import MINOR, Verdict, severity_column, to_columns

SEARCH_LIMIT = 300_000

Values = Mapping[str, bool]
Chosen = tuple[Values, ...]
"""The values of its variables, for each of some judges."""

_YES_NO_MINOR = ((True, True), (False, False), (False, True))


class Forcing:
    """Finds minimum-size sets of judges' values. With `known`, it chooses among those values only."""

    def __init__(self, space: Space, known: Values | None = None) -> None:
        self._space = space
        self._known = known
        self._found: dict[Diagram, Chosen | None] = {space.true: (), space.false: None}

    def smallest(self, condition: Diagram) -> dict[str, bool] | None:
        """Values under which the condition holds whatever the other judges say, if there are any."""
        found = self._search(condition)
        return None if found is None else dict(sorted(item for values in found for item in values.items()))

    def witness(self, condition: Diagram) -> dict[str, str] | None:
        """The same, as a row of a table of verdicts."""
        found = self.smallest(condition)
        if found is None:
            return None
        return to_columns(
            {
                judge: MINOR if not value and found.get(severity_column(judge)) else Verdict.of(value)
                for judge, value in found.items()
                if judge in self._space.variables_of
            }
        )

    def _search(self, condition: Diagram) -> Chosen | None:
        if condition not in self._found:
            if len(self._found) > SEARCH_LIMIT:
                raise SearchTooLong
            self._found[condition] = self._branch(condition)
        return self._found[condition]

    def _branch(self, condition: Diagram) -> Chosen | None:
        judge = self._space.judge_of[self._space.names[condition.node_var() or 0]]
        options = [
            None if (rest := self._search(branch)) is None else (values, *rest)
            for values, branch in self._branches(condition, judge)
        ]
        possible = [option for option in options if option is not None]
        # Leaving this judge out forces every branch, so it can only pay where they cost the same.
        if len(possible) == len(options) and len(set(map(len, possible))) <= 1:
            without = self._search(condition.forall(self._space.cube([judge])))
            possible = possible if without is None else [without, *possible]
        return min(possible, key=len, default=None)

    def _branches(self, condition: Diagram, judge: str) -> Iterator[tuple[Values, Diagram]]:
        """Each verdict that the judge may be given, with what is then left to force."""
        space, names = self._space, self._space.variables_of[judge]
        if self._known is not None:
            choices = [{name: self._known[name] for name in names if name in self._known}]
        else:
            choices = [dict(zip(names, values, strict=False)) for values in _YES_NO_MINOR[: len(names) + 1]]
        for values in filter(None, choices):
            chosen = space.all(
                space.variables[n] if value else ~space.variables[n] for n, value in values.items()
            )
            yield values, chosen.imp(condition).forall(space.cube([judge]))
