"""A report for people and for CI: one HTML page, JUnit XML, and a Markdown summary."""
