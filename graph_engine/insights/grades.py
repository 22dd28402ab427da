"""What a score run's page shows: every count, and the lowest conversations in full."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from graph_engine.conversations.transcript import Conversation
from graph_engine.results.judged import read_judged
from graph_engine.scoring.scorecard import Scorecard
from graph_engine.scoring.scores import Scores, load_scores
from graph_engine.store.database import Store
from graph_engine.verdict import Scope

MOST_SHOWN = 100


@dataclass(frozen=True)
class GradeReportData:
    scores: Scores
    shown: Sequence[tuple[Scorecard, Conversation]]

    def histogram(self, criterion: str) -> dict[int, int]:
        """The complete conversations, by the point of the scale that their grade is nearest."""
        scale = self.scores.rubric.by_name[criterion].scale
        grades = (card.grades[criterion].score for card in self.scores.cards if card.scope is Scope.COMPLETE)
        counts = Counter(int((grade + 0.5) // 1) for grade in grades if grade is not None)
        return {point: counts[point] for point in range(scale.low, scale.high + 1)}


def lowest_first(scores: Scores) -> list[Scorecard]:
    return sorted(scores.cards, key=lambda card: (card.overall.score is None, card.overall.score or 0))


def grade_report_data(store: Store, run: str) -> GradeReportData:
    scores = load_scores(store, run)
    cards = lowest_first(scores)[:MOST_SHOWN]
    judged = read_judged(store, scores.run.id, [card.id for card in cards])
    conversations = {one.conversation.id: one.conversation for one in judged}
    return GradeReportData(scores, [(card, conversations[card.id]) for card in cards])
