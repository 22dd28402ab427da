"""Why a conversation ended where it did, in the terminal."""

from collections.abc import Iterable, Iterator

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.text import Text

from graph_engine.conversations.links import source_link
from graph_engine.conversations.transcript import Turn
from graph_engine.definitions.expression import spell
from graph_engine.insights.explain import ConversationExplanation
from graph_engine.judging.judge_result import JudgeResult
from graph_engine.report import notes
from graph_engine.report.authoring import graph_title
from graph_engine.report.text import counted, grid, heading, indented, text
from graph_engine.verdict import Judgment, Scope, Verdict

_LONGEST_QUOTE = 300
_PASSAGES = 3
_SNAPSHOT_DIGITS = 12
_TRUTHS = {True: "yes", False: "no", None: "unknown"}

Parts = Iterator[RenderableType]


def show_explanation(explained: ConversationExplanation, *, full: bool = False) -> Group:
    view = _View(explained, full)
    return Group(*view.outcome(), *view.verdicts(), *view.rates(), *view.evidence())


class _View:
    def __init__(self, explained: ConversationExplanation, full: bool) -> None:
        self._explained, self._graph, self._full = explained, explained.graph, full
        self._logic, self._decision = explained.logic, explained.logic.decision
        self._quoted: set[int] = set()

    def outcome(self) -> Parts:
        conversation = self._explained.conversation
        where = f" in {self._explained.run}, by {graph_title(self._graph)}"
        yield Text.assemble(text(conversation.id, "bold"), text(where, "dim"))
        if link := source_link(conversation):
            yield Text(link, Style(link=link), overflow="fold")
        if conversation.scope is Scope.OPENING:
            yield heading("No end state", "the customer has not said anything")
        elif self._explained.undecided:
            yield heading("Undecided")
            yield indented(f"It could be: {', '.join(self._decision.possible_states)}.")
        elif self._decision.state:
            yield from self._state(self._decision.state)
        if self._decision.causes:
            yield heading("Root causes")
            yield grid([name, notes.description(self._graph, name)] for name in self._decision.causes)

    def _state(self, state: str) -> Parts:
        so_far = self._explained.conversation.scope is Scope.IN_PROGRESS
        yield heading(f"End state: {state}", "provisional: the conversation is in progress" * so_far)
        if self._decision.rule is None:
            yield indented("Several rules give this state, and which of them wins is unknown.")
        else:
            yield indented(f"The winner is {self._rule(self._decision.rule)}.")
            if description := self._graph.rules[self._decision.rule].description:
                yield indented(description, "dim")
        for index in self._logic.overridden:
            yield indented(f"It overrode {self._rule(index)}.")

    def _rule(self, index: int) -> str:
        rule = self._graph.rules[index]
        return f"rule {index + 1}, {rule.state}, which holds when `{spell(rule.when)}`"

    def verdicts(self) -> Parts:
        key = [name for name in self._graph.asked if name in (*self._logic.forcing, *self._logic.settling)]
        if key and self._explained.undecided:
            yield heading("Verdicts that would settle it")
        elif key:
            yield heading("Verdicts that force it", "the fewest that do, whatever the others say")
        yield from self._detailed(sorted(key, key=lambda name: not self._stands_out(name)))
        if others := [name for name in self._graph.asked if name not in key]:
            yield heading("Other verdicts" if key else "Verdicts")
            shown = [name for name in others if self._full or not key or self._stands_out(name)]
            yield from self._detailed(shown)
            yield from (indented(self._headline(name)) for name in others if name not in shown)

    def _stands_out(self, name: str) -> bool:
        judge_result = self._explained.findings[name]
        verdicts = {
            judge_result.judgment.verdict,
            *(answer.judgment.verdict for answer in judge_result.answers),
        }
        at_fault = any(reader in self._decision.causes for reader in self._graph.readers[name])
        return at_fault or Verdict.ERROR in verdicts or bool(judge_result.judgment.severity)

    def _headline(self, name: str) -> str:
        judgment = self._explained.findings[name].judgment
        verdict = judgment.verdict
        if verdict is Verdict.NO and name in self._graph.with_severity:
            return f"{name}: no ({notes.severity(self._graph, name, judgment.severity)})"
        if verdict in (Verdict.YES, Verdict.NO):
            return f"{name}: {verdict}"
        treatment = notes.treatment(self._graph, name, verdict)
        return f"{name}: {verdict} ({notes.ABSTENTIONS[verdict]}; {treatment})"

    def _detailed(self, names: Iterable[str]) -> Parts:
        for name in names:
            yield indented(self._headline(name), "bold")
            if question := self._graph.judges[name].judge.question:
                yield _inset(question, 4, "dim")
            yield from self._answers(self._explained.findings[name])

    def _answers(self, judge_result: JudgeResult) -> Parts:
        for ask, judgment in judge_result.by_ask or [(None, judge_result.judgment)]:
            depth = 6 if ask else 4
            if ask:
                yield _inset(
                    f"Ask “{self._cut(ask.text)}” (turn {ask.turn}): {notes.spell_verdict(judgment)}", 4
                )
            yield from self._grounds(judgment, depth)
            votes = [answer for answer in judge_result.answers if answer.ask == ask]
            if len(votes) > 1:
                cast = ", ".join(f"{vote.model} {notes.spell_verdict(vote.judgment)}" for vote in votes)
                yield _inset(f"Votes: {cast}", depth, "dim")

    def _grounds(self, judgment: Judgment, depth: int) -> Parts:
        if judgment.reason:
            yield _inset(judgment.reason, depth)
        if judgment.cause:
            yield _inset(f"Cause: {judgment.cause}", depth, "red")
        if judgment.raw:
            yield _inset(f"The reply: {self._cut(judgment.raw, 2 * _LONGEST_QUOTE)}", depth, "red")
        if again := [str(number) for number in judgment.turns if number in self._quoted]:
            yield _inset(f"> turn{'s' * (len(again) > 1)} {', '.join(again)}, quoted above", depth, "cyan")
        for number in sorted(set(judgment.turns) - self._quoted):
            turn = self._explained.conversation.turns[number - 1]
            yield _inset(f"> turn {number}, {turn.role}: {self._cut(_said(turn))}", depth, "cyan")
        self._quoted.update(judgment.turns)

    def rates(self) -> Parts:
        if self._decision.nodes and (self._full or not self._graph.rules):
            yield heading("Nodes")
            yield grid([name, _TRUTHS[holds]] for name, holds in self._decision.nodes.items())
        if rates := self._explained.rates:
            yield heading("In the rates")
            yield grid([name, outcome.replace("_", " ")] for name, outcome in rates.items())

    def evidence(self) -> Parts:
        evidence, passages = self._explained.evidence, self._explained.passages
        if evidence is None:
            return
        extent = "an excerpt" if evidence.excerpt else "all that the business supplied"
        snapshot = (
            f"snapshot {evidence.snapshot[:_SNAPSHOT_DIGITS]} of {self._explained.conversation.business}"
        )
        yield heading("Evidence", f"{snapshot}: {counted(len(passages), 'passage')}, {extent}")
        shown = passages if self._full else passages[:_PASSAGES]
        for passage in shown:
            place = passage.path + (f":{passage.line}" if passage.line else "")
            yield indented(f"{place}  {passage.title}".rstrip(), "bold")
            yield _inset(self._cut(passage.text), 4)
        if rest := len(passages) - len(shown):
            yield indented(f"These are the nearest in wording; --full adds the other {rest:,}.", "dim")

    def _cut(self, words: str, most: int = _LONGEST_QUOTE) -> str:
        if self._full:
            return words
        line = " ".join(words.split())
        return line if len(line) <= most else f"{line[:most]}…"


def _said(turn: Turn) -> str:
    calls = (f"[calls {call.name} {call.arguments}]" for call in turn.tool_calls)
    attachments = (f"[attaches {item.name or item.kind}]" for item in turn.attachments)
    return " ".join(filter(None, (turn.text, *attachments, *calls)))


def _inset(words: str, depth: int, style: str = "") -> Padding:
    return Padding(text(words, style), (0, 0, 0, depth), expand=False)
