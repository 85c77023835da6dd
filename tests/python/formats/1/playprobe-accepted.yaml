# Findings that do not fail a run: id, then why.
format: 1
accepted:
  "2de431": "Meant (`sell`: gold 6, was 5)"
