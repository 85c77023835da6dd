"""What story playtests reach and flag, and what each role of an LLM adds to `check`."""
