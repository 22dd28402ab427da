"""Names that users give to runs, where a graph's name could stand too."""

from contextlib import suppress

from graph_engine.api.graphs import GraphSource
from graph_engine.api.storage import open_store
from graph_engine.definitions.yaml.references import find
from graph_engine.errors import InputError, Problem, did_you_mean, refuse
from graph_engine.store.runs import TAG, find_run, list_runs, split_tag


def require_tag(tag: str) -> None:
    if not TAG.fullmatch(tag):
        message = f"`{tag}` cannot be a tag, since it could be read as a run's id, `latest` or a file"
        raise refuse(message, "use letters, digits, `.`, `_` and `-`, as in `production` or `sha-1a2b3c4`")
    if not _graph_problems(tag):
        raise refuse(f"`{tag}` is the name of a graph, so `diff` could not tell them apart", "choose another")


def resolve_tag(side: GraphSource, store: object) -> GraphSource:
    """The id of the run that a tag names. Any other side of a diff is returned as it is."""
    if not isinstance(side, str) or not (named := split_tag(side)):
        return side
    not_graph, tags = _graph_problems(side), _stored_tags(store)
    if named[0] not in tags:
        if not_graph:
            fix = did_you_mean(side, tags, "`graph-engine runs` lists the tags in the store")
            raise InputError(*not_graph, Problem(f"nor is any run tagged `{named[0]}`", fix))
        return side
    if not not_graph:
        raise refuse(
            f"`{side}` is both a graph and a tag", "write the run's id, or the graph's `name@version`"
        )
    with open_store(store) as opened:
        return find_run(opened, side).id


def _stored_tags(store: object) -> set[str]:
    with suppress(InputError), open_store(store) as opened:  # Two graphs are compared with no store.
        return {run.tag for run in list_runs(opened) if run.tag}
    return set()


def _graph_problems(name: str) -> tuple[Problem, ...]:
    try:
        find(name, "graphs")
    except InputError as error:
        return error.problems
    return ()
