"""An optional language model, whose every proposal is checked before use. See docs/how-to/llm.md."""
