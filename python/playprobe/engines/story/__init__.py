"""Stories that a language model tells."""
