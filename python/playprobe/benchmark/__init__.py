"""The parts of `bench`: other simulators, and the protocol's referee."""
