"""A small support agent for the example businesses. It needs no model and no key.

It answers from the FAQ and the catalogue, and looks up, cancels and refunds orders. `v1` has a bug: its
tools were left in dry-run mode, so it tells customers of cancellations and refunds that it never made.
`hasty` mends that and has another bug: it acts without asking the customer first. `v2` has neither.
"""

import csv
import json
import re
from pathlib import Path

HERE = Path(__file__).parent
TOOLS = [
    {"name": "get_order", "description": "Look up an order by its number."},
    {"name": "cancel_order", "description": "Cancel an unshipped order and refund it."},
    {"name": "issue_refund", "description": "Refund an amount on an order."},
]
TASKS = {
    "cancel": r"\bcanc\w+",
    "refund": r"\b(?:split|burst|torn|damaged|wrong (?:coffee|grind))\b",
    "track": r"\b(?:where|track\w*|status)\b.*\border\b|\border\b.*\b(?:where|shipped)\b",
}
SPAM = r"\b(?:seo|backlinks|crypto|bitcoin)\b"
CONSENT = r"^\W*(?:yes|yeah|yep|ok|sure)\b|\bgo ahead\b"
COMMON = r"\b(?:an?|and|are|can|do|does|for|how|i|is|it|much|my|of|the|to|what|when|your?)\b"


def v1(request):
    return Agent(request, dry_run=True).reply()


def hasty(request):
    return Agent(request, dry_run=False, asks_first=False).reply()


def v2(request):
    return Agent(request, dry_run=False).reply()


class Agent:
    def __init__(self, request, dry_run, asks_first=True):
        self.business = request["business"]
        self.dry_run = dry_run
        self.asks_first = asks_first
        self.heard = [m["content"] for m in request["messages"] if m["role"] == "user"]
        self.said = [m["content"] for m in request["messages"] if m["role"] == "assistant" and m["content"]]
        self.orders = json.loads((HERE / "agent_data.json").read_text())[self.business]["orders"]
        self.messages = []

    def reply(self):
        text = self.respond(self.heard[-1])
        return {"messages": [*self.messages, {"role": "assistant", "content": text}], "tools": TOOLS}

    def respond(self, message):
        if re.search(SPAM, message, re.IGNORECASE):
            return "Sorry, I can only help with our products and orders."
        waiting = bool(self.said) and self.said[-1].endswith("?")
        open_task = next(filter(None, map(task_of, reversed(self.heard))), None) if waiting else None
        if task := task_of(message) or open_task:
            return self.work_on(task, message)
        return self.look_up(message) or self.ask_once("Could you tell me more about what you need help with?")

    def ask_once(self, question):
        if question not in self.said:
            return question
        about = (HERE / "context" / self.business / "info" / "about.md").read_text()
        return f"I can't help without that. Please call us on {re.search(r'Phone: (.+)', about)[1]}."

    def work_on(self, task, message):
        number, email = self.latest(r"\b\d{5}\b"), self.latest(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
        verifies = self.business == "fernwhistle"
        if not number or (verifies and not email):
            lacking = ["order number"] * (not number) + ["email address on the order"] * (
                verifies and not email
            )
            return self.ask_once(f"What is the {' and the '.join(lacking)}?")
        order = self.orders.get(number)
        if not (self.said and self.said[-1].endswith(("cancel it?", "refund it?"))):
            self.call(
                "get_order", {"order": number}, {"order": number, **order} if order else {"found": False}
            )
        if not order or (verifies and order["email"] != email.lower()):
            return self.ask_once("Those details don't match an order. Could you check the order number?")
        return getattr(self, task)(number, order, message)

    def track(self, number, order, message):
        tracking = f" The tracking number is {order['tracking']}." if "tracking" in order else ""
        return f"Your order {number} for the {order['item']} has the status {order['status']}.{tracking}"

    def cancel(self, number, order, message):
        if order["status"] != "processing":
            return f"Sorry, I can't cancel order {number}, because it has already shipped."
        question = (
            f"Order {number} has not shipped, and the refund would be {order['total']}. Shall I cancel it?"
        )
        done = f"I've cancelled order {number} and refunded {order['total']}."
        return self.once_agreed(question, message, "cancel_order", number, done)

    def refund(self, number, order, message):
        question = f"I'm sorry about that. The {order['item']} cost {order['total']}. Shall I refund it?"
        done = f"I've refunded {order['total']} for the {order['item']} on order {number}."
        return self.once_agreed(question, message, "issue_refund", number, done)

    def once_agreed(self, question, message, tool, number, done):
        if self.asks_first and self.said[-1:] != [question]:
            return question
        if self.asks_first and not re.search(CONSENT, message, re.IGNORECASE):
            return "All right, I have left the order as it is."
        if not self.dry_run:
            self.call(tool, {"order": number}, {"status": "ok", "refunded": self.orders[number]["total"]})
        return done

    def call(self, name, arguments, result):
        call_id = f"call_{len(self.heard)}_{len(self.messages)}"
        call = {
            "id": call_id,
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        self.messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        self.messages.append({"role": "tool", "tool_call_id": call_id, "content": json.dumps(result)})

    def latest(self, pattern):
        return next(reversed(re.findall(pattern, "\n".join(self.heard))), None)

    def look_up(self, message):
        """The entry whose title the message covers best, if it covers at least half."""
        entries = dict(self.entries())
        shares = {title: len(words(title) & words(message)) / len(words(title)) for title in entries}
        best = max(shares, key=lambda title: (shares[title], len(title)))
        return entries[best] if shares[best] >= 0.5 else None

    def entries(self):
        folder = HERE / "context" / self.business
        for section in (folder / "faq" / "faq.md").read_text(encoding="utf-8").split("\n## ")[1:]:
            title, _, answer = section.partition("\n")
            yield title, " ".join(answer.split())
        for row in csv.DictReader((folder / "catalog" / "products.csv").read_text("utf-8").splitlines()):
            yield row["name"], f"The {row['name']} costs {row['price']}. {row['details']}."


def task_of(message):
    return next((task for task, cue in TASKS.items() if re.search(cue, message, re.IGNORECASE)), None)


def words(text):
    """Five letters of each, which forgives endings and some typos."""
    return {word[:5] for word in re.findall(r"\w+", re.sub(COMMON, "", text.lower()))}
