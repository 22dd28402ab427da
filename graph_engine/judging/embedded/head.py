"""A logistic head on sentence vectors, fitted from a judge's examples."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from graph_engine.conversations.transcript import Conversation, Role
from graph_engine.judging.embedded.parsed_input import ParsedInput, Task, joined
from graph_engine.judging.embedded.speech import is_pleasantry, sentences_of
from graph_engine.models.encoder import Encoder
from graph_engine.text import cues
from graph_engine.text.english import quote, stems, subject_words
from graph_engine.verdict import Judgment

FEWEST_EXAMPLES = 4
"""Of each verdict."""
PENALTY = 0.1
PRECISION = 16
"""Fitting goes on until the excess loss has shrunk by e to this power."""
FULL_SUBJECT = 4
SHORTEST_PART = 300
"""In characters."""

_ID = re.compile(r"(?<![\w$#-])#?(?=[\w-]{0,40}\d{4})[\w-]{5,40}\b")


def _customer(conversation: Conversation) -> str:
    said = sentences_of(conversation, Role.CUSTOMER)
    text = joined(s for s in said if not is_pleasantry(s)) or joined(said)
    # An address or an id given to the agent would look like keyboard mashing.
    return _ID.sub("1234", re.sub(r"(?<!\S)[^\s@]+@\S+", "email", text))


def _agent(conversation: Conversation) -> str:
    return joined(sentences_of(conversation, Role.AGENT))


def _ending(conversation: Conversation) -> str:
    spoken = [t.text for t in conversation.turns if t.role in (Role.CUSTOMER, Role.AGENT) and t.text.strip()]
    return " ".join(spoken[-2:])


READS: dict[str, Callable[[Conversation], str]] = {"customer": _customer, "agent": _agent, "ending": _ending}
"""The turns that a head can read, by the name that a judge's `reads` option gives."""


class Head:
    def __init__(self, encoder: Encoder, texts: Sequence[str], labels: Sequence[bool]) -> None:
        self._encoder = encoder
        self._weights = _fit(np.stack([self._features(text) for text in texts]), np.array(labels))
        self._longest = max(SHORTEST_PART, *map(len, texts))

    def probability(self, text: str) -> float:
        """A text longer than any example is read in parts, or one stray phrase would decide the whole."""
        spelt = text.split()
        count = min(math.ceil(len(text) / self._longest), len(spelt))
        parts = [
            " ".join(spelt[n * len(spelt) // count : (n + 1) * len(spelt) // count]) for n in range(count)
        ]
        return float(np.mean([_logistic(self._features(part) @ self._weights) for part in parts or [text]]))

    def _features(self, text: str) -> NDArray[np.float64]:
        """The text's vector, a few signs that the encoder is deaf to, and a constant."""
        embedding = self._encoder.embed(text)
        real = [word for word in subject_words(text) if word in embedding.pieces]
        signs = [
            min(len(stems(real)), FULL_SUBJECT) / FULL_SUBJECT,
            sum(piece.startswith("##") for piece in embedding.pieces) / max(len(embedding.pieces), 1),
            bool(
                cues.MISUSES.search(text)
                or (cues.SELLS_OR_SCAMS.search(text) and not cues.REQUEST.search(text))
            ),
            any(
                cue.search(text)
                for cue in (cues.OWN_ACCOUNT, cues.REQUEST, cues.WANTS_ACTION, cues.WANTS_PERSON)
            ),
            bool(cues.ADDRESSES_BUSINESS.search(text)),
            bool(cues.SPECULATES.search(text)),
        ]
        return np.array([*embedding.sentence, *signs, 1], np.float64)


def classifier(parsed: ParsedInput, task: Task) -> Judgment:
    text = READS[task.reads](parsed.conversation)
    said = parsed.agent if task.reads == "agent" else parsed.customer
    cited = said[-1:] if task.reads == "ending" else said[:1]
    like = f"{quote(text)} is more like the judge's examples of"
    return task.scored(task.probability(text), f"{like} yes.", f"{like} no.", *(s.turn for s in cited))


def _fit(features: NDArray[np.float64], labels: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Nesterov's gradient descent, with both verdicts weighing the same however many examples each has."""
    share = np.where(labels, 0.5 / labels.mean(), 0.5 / (1 - labels.mean()))
    steepest = PENALTY + (share * np.vecdot(features, features)).sum() / 4
    stiffness = (steepest / PENALTY) ** 0.5
    weights = ahead = np.zeros(features.shape[1])
    # No matrix product or solver: their threads spin, and on a busy machine cost seconds.
    for _ in range(round(PRECISION * stiffness)):
        errors = share * (_logistic(np.vecdot(features, ahead)) - labels)
        stepped = ahead - (np.einsum("i,ij->j", errors, features) + PENALTY * ahead) / steepest
        weights, ahead = stepped, stepped + (stiffness - 1) / (stiffness + 1) * (stepped - weights)
    return weights


def _logistic(value: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((1 + np.tanh(value / 2)) / 2)
