"""The sentences that open the page for one business, whose reader has not read the manual."""

from graph_engine.insights.report_data import BusinessReportData
from graph_engine.report.text import counted, listed
from graph_engine.text.english import quote

BY_WORDS_ONLY = "Questions were grouped by their words alone, so one question may be listed more than once."


def sentences(report_data: BusinessReportData) -> list[str]:
    """How often the business's information fell short, and what to fix first."""
    gaps, read = report_data.gaps, counted(report_data.result.summary.complete, "conversation")
    if gaps is None:
        return ["Your information was not checked this time."]
    if not gaps and (report_data.unjudged or not report_data.result.summary.complete):
        return ["Nothing can be listed from the checks that were made."]
    if not gaps:
        return [f"No missing or conflicting facts were found in {read} with your assistant."]
    affected = len({name for gap in gaps for name in gap.conversations})
    kinds = {gap.kind for gap in gaps}
    faults = {"question": "lacked an answer", "conflict": "contradicted itself"}
    fault = listed([words for kind, words in faults.items() if kind in kinds], "or")
    return [
        f"In {affected:,} of the {read} that we checked, your assistant's information {fault}.",
        _first_step(report_data),
    ]


def _first_step(report_data: BusinessReportData) -> str:
    waiting = [gap for gap in report_data.gaps or () if not gap.closed_in]
    if not waiting:
        return "Your changes since then seem to have fixed all of it. The next check will tell."
    first = waiting[0]
    came_up = f"It came up in {counted(len(first.conversations), 'conversation')}."
    there = f"There are {len(waiting):,} things to fix. Start" if waiting[1:] else "You can fix it"
    if first.kind == "question":
        return f"{there} by answering this: {quote(first.wordings[0])} {came_up}"
    where = f" in {listed(first.files)}" if first.files else ""
    return f"{there} by correcting the contradiction{where}, shown below. {came_up}"


def cautions(report_data: BusinessReportData) -> list[str]:
    unjudged = counted(report_data.unjudged, "conversation")
    said = {
        "A computer read the conversations and can be wrong, so check an item before you act on it.": (
            report_data.gaps is not None
        ),
        f"{unjudged} could not be fully checked, so there may be more to fix than is listed.": (
            report_data.unjudged
        ),
        "The conversations are a sample, and the list is ordered by how many each item stands for.": (
            report_data.result.weighted
        ),
        BY_WORDS_ONLY: report_data.by_words_only,
    }
    return [sentence for sentence, applies in said.items() if applies]


def privacy(report_data: BusinessReportData) -> str:
    held = (
        "" if report_data.shown_conversations.conversations else "The conversations themselves are left out. "
    )
    return (
        f"{held}Where we recognised a customer's details, a word such as [email] stands in their place. "
        "Some may remain, so take care who sees this page."
    )
