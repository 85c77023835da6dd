"""Three of the jobs that the KLPEG paper gives a language model, each with its prompt."""
