import gymnasium
import numpy as np
import pytest

from playprobe import PlayprobeError, _core

if reason := _core.why_no_cuda():
    pytest.skip(reason, allow_module_level=True)
torch = pytest.importorskip("torch")

BLOCKWORLD = "playprobe:playprobe/Blockworld-v0"


def on_gpu(size, **options):
    return gymnasium.make_vec(BLOCKWORLD, size, device="cuda", **options)


@pytest.mark.parametrize("observation", ["state", "frames"])
@pytest.mark.parametrize("dtype", [torch.int32, torch.int64])
def test_torch_plays_on_the_gpu_what_numpy_plays_on_the_cpu(observation, dtype):
    cpu = gymnasium.make_vec(BLOCKWORLD, 100, observation=observation)
    gpu = on_gpu(100, observation=observation, arrays=torch.from_dlpack)
    cpu.reset(seed=1)
    address = gpu.reset(seed=1)[0].data_ptr()
    torch.manual_seed(0)
    for _ in range(200):
        actions = torch.randint(10, (100,), dtype=dtype, device="cuda")
        *got, info = gpu.step(actions)
        *expected, cpu_info = cpu.step(actions.cpu())
        for tensor, array in zip(
            [*got, info["calls"]], [*expected, cpu_info["calls"]], strict=True
        ):
            assert tensor.is_cuda
            np.testing.assert_array_equal(tensor.cpu().numpy(), array)
    assert got[0].data_ptr() == address


def test_actions_may_come_from_the_host_and_buffers_copy_to_it():
    cpu, gpu = gymnasium.make_vec(BLOCKWORLD, 3), on_gpu(3)
    for envs in (cpu, gpu):
        envs.reset(seed=1)
    np.testing.assert_array_equal(gpu.step([0, 2, 8])[0].numpy(), cpu.step([0, 2, 8])[0])


def test_a_bad_action_is_reported_by_a_later_call():
    envs = on_gpu(3)
    envs.reset(seed=1)
    envs.step(torch.tensor([0, 10, 0], device="cuda"))
    with pytest.raises(PlayprobeError, match="instance 1 was given an action outside 0 to 9"):
        envs.finish()


def test_actions_on_the_gpu_are_refused_by_a_batch_on_the_cpu():
    envs = gymnasium.make_vec(BLOCKWORLD, 3)
    envs.reset(seed=1)
    with pytest.raises(PlayprobeError, match="copy them over"):
        envs.step(torch.zeros(3, dtype=torch.int64, device="cuda"))


def test_auto_takes_the_gpu():
    assert gymnasium.make_vec(BLOCKWORLD, 3, device="auto").device == "cuda"


def test_a_step_captured_in_a_graph_plays_as_the_cpu_does_after_any_reset():
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    cpu = gymnasium.make_vec(BLOCKWORLD, 100, max_episode_steps=7)
    gpu = on_gpu(100, max_episode_steps=7, arrays=torch.from_dlpack, stream=stream)
    with torch.cuda.stream(stream):
        observations, _ = gpu.reset(seed=0)
        gpu.step(observations.sum(1) % 10)
        with torch.cuda.graph(graph, stream=stream):
            gpu.step(observations.sum(1) % 10)
        for seed in (1, 2):
            expected, _ = cpu.reset(seed=seed)
            gpu.reset(seed=seed)
            for _ in range(30):
                graph.replay()
                expected = cpu.step(expected.sum(1) % 10)[0]
            np.testing.assert_array_equal(observations.cpu().numpy(), expected)


def test_a_stream_is_no_number():
    with pytest.raises(PlayprobeError, match=r"torch.cuda.Stream\(\), not 7"):
        on_gpu(3, stream=7)
