"""The four jobs that the KLPEG paper gives a language model, each with its prompt."""
