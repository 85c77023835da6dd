"""JUnit XML, as Jenkins, GitLab and GitHub's actions read it."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playprobe.files.writing import printable
from playprobe.reports.ledger import EditEntry, tally
from playprobe.reports.rows import Row


def as_junit(
    title: str,
    rows: Sequence[Row],
    status: int,
    notices: Sequence[str],
    edits: Sequence[EditEntry] = (),
) -> str:
    """The run is a case too, so that the file is never empty, nor green when the run was not."""
    failures = sum(row.outcome == "failed" for row in rows)
    unexplained = status == 1 and not failures
    counts = {
        "tests": len(rows) + 1,
        "failures": failures + unexplained,
        "errors": int(status == 2),
        "skipped": sum(row.outcome == "skipped" for row in rows),
    }
    totals = {name: str(count) for name, count in counts.items()}
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name=printable(f"playprobe {title}"))
    run = SubElement(suite, "testcase", classname="playprobe.run", name="The job was done")
    if status == 2 or unexplained:
        message = printable(" ".join(notices) or "It was stopped early")
        SubElement(run, "error" if status == 2 else "failure", message=message)
    for row in rows:
        name = printable(f"{row.id} {row.text}".strip())
        case = SubElement(suite, "testcase", classname=f"playprobe.{row.group}", name=name)
        if row.file:
            case.set("file", printable(row.file))
            case.set("line", str(row.line))
        if row.outcome != "passed":
            tag = "failure" if row.outcome == "failed" else "skipped"
            what = f"{row.location} {row.text}".strip()
            said = SubElement(case, tag, message=printable(f"{row.label}: {what}"))
            lines = [*map(str, row.remarks), row.detail, *row.scenarios]
            said.text = printable("\n".join(filter(None, lines)))
    if edits:
        SubElement(suite, "system-out").text = printable("\n".join(_ledger(rows, edits)))
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def _ledger(rows: Sequence[Row], edits: Sequence[EditEntry]) -> Iterator[str]:
    """A case that passed has no message, so the note that excused a change is told here."""
    yield tally(edits)
    for row in rows:
        if row.label == "declared":
            yield " ".join(filter(None, ["declared", row.id, row.location, row.text]))
            yield from (f"  {remark}" for remark in row.remarks)
