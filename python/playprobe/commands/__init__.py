"""A folder for each command. Its `job` module has the function of the Python interface."""
