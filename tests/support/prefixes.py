"""Servers that measure, or bill, what a provider's prefix cache could have served."""

import json
from bisect import bisect, insort
from collections import defaultdict
from os.path import commonprefix

from tests.support.server import Reply, ScriptedServer, prompt_text


class CachingServer(ScriptedServer):
    """Only requests that were answered before one arrives count, and only those with its reply schema."""

    def __init__(self, script, *, delay):
        super().__init__(script, delay=delay, record=False)
        self.sent = self.repeated = 0
        self._answered = defaultdict(list)

    async def _handle(self, request):
        body = await request.json()
        prompt, answered = prompt_text(body).encode(), self._answered[json.dumps(body["response_format"])]
        # In sorted order, the longest common prefix is with a neighbour.
        place = bisect(answered, prompt)
        neighbours = answered[max(place - 1, 0) : place + 1]
        self.sent += len(prompt)
        shared = (commonprefix([prompt, other]) for other in neighbours)  # noqa: RUF071 (these are not paths)
        self.repeated += max(map(len, shared), default=0)
        response = await super()._handle(request)
        insort(answered, prompt)
        return response


class Biller:
    """A provider's cache and its count of tokens, worked out from request bodies alone.

    A prefix ends at a cache point, begins with the schema, and is held only if it is long enough.
    """

    def __init__(self, shortest=1024):
        self._shortest, self._held = shortest, set()

    def usage(self, body):
        prefixes, sent = self._prefixes(body)
        read = max((tokens for key, tokens in prefixes.items() if key in self._held), default=0)
        cache = {"cached_tokens": read, "cache_write_tokens": max(prefixes.values(), default=0) - read}
        return {"prompt_tokens": sent, "completion_tokens": 80, "prompt_tokens_details": cache}

    def hold(self, body):
        self._held.update(self._prefixes(body)[0])

    def _prefixes(self, body):
        system, user = (message["content"] for message in body["messages"])
        text, prefixes = json.dumps(body["response_format"]["json_schema"]["schema"]) + system, {}
        for part in user:
            text += part["text"]
            if "prompt_cache_breakpoint" in part and _tokens(text) >= self._shortest:
                prefixes[hash(text)] = _tokens(text)
        return prefixes, _tokens(text)


def _tokens(text):
    return len(text.encode()) // 4


class BillingServer(ScriptedServer):
    """It caches a prefix once its reply has left. `billed` has the usage of each of `requests`."""

    def __init__(self, script, *, delay=0.01, caches=True):
        super().__init__(self._bill, delay=delay)
        self.billed = []
        self._answer, self._biller, self._caches = script, Biller(), caches

    def _bill(self, body):
        self.billed.append(self._biller.usage(body))
        return Reply(content=self._answer(body), usage=self.billed[-1])

    def _written(self, reply, body):
        if self._caches:
            self._biller.hold(body)
        return super()._written(reply, body)
