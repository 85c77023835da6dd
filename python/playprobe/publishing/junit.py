"""JUnit XML, as Jenkins, GitLab and GitHub's actions read it."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playprobe.publishing.rows import Row
from playprobe.writing import printable


def as_junit(title: str, rows: Sequence[Row], status: int, notices: Sequence[str]) -> str:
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
        if row.outcome != "passed":
            tag = "failure" if row.outcome == "failed" else "skipped"
            said = SubElement(case, tag, message=printable(f"{row.label}: {row.text}"))
            said.text = printable("\n".join([row.detail, *row.scenarios]).strip())
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"
