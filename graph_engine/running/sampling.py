"""Samples picked by a hash of the id, so that a larger one contains a smaller one."""

import hashlib
import heapq
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from graph_engine.errors import refuse


def draw(strata: Mapping[str, Hashable], size: int, seed: int = 0) -> dict[str, float]:
    """Pick `size` of the ids, each given with its stratum. Returns how many conversations each stands for.

    Every stratum gets one place, and the rest go in proportion to size by Sainte-Laguë's rule, under
    which a larger sample never takes a place from any stratum.
    """
    members: dict[Hashable, list[tuple[bytes, str]]] = defaultdict(list)
    for conversation, stratum in strata.items():
        members[stratum].append((hashlib.sha256(f"{seed}:{conversation}".encode()).digest(), conversation))
    if size < len(members):
        message = f"a sample of {size:,} cannot cover {len(members):,} strata"
        raise refuse(message, f"sample at least {len(members):,}, or stratify by a field with fewer values")
    queue = (
        ((rank + 0.5) / len(group) if rank else 0.0, *member)
        for group in members.values()
        for rank, member in enumerate(sorted(group))
    )
    picked = [conversation for _, _, conversation in heapq.nsmallest(size, queue)]
    places = Counter(strata[conversation] for conversation in picked)
    return {one: len(members[strata[one]]) / places[strata[one]] for one in picked}
