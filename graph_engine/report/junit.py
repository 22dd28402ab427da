"""A diff's gates as JUnit XML, which CI systems show as tests."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from graph_engine.diffing.broken import BrokenGate
from graph_engine.diffing.diff import Diff
from graph_engine.diffing.drop_gate import DropGate
from graph_engine.report.diff_notes import spell_slice
from graph_engine.report.gate_notes import case_lines, gate_note
from graph_engine.report.text import printable

_NOT_XML = dict.fromkeys((0xFFFE, 0xFFFF))


def diff_junit(diff: Diff) -> str:
    """It has a failure or an error exactly when the command's exit status is not 0."""
    root, name = Element("testsuites"), _safe(diff.new_graph.name)
    suite = SubElement(root, "testsuite", name=name)
    for gate in diff.gates:
        test = SubElement(suite, "testcase", classname=name, name=_safe(_name(gate)))
        note = _safe(f"{gate.status}: {gate_note(gate)}")
        body = SubElement(test, "system-out") if gate.passed else SubElement(test, "failure", message=note)
        body.text = "\n".join([note, *map(_safe, case_lines(diff, gate))])
    calls = SubElement(suite, "testcase", classname=name, name="judge calls")
    if diff.failed_calls:
        SubElement(calls, "error", message=f"failed calls in the two runs: {diff.failed_calls:,}")
    for total, path in {"tests": "testcase", "failures": "*/failure", "errors": "*/error"}.items():
        suite.set(total, str(len(suite.findall(path))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _name(gate: DropGate | BrokenGate) -> str:
    kind = "max-broken" if isinstance(gate, BrokenGate) else "max-drop"
    where = f" in {spell_slice(gate.slice)}" if gate.slice else ""
    return f"{kind} {gate.rate}{where}" + gate.whole * " (whole runs)"


def _safe(text: str) -> str:
    return printable(text).translate(_NOT_XML)
