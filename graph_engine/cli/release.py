"""`graph-engine release`"""

from graph_engine.cli import flags
from graph_engine.cli.command import Output, Status, command


@command(flags.RULES)
def release(graph: flags.GraphArgument) -> Output:
    """Lock a sound graph's name and version to its meaning, so that `check` fails if that moves."""
    from graph_engine.api import authoring
    from graph_engine.report.authoring import graph_title, problem_lines

    made = authoring.release(graph)
    data = {
        "ok": bool(made.lock),
        "problems": [problem.to_dict() for problem in made.problems],
        "graph": made.graph and made.graph.label,
        "fingerprint": made.graph and made.graph.fingerprint,
        "lock": made.lock and str(made.lock),
    }
    outcome = "Not released."
    if made.graph and made.lock:
        outcome = f"{graph_title(made.graph)} is released. Commit {made.lock}."
    view = "\n".join([*problem_lines(made.problems), outcome])
    return Output(data, view, Status.FINE if made.lock else Status.FAILED)
