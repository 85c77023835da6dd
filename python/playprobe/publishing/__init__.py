"""A report for people and for CI: one HTML page, JUnit XML, and a Markdown summary."""

PAGE_FILE = "report.html"
JUNIT_FILE = "junit.xml"
SUMMARY_FILE = "summary.md"
