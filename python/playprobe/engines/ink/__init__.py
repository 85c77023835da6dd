"""Stories written in ink: choices are actions, variables are facts, and knots are functions."""
