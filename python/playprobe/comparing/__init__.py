"""The parts of `compare_agents`: what is measured of a run, and how runs are shown."""
