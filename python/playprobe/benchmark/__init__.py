"""`bench`: the speed of the built-in games beside that of other simulators."""
