"""The worker's half of choosing an agent: registers one that the core does not have."""

import sys
from pathlib import Path

from playprobe import _core
from playprobe.agents.learning import LEARNERS, load_learning


def load_agent(name: str, file: str, *, built_in: bool) -> None:
    if name in LEARNERS:
        return load_learning()
    from playprobe.agents.policy import Chooser, read_policy_file
    from playprobe.engines.python.importing import unpickle

    path = Path(file)
    if path.suffix == ".py":
        policy = read_policy_file(path)
    else:
        sys.path += path.with_suffix(".path").read_text().splitlines()
        policy = unpickle(path, "the policy")
    _core.register_policy(name, Chooser(policy, built_in=built_in))
