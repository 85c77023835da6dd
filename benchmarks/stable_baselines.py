"""Trains Stable-Baselines3's PPO, with its defaults, on kitchen as Gymnasium gives it.

./run python benchmarks/stable_baselines.py [--steps N]
"""

import argparse
import sys
from importlib import import_module
from importlib.util import find_spec

from playprobe.subjects.pip import install

KITCHEN = "playprobe:playprobe/Kitchen-v0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=200_000)
    steps = parser.parse_args().steps
    if not find_spec("stable_baselines3"):
        sys.path += map(str, install("stable-baselines3==2.9.2", print))
    sb3 = import_module("stable_baselines3")
    import_module("torch").set_num_threads(1)
    make_vec_env = import_module("stable_baselines3.common.env_util").make_vec_env
    evaluate = import_module("stable_baselines3.common.evaluation").evaluate_policy
    import_module("stable_baselines3.common.env_checker").check_env(
        import_module("gymnasium").make(KITCHEN)
    )

    model = sb3.PPO("MlpPolicy", make_vec_env(KITCHEN, n_envs=8, seed=0), seed=0, device="cpu")
    for trained in (0, steps):
        if trained:
            model.learn(trained)
        unseen = make_vec_env(KITCHEN, n_envs=25, seed=1000)
        mean, deviation = evaluate(model, unseen, n_eval_episodes=100, deterministic=False)
        print(f"After {trained:,} steps: return {mean:.1f} ± {deviation / 10:.1f}", flush=True)


if __name__ == "__main__":
    main()
