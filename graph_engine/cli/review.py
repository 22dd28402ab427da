"""`graph-engine review`"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from graph_engine.cli import flags
from graph_engine.cli.command import Output, command

if TYPE_CHECKING:
    from graph_engine.api.reviewing import Review

app = typer.Typer(no_args_is_help=True, help="Have people check a sample of a run, blind, and learn from it.")

Options = dict[str, Any]
Name = Annotated[str, typer.Argument(metavar="NAME", help="The person's name, as their labels carry it.")]
SampleOption = Annotated[str, typer.Option("--sample", metavar="ID", help="A sample's id, or `latest`.")]
TableArgument = Annotated[Path, typer.Argument(metavar="TABLE", help="A .csv, .jsonl or .parquet file.")]

_DESIGN = flags.group(
    "The sample",
    size=(int, "N", "How many conversations. Default: 200."),
    judge=(list[str], "NAME", "Ask only this judge's question. Several may be given. Default: all."),
    stratify=(list[str], "FIELD", "Sample every value of `state`, a judge, a node, `day` or metadata."),
    equal=(bool, None, "Take as many from each stratum, not in proportion to its size."),
    seed=(int, "S", "Picks the sample. Default: how many samples the run already has."),
    audit_disagreements=(float, "CHANCE", "The chance that a disagreement is audited. Default: 0.5."),
    audit_agreements=(float, "CHANCE", "The chance that an agreement is audited. Default: 0.25."),
    golden_share=(float, "CHANCE", "The chance that a blind job is a golden one. Default: 0.1."),
)
_NOT_A_REFERENCE = {
    "final": "these labels keep every mistake that a reviewer shared with the judge, so they inflate its NDR",
    "first": "these labels are blind but unaudited: the reviewers' own mistakes count against the judge",
}


def _open(options: Options) -> "Review":
    from graph_engine.api.reviewing import Review

    return Review(options.pop("store", None))


@app.command()
@command(flags.STORE)
def add(
    name: Name,
    role: Annotated[str, typer.Option(help="`reviewer`, `auditor`, `expert` or `viewer`.")] = "reviewer",
    tier: Annotated[int | None, typer.Option(help="A reviewer's tier: 1 (the default), 2 or 3.")] = None,
    *,
    options: Options,
) -> Output:
    """Add a person, and print their token."""
    with _open(options) as review:
        return _token(name, review.add(name, role, tier))


@app.command()
@command(flags.STORE)
def token(name: Name, *, options: Options) -> Output:
    """Give a person a new token. Their old one stops working."""
    with _open(options) as review:
        return _token(name, review.token(name))


def _token(name: str, secret: str) -> Output:
    return Output({"name": name, "token": secret}, f"The token of {name}, shown only this once:\n{secret}")


@app.command()
@command(flags.STORE)
def revoke(name: Name, *, options: Options) -> Output:
    """Stop a person's token working. Their labels stay."""
    with _open(options) as review:
        review.revoke(name)
    return Output({"revoked": name}, f"Revoked the token of {name}.")


@app.command()
@command(flags.STORE)
def tier(name: Name, tier: Annotated[int, typer.Argument(help="1, 2 or 3.")], *, options: Options) -> Output:
    """Move a reviewer to another tier."""
    with _open(options) as review:
        review.tier(name, tier)
    return Output({"name": name, "tier": tier}, f"{name} is now of tier {tier}.")


@app.command()
@command(flags.STORE)
def people(*, options: Options) -> Output:
    """List everyone, with their results on golden jobs and the tier that these suggest."""
    from graph_engine.report.reviews import people_listing, show_listings

    with _open(options) as review:
        found = review.people()
    return Output({"people": found}, show_listings(people_listing(found)))


@app.command()
@command(flags.STORE, _DESIGN)
def sample(run: flags.RunArgument = "latest", *, options: Options) -> Output:
    """Draw conversations from a run, and queue them for review."""
    with _open(options) as review:
        drawn = review.sample(run, **options)
    message = (
        f"Drew {drawn['sample']} from {drawn['run']}. Conversations: {drawn['conversations']:,}. "
        f"Questions on each: {len(drawn['design']['judge'])}.\n`graph-engine serve` hands them out."
    )
    return Output(drawn, message, warnings=drawn["warnings"])


@app.command()
@command(flags.STORE)
def status(*, options: Options) -> Output:
    """Show how far each sample has got."""
    from graph_engine.report.reviews import sample_listing, show_listings

    with _open(options) as review:
        samples = review.status()
    warnings = [warning for one in samples for warning in one["warnings"]]
    return Output({"samples": samples}, show_listings(sample_listing(samples)), warnings=warnings)


@app.command()
@command(flags.STORE)
def stop(sample: SampleOption = "latest", *, options: Options) -> Output:
    """Shorten a sample to what has been handed out so far, which is still a random sample."""
    with _open(options) as review:
        dropped = review.stop(sample)
        warnings = [warning for one in review.status() for warning in one["warnings"]]
    message = f"Dropped the conversations that nobody had reached: {dropped:,}."
    return Output({"dropped": dropped}, message, warnings=warnings)


@app.command()
@command(flags.STORE)
def requeue(sample: SampleOption = "latest", *, options: Options) -> Output:
    """Offer jobs again to the people who passed them on."""
    with _open(options) as review:
        offered = review.requeue(sample)
    return Output({"requeued": offered}, f"Jobs offered again to those who passed them on: {offered:,}.")


@app.command()
@command(flags.STORE)
def report(sample: SampleOption = "latest", *, options: Options) -> Output:
    """Measure the judges against a finished sample's audits, correct the rates, and store the audit."""
    from graph_engine.report.fidelity import show_fidelity

    with _open(options) as review:
        found = review.report(sample)
    return Output(found.to_dict(), show_fidelity(found), warnings=found.warnings)


@app.command()
@command(flags.STORE)
def compare(sample: SampleOption = "latest", *, options: Options) -> Output:
    """Compare judge-only, human-only and combined fidelity, with paired tests."""
    from graph_engine.report.reviews import show_workflows

    with _open(options) as review:
        found = review.compare(sample)
    return Output(found, show_workflows(found["nodes"]), warnings=found["warnings"])


@app.command()
@command(flags.STORE)
def adjudications(
    sample: Annotated[str | None, typer.Option(metavar="ID", help="Only this sample's.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="TABLE", help="Save the lists as one table.")] = None,
    *,
    options: Options,
) -> Output:
    """List the label errors, the guideline ambiguities and the judge errors."""
    from graph_engine.report.reviews import route_listing, show_listings

    with _open(options) as review:
        lists = review.adjudications(sample, out=out)
    data = {route.value: list(map(asdict, found)) for route, found in lists.items()}
    return Output(data, show_listings(*(route_listing(route, found) for route, found in lists.items())))


@app.command()
@command(flags.STORE)
def export(
    table: TableArgument,
    labels: Annotated[
        str, typer.Option(metavar="KIND", help="reference, first, final, history, to-review or to-audit.")
    ] = "reference",
    sample: SampleOption = "latest",
    *,
    options: Options,
) -> Output:
    """Save a sample's labels as a table."""
    with _open(options) as review:
        frame = review.labels(sample, labels, out=table)
    warnings = [text for kind, text in _NOT_A_REFERENCE.items() if kind == labels.strip().lower()]
    message = f"Wrote {table}. Rows: {frame.height:,}."
    return Output({"out": str(table), "rows": frame.height}, message, warnings=warnings)


@app.command("import")
@command(flags.STORE)
def import_labels(
    table: TableArgument,
    stage: Annotated[str, typer.Option(help="`first`, `escalation`, `audit` or `override`.")] = "first",
    rater: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who labelled rows with no `rater`.")
    ] = None,
    sample: SampleOption = "latest",
    *,
    options: Options,
) -> Output:
    """Take in labels that were given outside the app."""
    with _open(options) as review:
        counts = review.import_labels(table, sample, stage=stage, rater=rater)
    return Output(
        counts, f"Rows imported: {counts['imported']:,}. Already there: {counts['already_there']:,}."
    )


@app.command()
@command(flags.STORE)
def renew(*, options: Options) -> Output:
    """Make the next version of the golden set from all that has been adjudicated or audited."""
    with _open(options) as review:
        version, made = review.renew()
    message = f"Made version {version} of the golden set." if made else f"Version {version} is up to date."
    return Output({"version": version, "made": made}, message)


@app.command()
@command(flags.STORE)
def golden(
    out: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Save labels for `fidelity --golden`.")
    ] = None,
    conversations: Annotated[
        Path | None, typer.Option(metavar="FILE.jsonl", help="Save their conversations.")
    ] = None,
    version: Annotated[int | None, typer.Option(metavar="N", help="Default: the newest.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Save also what was not drawn by chance, as a list.")
    ] = False,
    *,
    options: Options,
) -> Output:
    """List the golden set's versions, and save one."""
    from graph_engine.report.reviews import golden_listing, show_listings

    with _open(options) as review:
        if out:
            review.golden_labels(version, everything=everything, out=out)
        if conversations:
            review.golden_conversations(version, everything=everything, out=conversations)
        versions = review.golden_versions()
    return Output({"versions": versions}, show_listings(golden_listing(versions)))
