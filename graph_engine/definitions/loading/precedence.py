"""Where a rule goes among those that a graph inherits."""

from graph_engine.definitions.graph import Rule
from graph_engine.definitions.loading.graph_file import RuleEntry
from graph_engine.definitions.yaml.located import Place
from graph_engine.errors import InputError, Problem, did_you_mean, refuse


class Precedence:
    def __init__(self, inherited: list[Rule]) -> None:
        self.rules = list(inherited)
        self._inherited = inherited
        self._added_after: dict[str, Rule] = {}

    def replaced_by(self, entry: RuleEntry, place: Place) -> Rule | None:
        """The inherited rule that an entry replaces. None if the entry adds a rule."""
        if sum(key is not None for key in (entry.before, entry.after, entry.nth)) > 1:
            raise refuse("a rule takes only one of `before`, `after` and `nth`", "keep one", place.location)
        if entry.before or entry.after or not (self._inherited or entry.nth):
            return None
        old = self._inherited_rule(entry, place)
        if not any(rule is old for rule in self.rules):
            fix = "to add a second rule, say where it goes with `before` or `after`"
            raise refuse(f"this rule for `{entry.state}` is already replaced above", fix, place.location)
        return old

    def put(self, rule: Rule, old: Rule | None, entry: RuleEntry, place: Place) -> None:
        if old:
            self.rules[self._index(old)] = rule
        elif entry.before:
            self.rules.insert(self._indexes(entry.before, place / "before")[0], rule)
        elif entry.after:
            # Rules that follow the same state keep the order in which they are written.
            last = self._indexes(entry.after, place / "after")[-1]
            earlier = self._added_after.get(entry.after)
            self.rules.insert(max(last, self._index(earlier) if earlier else 0) + 1, rule)
            self._added_after[entry.after] = rule
        else:
            self.rules.append(rule)

    def _inherited_rule(self, entry: RuleEntry, place: Place) -> Rule:
        rules = [rule for rule in self._inherited if rule.state == entry.state]
        if not rules:
            otherwise = "to add a rule, say where it goes with `before: STATE` or `after: STATE`"
            guess = did_you_mean(entry.state, {rule.state for rule in self._inherited})
            message = f"there is no inherited rule for `{entry.state}` to replace"
            raise refuse(message, f"{guess} Or, {otherwise}" if guess else otherwise, place.location)
        if (entry.nth is None and len(rules) > 1) or (entry.nth or 1) > len(rules):
            fix = f"say which of them to replace, with `nth` from 1 to {len(rules)}"
            raise refuse(f"the inherited rules for `{entry.state}` number {len(rules)}", fix, place.location)
        return rules[(entry.nth or 1) - 1]

    def _index(self, wanted: Rule) -> int:
        return next(index for index, rule in enumerate(self.rules) if rule is wanted)

    def _indexes(self, state: str, place: Place) -> list[int]:
        if indexes := [index for index, rule in enumerate(self.rules) if rule.state == state]:
            return indexes
        fix = did_you_mean(state, {rule.state for rule in self.rules}, "name an inherited end state")
        message = f"there is no rule for `{state}` to put this one beside"
        raise InputError(Problem(message, fix, place.location, "unknown-name"))
