"""Jobs on a real Dask scheduler with two workers, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import psutil
import pytest

import playprobe
from playprobe import PlayprobeError
from playprobe.cluster import connection, parcel
from playprobe.jobs.preparing.opening import open_versions
from playprobe.jobs.searching import cluster_search as scouting
from playprobe.options.groups import RunOptions

QUIET = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
PRICE = {"SWORD_PRICE = 20": "SWORD_PRICE = 25"}


class Dask:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file)
        while not file.exists() or not file.read_text().endswith("}"):
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        alone = ("--no-nanny", "--nthreads", "1", "--local-directory", folder)
        self.workers = [self.start("worker", self.address, *alone) for _ in range(2)]
        with connection.connect(self.address) as cluster:
            cluster.client.wait_for_workers(2, timeout=60)

    def start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *QUIET]
        variables = os.environ | {"TMPDIR": str(self.folder)}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=variables))
        return self.processes[-1]

    def kill_a_busy_worker(self, job):
        """Returns what that one had started. Dask may give either of them all the work."""
        for victim in cycle(psutil.Process(worker.pid) for worker in self.workers):
            if started := victim.children(recursive=True):
                victim.kill()
                return started
            assert not job.done(), job.result()
            time.sleep(0.005)


@pytest.fixture
def dask(tmp_path_factory):
    cluster = Dask(tmp_path_factory.mktemp("dask"))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_check_outlives_a_worker_and_judges_what_the_other_found(project, dask):
    project.write(new=PRICE)
    with ThreadPoolExecutor() as pool:
        job = pool.submit(playprobe.check, "game.py", "old", "new", budget=6, cluster=dask.address)
        started = dask.kill_a_busy_worker(job)
    report = job.result()
    [finding] = report.findings
    assert project.statuses(report, finding) == (0, 1)
    assert any("2 workers. 1 of its searches were lost" in notice for notice in report.notices)
    assert all(p.status() == psutil.STATUS_ZOMBIE for p in psutil.wait_procs(started, 5)[1])


def test_a_cluster_that_fails_after_a_leg_costs_only_the_rest(project, dask, monkeypatch):
    def first_only(*arguments):
        if arguments[-1]:
            raise PlayprobeError("the scheduler is gone")
        return run_leg(*arguments)

    run_leg = scouting._run_leg
    monkeypatch.setattr(scouting, "_run_leg", first_only)
    project.write(new=PRICE)
    report = playprobe.check("game.py", "old", "new", steps=20_000, jobs=1, cluster=dask.address)
    assert (report.status, report.metrics["steps"] >= 20_000) == (1, True)
    assert any(notice.endswith("here: the scheduler is gone") for notice in report.notices)


def test_counted_steps_give_the_same_whoever_dies(project, dask):
    def explore(state):
        options = {"steps": 30_000, "jobs": 1, "state": state, "html": False}
        report = playprobe.explore("kitchen", 4, cluster=dask.address, **options)
        assert report.metrics["steps"] == 30_000 and report.findings
        return report.findings, report.coverage

    whole = explore("first")
    with ThreadPoolExecutor() as pool:
        dask.kill_a_busy_worker(job := pool.submit(explore, "second"))
    assert job.result() == whole


def test_bench_gives_the_runs_that_one_machine_gives(project, dask):
    project.write()
    options = {"agents": "random,ga", "games": "new/game.py", "steps": 2000, "seeds": 2}
    with ThreadPoolExecutor() as pool:
        job = pool.submit(playprobe.compare_agents, cluster=dask.address, **options)
        dask.kill_a_busy_worker(job)
    there, here = job.result().runs, playprobe.compare_agents(**options).runs
    assert [vars(run) | {"seconds": 0} for run in there] == [
        vars(run) | {"seconds": 0} for run in here
    ]
    Path("new/game.py").write_text("import no_such_module")
    with pytest.raises(PlayprobeError, match=r"(?s)on the cluster.*no_such_module"):
        playprobe.compare_agents(cluster=dask.address, **options)


def test_a_parcel_needs_none_of_the_senders_files(project):
    project.write()
    Path("adapter").mkdir()
    Path("adapter/extra.py").write_text("GOLD = 3")
    Path("adapter/outer.py").write_text("from extra import GOLD\nfrom game import Game")
    with open_versions("adapter/outer.py", ["new"], RunOptions()) as subjects:
        content = parcel.pack(subjects)
    subprocess.run(["rm", "-r", "adapter", "new"], check=True)
    with parcel.unpacked(content) as sent:
        core = playprobe._core
        script = core.Script(0, ["chop"])
        episode, _ = core.play_fresh(sent.subjects[0], script, core.JobOptions(), core.Control())
    assert episode.facts(1)["wood"] == 1


def test_no_scheduler_is_a_clear_error(project, monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(PlayprobeError, match="no Dask scheduler answers"):
            playprobe.explore("kitchen", cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_balance_counts_the_matches_of_every_worker(project, dask):
    duel = Path(__file__).with_name("updates") / "win-rate"
    options = {"steps": 200_000, "jobs": 1, "cluster": dask.address, "html": False}
    report = playprobe.balance("game.py", duel / "old", duel / "new", **options)
    assert "The cluster played matches on 2 workers." in report.notices
    assert 190_000 < report.metrics["steps"] < 250_000
    [finding] = report.findings
    scenario = report.path.parent / finding.scenario
    assert [playprobe.replay(scenario, duel / at).status for at in ("old", "new")] == [0, 1]
