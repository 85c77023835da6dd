"""The options of the commands, from the command line, playprobe.toml or Python."""
