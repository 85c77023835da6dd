"""A small engine for stories that a language model tells. See docs/how-to/stories.md."""
