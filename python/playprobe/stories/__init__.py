"""A small engine for stories that a language model tells. See docs/stories.md."""
