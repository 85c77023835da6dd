"""An optional language model, whose proposals are checked before use. See docs/how-to/llm.md."""
