from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError, _core

NO_GPU = _core.why_no_cuda()
needs_gpu = pytest.mark.skipif(bool(NO_GPU), reason=str(NO_GPU))
QUICK = {"episodes": 2, "evaluations": 1}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(agent="ppo", **options):
    return playprobe.train(agent, "kitchen:keys", max_episode_steps=100, jobs=2, **options)


@needs_gpu
def test_a_few_steps_on_a_gpu_are_learned_from_and_repeat_and_resume_on_the_cpu():
    first, second = (train(steps=50_000, device="cuda", agent_options=QUICK) for _ in range(2))
    assert not any("Nothing was learned" in notice for notice in first.notices)
    assert (first.folder / "model.ppo").read_bytes() == (second.folder / "model.ppo").read_bytes()
    resumed = train(steps=10_000, device="cpu", resume=first.folder)
    assert resumed.metrics["model_steps"] >= first.metrics["model_steps"] + 10_000


@needs_gpu
def test_ca2_learns_on_a_gpu_by_default(caplog):
    trained = train("ca2", steps=300_000, agent_options={"episodes": 4, "batch": 512})
    assert "Running on the CPU" not in caplog.text
    assert trained.evaluation["success_rate"] > trained.evaluation["random_rate"]


@pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="torch may well have a GPU here")
def test_a_gpu_that_torch_cannot_use_is_passed_over_unless_it_is_asked_for(monkeypatch, caplog):
    monkeypatch.setattr(_core, "why_no_cuda", lambda: None)
    trained = train(steps=5_000, observe="frames", agent_options=QUICK)
    assert "Running on the CPU, because this torch cannot use the GPU" in caplog.text
    assert trained.metrics["steps"] >= 5_000
    with pytest.raises(PlayprobeError, match="this torch cannot use the GPU"):
        train("ca2", steps=5_000, device="cuda")
