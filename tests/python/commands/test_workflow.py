"""The starter workflow: what `init` writes, and its shell steps run as a runner would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import playprobe
from playprobe.installation.source import InstallOrigin

FOLDER = "games/the mine"
FILE = Path(".github/workflows/playprobe-games-the mine.yml")


def git(*arguments):
    author = ["-c", "user.name=A", "-c", "user.email=a@localhost"]
    return subprocess.check_output(["git", *author, *arguments], text=True).strip()


def commit(message):
    git("add", ".")
    git("commit", "-qm", message)
    return git("rev-parse", "HEAD")


def edit(file, before, after):
    assert before in file.read_text()
    file.write_text(file.read_text().replace(before, after))


def install_from(monkeypatch, source):
    monkeypatch.setattr("playprobe.commands.init.workflow.installed_from", lambda: source)


def run_job(event, scratch, variable=""):
    """Gives the steps that failed, and what the others asked of pip and apt."""
    workflow = YAML().load(FILE)
    programs = scratch / "bin"
    programs.mkdir(exist_ok=True)
    for name in ("pip", "sudo"):
        (programs / name).write_text(f'#!/bin/sh\necho "$@" >>"{scratch}/asked"\n')
        (programs / name).chmod(0o755)
    (scratch / "asked").write_text("")
    variables = dict(workflow["env"])
    default = variables["PLAYPROBE_PACKAGE"].split("'")[1]
    variables |= {
        "PLAYPROBE_PACKAGE": variable or default,
        "PATH": f"{programs}:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": str(scratch / "summary"),
    }
    failed = {}
    for step in workflow["jobs"]["check"]["steps"]:
        conditions = ["always()"] + [None, f"github.event_name == '{event}'"] * (not failed)
        if "run" in step and step.get("if") in conditions:
            folder = step.get("working-directory", ".")
            result = subprocess.run(
                ["bash", "-e", "-c", step["run"]],
                cwd=folder.replace("${{ env.GAME_FOLDER }}", variables["GAME_FOLDER"]),
                env=os.environ | variables,
                capture_output=True,
                text=True,
            )
            if result.returncode:
                failed[step["name"]] = (result.returncode, result.stderr)
    return failed, (scratch / "asked").read_text()


def kept_files(action):
    [step] = [s for s in YAML().load(FILE)["jobs"]["check"]["steps"] if action in s.get("uses", "")]
    return list(Path().glob(step["with"]["path"].replace("${{ env.GAME_FOLDER }}", FOLDER)))


@pytest.fixture
def repository(project, monkeypatch):
    install_from(monkeypatch, InstallOrigin("https://example.com/playprobe.git", "c0ffee"))
    git("init", "-qb", "trunk")
    Path(".gitignore").write_text(".playprobe/\nplayprobe-out/\n")


@pytest.fixture
def game(repository, project):
    project.write()
    Path(FOLDER).parent.mkdir()
    Path("old").rename(FOLDER)
    shutil.rmtree("new")
    Path(FOLDER, "playprobe.toml").write_text('game = "game.py"\nsteps = 1500\njobs = 1\n')
    playprobe.init(folder=FOLDER, workflow=True)
    commit("Start")
    return Path(FOLDER, "game.py")


def test_a_pull_request_answers_for_its_own_edit_alone(game, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("runner")
    git("checkout", "-qb", "proposal")
    edit(game, "PICK_WOOD = 2", "PICK_WOOD = 3")
    commit("Tidy up")
    git("checkout", "-q", "trunk")
    edit(game, "START_GOLD = 0", "START_GOLD = 5")
    commit("Work on")
    git("checkout", "-q", "--detach")
    git("merge", "-q", "--no-ff", "-m", "Merge proposal into trunk", "proposal")

    failed, asked = run_job("pull_request", scratch)
    assert {name: status for name, (status, _) in failed.items()} == {"Check the pull request": 1}
    assert "install git+https://example.com/playprobe.git@c0ffee\n" in asked
    summary = (scratch / "summary").read_text()
    assert "PICK_WOOD" in summary.replace("\\", "") and "START" not in summary
    assert (kept_files("upload-artifact")[0] / "report.html").is_file()
    assert kept_files("cache/save")


def test_a_push_to_the_target_branch_makes_the_graph_that_pull_requests_share(
    game, tmp_path_factory
):
    edit(game, "pass  # step", "assert self.wood < 2")  # A fault that it has must not stop that.
    Path(FOLDER, "requirements.txt").write_text("")
    assert "trunk" in YAML().load(FILE)["on"]["push"]["branches"]
    failed, asked = run_job("push", tmp_path_factory.mktemp("runner"))
    assert not failed and "install -r requirements.txt" in asked
    assert kept_files("cache/save") == kept_files("cache/restore") != []


def test_an_unknown_source_is_asked_for_by_init_and_by_the_job(
    repository, monkeypatch, tmp_path_factory
):
    install_from(monkeypatch, None)
    Path(FOLDER).mkdir(parents=True)
    Path(FOLDER, "project.godot").write_text("config_version=4\n")
    assert "PLAYPROBE_PACKAGE" in playprobe.init("godot", FOLDER, workflow=True).messages[-1]
    failed, asked = run_job("never", scratch := tmp_path_factory.mktemp("runner"))
    assert "PLAYPROBE_PACKAGE: set this" in failed["Install playprobe"][1] and not asked
    failed, asked = run_job("never", scratch, "tools/playprobe.tar.gz")
    assert not failed and "godot3-server\ninstall tools/playprobe.tar.gz\n" in asked


@pytest.mark.parametrize(
    "origin",
    [
        "https://someone:secret@example.com/tools/playprobe.git",
        "git@example.com:tools/playprobe.git",
        "ssh://git@example.com:22/tools/playprobe.git",
    ],
)
def test_a_clone_is_installed_from_its_origin_if_that_has_the_commit(
    repository, monkeypatch, origin
):
    install_from(monkeypatch, InstallOrigin(Path.cwd().as_uri()))
    pushed = commit("One")
    git("remote", "add", "origin", origin)
    git("update-ref", "refs/remotes/origin/trunk", pushed)
    text = playprobe.init("pygame", "a", workflow=True).files[-1].read_text()
    assert f"'git+https://example.com/tools/playprobe.git@{pushed}'" in text
    assert '"$PLAYPROBE_PACKAGE" pygame' in text
    commit("Not pushed")
    assert "example.com" not in playprobe.init("c", "b", workflow=True).files[-1].read_text()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize(("kind", "folder"), [("python", "."), ("godot", "it's: a/game")])
def test_actionlint_passes_the_workflow(repository, kind, folder):
    file = playprobe.init(kind, folder, workflow=True).files[-1]
    assert file.parent.samefile(".github/workflows")
    result = subprocess.run(["actionlint", file], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
