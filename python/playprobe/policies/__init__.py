"""Trained policies as torch modules, outside playprobe's workers. See docs/how-to/policies.md."""
