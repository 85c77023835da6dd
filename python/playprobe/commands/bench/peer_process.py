"""Plays one peer at random, in a process of its own: `python peer_process.py NAME SIZE`.

For each line of standard input, a number of seconds, it plays about that long and answers with
the steps and the seconds that it took. No peer is charged for resets.
"""

import copy
import os
import random
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

# Plays a little, and returns its steps and seconds.
Burst = Callable[[], tuple[int, float]]


def _timed(steps: int, work: Callable[[], object]) -> tuple[int, float]:
    start = time.perf_counter()
    work()
    return steps, time.perf_counter() - start


def crafter(size: int) -> Burst:
    start = import_module("crafter").Env(seed=0, length=None)
    start._obs = lambda: None  # Draws nothing.
    start.reset()

    def episode() -> tuple[int, float]:
        env = copy.deepcopy(start)  # A new world would take seconds to make.
        began, steps = time.perf_counter(), 1
        while not env.step(random.randrange(env.action_space.n))[2]:
            steps += 1
        return steps, time.perf_counter() - began

    return episode


def overcooked_ai(size: int) -> Burst:
    vars(import_module("numpy")).setdefault("Inf", float("inf"))  # It was written for NumPy 1.
    mdp = import_module("overcooked_ai_py.mdp.overcooked_mdp")
    world = mdp.OvercookedGridworld.from_layout_name("cramped_room")

    def play(state: Any, moves: list[Any]) -> None:
        for move in moves:
            state, _ = world.get_state_transition(state, move)

    def burst() -> tuple[int, float]:
        moves = [tuple(random.choices(mdp.Action.ALL_ACTIONS, k=2)) for _ in range(400)]
        return _timed(len(moves), lambda: play(world.get_standard_start_state(), moves))

    return burst


def _jax_burst(size: int, reset: Any, step: Any) -> Burst:
    """One compiled loop plays a whole batch. Observations are carried, so that they are made."""
    jax, length = import_module("jax"), 16

    def advance(carried: Any, key: Any) -> tuple[Any, None]:
        return jax.vmap(step)(jax.random.split(key, size), carried[1])[:2], None

    def keys(seed: int, count: int) -> Any:
        return jax.random.split(jax.random.PRNGKey(seed), count)

    loop = jax.jit(lambda now, seed: jax.lax.scan(advance, now, keys(seed, length))[0])
    start = jax.jit(jax.vmap(reset))(keys(0, size))
    jax.block_until_ready(loop(start, 0))
    return lambda: _timed(
        size * length, lambda: jax.block_until_ready(loop(start, random.randrange(2**31)))
    )


def craftax(size: int) -> Burst:
    randint = import_module("jax").random.randint
    make = import_module("craftax.craftax_env").make_craftax_env_from_name
    env = make("Craftax-Classic-Symbolic-v1", auto_reset=False)
    rules = env.default_params

    def step(key: Any, state: Any) -> Any:
        return env.step(key, state, randint(key, (), 0, env.num_actions), rules)

    return _jax_burst(size, lambda key: env.reset(key, rules), step)


def jaxmarl(size: int) -> Burst:
    randint = import_module("jax").random.randint
    env = import_module("jaxmarl").make("overcooked")

    def step(key: Any, state: Any) -> Any:
        actions = randint(key, (len(env.agents),), 0, env.num_actions)
        return env.step_env(key, state, dict(zip(env.agents, actions, strict=True)))

    return _jax_burst(size, env.reset, step)


def main() -> None:
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Peers print.
    peers = {peer.__name__: peer for peer in (crafter, overcooked_ai, craftax, jaxmarl)}
    burst = peers[sys.argv[1]](int(sys.argv[2]))
    for line in sys.stdin:
        steps, seconds = 0, 0.0
        while seconds <= float(line):
            more, taken = burst()
            steps, seconds = steps + more, seconds + taken
        print(steps, seconds, file=answers, flush=True)


if __name__ == "__main__":
    main()
