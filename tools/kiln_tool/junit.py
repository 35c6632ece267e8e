"""Test results as JUnit XML."""

from __future__ import annotations

from kiln_tool.results import Case, Suite

ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "\n", "\t": "\t"}


def escaped(text: str) -> str:
    """XML cannot hold most control characters at all, so they are spelt as Python spells them."""
    return "".join(ENTITIES.get(c) or (c if c.isprintable() else ascii(c)[1:-1]) for c in text)


def counts(suites: list[Suite]) -> str:
    cases = [case for suite in suites for case in suite.cases]
    verdicts = [case.verdict for case in cases]
    return (f'tests="{len(cases)}" failures="{verdicts.count("failure")}" '
            f'errors="{verdicts.count("error")}" skipped="{verdicts.count("skipped")}" '
            f'time="{sum(case.seconds for case in cases):.3f}"')


def element(suite: Suite, case: Case) -> str:
    owner, _, name = f"{suite.name}.{case.name}".rpartition(".")
    output = escaped("\n".join(case.output()))
    if case.verdict != "passed":
        inside = f'<{case.verdict} message="{escaped(case.message)}">{output}</{case.verdict}>'
    else:
        inside = f"<system-out>{output}</system-out>" if output else ""
    return (f'    <testcase classname="{escaped(owner)}" name="{escaped(name)}" '
            f'time="{case.seconds:.3f}">{inside}</testcase>')


def document(suites: list[Suite]) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<testsuites {counts(suites)}>"]
    for suite in suites:
        lines.append(f'  <testsuite name="{escaped(suite.name)}" {counts([suite])}>')
        lines += [element(suite, case) for case in suite.cases] + ["  </testsuite>"]
    return "\n".join(lines + ["</testsuites>", ""])
