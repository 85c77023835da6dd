"""The parts of `train`: each learner's course, its data, and a run's folder."""
