"""After play: findings, scenarios and the files of the report."""
