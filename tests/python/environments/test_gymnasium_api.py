import copy
import gc
import itertools
import pickle
import subprocess
import sys
import threading
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import playprobe
from playprobe import PlayprobeError, _core

KITCHEN = "playprobe:playprobe/Kitchen-v0"
BLOCKWORLD = "playprobe:playprobe/Blockworld-v0"
both_games = pytest.mark.parametrize("name", [KITCHEN, BLOCKWORLD])


@both_games
@pytest.mark.parametrize("observation", ["state", "frames"])
def test_gymnasium_s_checker_has_nothing_to_say(name, observation):
    env = gymnasium.make(name, observation=observation, render_mode="rgb_array")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


@pytest.mark.parametrize("imports", ["gymnasium", "playprobe, gymnasium", "gymnasium, playprobe"])
def test_the_games_are_registered_whatever_is_imported_first(imports):
    program = f"import {imports}; print(gymnasium.make({KITCHEN!r}).action_space)"
    result = subprocess.run([sys.executable, "-W", "error", "-c", program], capture_output=True)
    assert result.stdout == b"Discrete(7)\n", result.stderr


def test_importing_playprobe_does_not_import_gymnasium():
    program = "import sys, playprobe; sys.exit('gymnasium' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@both_games
def test_a_vector_environment_plays_as_gymnasium_s_own_vector_of_single_ones(name):
    ours = gymnasium.make_vec(name, 3)
    theirs = gymnasium.make_vec(name, 3, vectorization_mode="sync")
    np.testing.assert_array_equal(ours.reset(seed=5)[0], theirs.reset(seed=5)[0])
    assert ours.observation_space == theirs.observation_space
    theirs.action_space.seed(0)
    ended = False
    while not ended:  # Later episodes get their seeds in different ways.
        actions = theirs.action_space.sample()
        *got, info = ours.step(actions)
        *expected, their_info = theirs.step(actions)
        for one, other in zip(got, expected, strict=True):
            np.testing.assert_allclose(one, other, rtol=1e-6)
        for row, count in enumerate(their_info["call_counts"]):
            np.testing.assert_array_equal(
                info["calls"][row, : info["call_counts"][row]], their_info["calls"][row, :count]
            )
        ended = (got[2] | got[3]).any()


@pytest.mark.parametrize("limit", [None, 5])
def test_time_running_out_truncates_and_the_next_step_resets(limit):
    envs = gymnasium.make_vec(KITCHEN, 2, max_episode_steps=limit)
    first = envs.reset(seed=0)[1]["seed"].copy()
    for _ in range(limit or 1000):
        _, rewards, terminated, truncated, _ = envs.step([6, 6])
    assert truncated.all() and not terminated.any() and rewards == pytest.approx(-0.1)
    _, rewards, _, truncated, info = envs.step([6, 6])
    assert not truncated.any() and not rewards.any() and not info["call_counts"].any()
    assert (info["seed"] != first).all()


def test_death_terminates():
    env = gymnasium.make(BLOCKWORLD)
    env.reset(seed=0)
    terminated = truncated = False
    while not (terminated or truncated):
        *_, terminated, truncated, _ = env.step(env.unwrapped.keys.index("wait"))
    assert (terminated, truncated) == (True, False)


def test_a_seed_gives_the_episode_that_it_gives_in_a_scenario():
    env = gymnasium.make(BLOCKWORLD, observation="frames")
    shown = playprobe.play("blockworld:keys", seed=7, actions=[]).session.frames[0]
    np.testing.assert_array_equal(env.reset(seed=7)[0], shown)


def test_calls_are_named_as_stacks():
    env = gymnasium.make(BLOCKWORLD).unwrapped
    env.reset(seed=0)
    info = env.step(env.keys.index("craft"))[-1]
    assert env.stacks(info["calls"][: info["call_counts"]])[:3] == [
        ("press_key",),
        ("press_key", "open_crafting"),
        ("press_key", "pass_time"),
    ]


def test_results_are_views_that_outlive_the_environment():
    envs = gymnasium.make_vec(BLOCKWORLD, 4, arrays=np.from_dlpack)
    observations, _ = envs.reset(seed=0)
    before = observations.copy()
    stepped, _, terminated, _, _ = envs.step(np.full(4, 2, np.uint8))
    assert stepped is observations and (observations != before).any()
    assert terminated.dtype == bool
    after = observations.copy()
    del envs, stepped
    gc.collect()
    gymnasium.make_vec(BLOCKWORLD, 4).reset(seed=9)
    np.testing.assert_array_equal(observations, after)


@pytest.mark.parametrize("observation", ["state", "frames"])
def test_by_default_no_result_is_touched_by_a_later_step(observation):
    envs = gymnasium.make_vec(BLOCKWORLD, 4, observation=observation, max_episode_steps=3)
    results = [envs.reset(seed=0), *(envs.step([2] * 4) for _ in range(5))]
    arrays = [array for *outputs, info in results for array in (*outputs, *info.values())]
    assert not any(np.shares_memory(*pair) for pair in itertools.combinations(arrays, 2))
    assert [result[3].all() for result in results[1:]] == [False, False, True, False, False]


def test_views_are_given_on_request():
    envs = gymnasium.make_vec(KITCHEN, 4, copy=False)
    assert envs.reset(seed=0)[0] is envs.step([3] * 4)[0]


def test_actions_can_be_written_in_place_and_results_can_be_copies():
    in_place, copying = (gymnasium.make_vec(KITCHEN, 4, copy=copy) for copy in (False, True))
    in_place.reset(seed=0)
    kept = copying.reset(seed=0)[0]
    in_place.actions[:] = 3
    stepped = copying.step([3, 3, 3, 3])[0]
    np.testing.assert_array_equal(in_place.step(None)[0], stepped)
    assert (kept != stepped).any()


def test_gymnasium_s_vector_wrappers_work():
    wrappers = gymnasium.wrappers.vector
    envs = wrappers.DictInfoToList(wrappers.RecordEpisodeStatistics(gymnasium.make_vec(KITCHEN, 2)))
    envs.reset(seed=0)
    for _ in range(1000):
        infos = envs.step(np.array([6, 6]))[-1]
    assert infos[1]["episode"]["r"] == pytest.approx(-100, abs=0.01)


def test_other_threads_run_during_a_step():
    envs = gymnasium.make_vec(BLOCKWORLD, 512, observation="frames", threads=1)
    envs.reset(seed=0)
    go, ran = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: go.wait() and ran.set())
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So it gets a turn only if the GIL is given up.
    try:
        go.set()
        assert any(envs.step(None) and ran.is_set() for _ in range(1000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0, 7], "instance 1 was given a bad action: they go from 0 to 6"),
        ([-1, 0], "instance 0 was given a bad action"),
        ([0, 2**32], "instance 1 was given"),
        ([0], "array of 2 integers"),
        ([[0], [1]], "array of 2 integers"),
        ([0.0, 1.0], "must be integers"),
        (["up", "down"], "must be integers"),
    ],
)
def test_bad_actions_are_refused_and_nothing_moves(actions, message):
    envs = gymnasium.make_vec(KITCHEN, 2, copy=False)
    observations, info = envs.reset(seed=0)
    before = observations.copy()
    with pytest.raises(PlayprobeError, match=message):
        envs.step(actions)
    assert (observations == before).all() and not info["call_counts"].any()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"version": 9}, "has no version '9'"),
        ({"version": 0}, "has no version '0'"),
        ({"observation": "pixels"}, "one of state, frames"),
        ({"device": "gpu"}, "one of auto, cpu, cuda"),
        ({"num_envs": 0}, "num_envs must be"),
        ({"num_envs": 10**7}, "choose a size"),
        ({"num_envs": 4 * 10**6}, "make it smaller"),
        ({"threads": 0}, "threads must be"),
    ],
)
def test_bad_options_are_refused_with_the_choices(options, message):
    with pytest.raises(PlayprobeError, match=message):
        gymnasium.make_vec(BLOCKWORLD, **{"num_envs": 2} | options)


@pytest.mark.skipif(not _core.why_no_cuda(), reason="there is a GPU")
def test_without_a_gpu_cuda_is_refused_and_auto_falls_back_aloud(caplog):
    with pytest.raises(PlayprobeError, match="cannot run on cuda, because"):
        gymnasium.make_vec(KITCHEN, 2, device="cuda")
    assert gymnasium.make_vec(KITCHEN, 2, device="auto").device == "cpu"
    assert "Running on the CPU, because" in caplog.text


@pytest.mark.parametrize("name", [KITCHEN, KITCHEN.replace("Kitchen", "Blockworld")])
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_the_original_does(name, duplicate):
    for env in (gymnasium.make(name), gymnasium.make_vec(name, 3, max_episode_steps=30)):
        with pytest.raises((PlayprobeError, gymnasium.error.ResetNeeded)):
            duplicate(env).step(env.action_space.sample())
        env.reset(seed=5)
        for _ in range(20):
            env.step(env.action_space.sample())
        twin, actions = duplicate(env), [env.action_space.sample() for _ in range(50)]
        first, second = ([*map(each.step, actions), each.reset()] for each in (env, twin))
        np.testing.assert_equal(first, second)


@pytest.mark.parametrize("observation", ["state", "frames"])
def test_a_reset_in_the_same_step_shows_what_the_next_step_would(observation):
    options = {"max_episode_steps": 4, "observation": observation}
    later = gymnasium.make_vec(KITCHEN, 3, **options)
    at_once = gymnasium.make_vec(KITCHEN, 3, autoreset_mode="SameStep", **options)
    assert at_once.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.SAME_STEP
    for envs in (later, at_once):
        envs.reset(seed=1)
    for step in range(1, 13):
        actions = later.action_space.sample()
        (shown, *expected, told), (seen, *results, info) = (
            later.step(actions),
            at_once.step(actions),
        )
        np.testing.assert_equal(results, expected)
        assert ("final_obs" in info) == (step % 4 == 0)
        if step % 4 == 0:
            assert info["_final_obs"].all()
            np.testing.assert_equal(info["final_obs"], shown)
            np.testing.assert_equal(info["final_info"]["seed"], told["seed"])
            shown, *_, told = later.step(actions)
        np.testing.assert_equal((seen, info["seed"]), (shown, told["seed"]))
