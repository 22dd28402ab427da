"""The embedded model on `airline`: conversations a second, cores in use, and texts embedded twice.

python -m tests.benchmarks.embedded
"""

import tempfile
import time
from unittest.mock import patch

import graph_engine
from graph_engine.models.encoder import _Network
from tests.benchmarks.rig import AIRLINE, NO_DATA


def main():
    if not AIRLINE.is_dir():
        print(NO_DATA)
        return
    counting = patch.object(_Network, "embed", autospec=True, side_effect=_Network.embed)
    with tempfile.TemporaryDirectory() as scratch, counting as embed:
        started, cpu = time.monotonic(), time.process_time()
        result = graph_engine.run(
            "support_outcomes@1",
            AIRLINE / "conversations.jsonl",
            context=AIRLINE / "context",
            store=f"{scratch}/store.db",
            model="embedded",
        )
        seconds, cpu = time.monotonic() - started, time.process_time() - cpu
    texts = [call.args[1] for call in embed.call_args_list]
    rate = result.frame.height / seconds
    print(f"{rate:.1f} conversations a second, start-up included, on {cpu / seconds:.1f} cores")
    print(f"{cpu / result.frame.height:.2f} s of CPU a conversation")
    print(f"{len(set(texts)):,} distinct texts, embedded {len(texts):,} times")


if __name__ == "__main__":
    main()
