import json
import os
import pty
import select
import signal
import termios
from pathlib import Path

import pytest
from PIL import Image

import playprobe
from playprobe import PlayprobeError
from playprobe.formats.scenario import load_scenario

SOUP = ["take tomato", "chop tomato", "cook tomato", "take plate", "serve tomato soup"]
SCENARIOS = Path(__file__).parents[3] / "examples" / "scenarios"


def inputs(path):
    return [turn.input for turn in load_scenario(path).turns]


class Terminal:
    """`playprobe play` on a terminal of its own."""

    def __init__(self, project, *arguments, size=(50, 120)):
        self.fd, child = pty.openpty()
        termios.tcsetwinsize(child, size)
        env = {k: v for k, v in os.environ.items() if k not in ("LINES", "COLUMNS")}
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), child)
        self.process = project.start("play", *arguments, env=env | {"TERM": "xterm"}, **ends)
        os.close(child)

    def expect(self, text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.fd], [], [], 60)[0], seen[-500:]
            seen += (more := os.read(self.fd, 1 << 16))
            self.type("\x1b[1;1R" * more.count(b"\x1b[6n"))  # It asks where the cursor is.
        return self

    def type(self, keys):
        os.write(self.fd, keys.encode())
        return self


def test_keys_pressed_at_a_terminal_are_recorded(project):
    terminal = Terminal(project, "blockworld:keys", "--record", "mine.yaml")
    terminal.expect("Esc: quit").type("\x1b[Dw c").expect("Opened crafting screen")
    terminal.type("\x1b").expect("Wrote mine.yaml")
    assert terminal.process.wait() == 0
    assert inputs("mine.yaml") == ["left", "up", "hit", "craft"]


def test_closing_the_terminal_keeps_the_recording(project):
    terminal = Terminal(project, "blockworld:keys", "--record", "mine.yaml")
    terminal.expect("Esc: quit").type("c").expect("Opened crafting screen")
    os.close(terminal.fd)
    terminal.process.send_signal(signal.SIGHUP)
    terminal.process.wait()
    assert inputs("mine.yaml") == ["craft"]


def test_a_command_is_chosen_by_parts_of_its_words_on_a_small_terminal(project):
    terminal = Terminal(project, "kitchen", "--record", "mine.yaml", size=(24, 80))
    terminal.expect("Enter plays").type("ta tomx\x7f\r").expect("Took raw tomato")
    terminal.expect("Enter plays").type("\x1b").expect("Wrote mine.yaml")
    assert terminal.process.wait() == 0
    assert inputs("mine.yaml") == ["take tomato"]


def test_a_scenario_is_watched_to_its_end(project):
    playprobe.play("kitchen", actions=SOUP[:1], record="short.yaml")
    terminal = Terminal(project, "short.yaml").expect("That was the last turn")
    terminal.type("x").expect("1 step of kitchen")
    assert terminal.process.wait() == 0


def test_a_recording_replays_and_fails_on_a_version_that_plays_otherwise(project):
    playprobe.play("blockworld", 2, actions=["mine tree", "craft planks"], record="planks.yaml")
    assert playprobe.replay("planks.yaml", 2).status == 0
    [failure] = playprobe.replay("planks.yaml", 3).results[0].failures
    assert "inventory.planks is 4, expected 3" in failure


def test_play_that_crashes_is_recorded_as_a_scenario_that_fails(project):
    played = playprobe.play("kitchen", 3, actions=["take fish", "use bin"], record="fish.yaml")
    assert played.session.ending == "The game crashed."
    assert [playprobe.replay("fish.yaml", at).status for at in ("3-clean", "3")] == [0, 1]


def test_an_episode_is_recorded_with_its_traces(project):
    playprobe.play("kitchen", actions=SOUP, seed=3, record="soup.episodes")
    [episode] = playprobe.load_episodes("soup.episodes").episodes
    assert (episode.seed, episode.length) == (3, 5)
    assert "accept_dish" in {stack[-1].name for stack in episode.calls(5)}


def test_a_gif_shows_the_key_presses(project):
    session = playprobe.play("kitchen", actions=SOUP, gif="new/soup.gif").session
    with Image.open("new/soup.gif") as gif:
        assert gif.size == (256, 256)
        assert len(SOUP) < gif.n_frames <= len(session.frames)


def test_off_a_terminal_actions_are_lines_of_input_however_they_were_saved(project):
    process = project.start("play", "kitchen", stdin=-1, text=False)
    out, _ = process.communicate(b"\xef\xbb\xbftake  tomato \r\n\r\nchop tomatoe\r\n")
    assert b"Took raw tomato" in out and b"nearest: chop tomato" in out
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("game.py", {}, "draws the built-in games"),
        ("kept.episodes", {}, "load_episodes"),
        ("missing.yaml", {}, "own seed and actions"),
        ("kitchen", {"at": 9}, "no version '9'"),
        ("kitchen", {"record": "play.txt"}, "must end in .yaml"),
        ("kitchen", {"record": "kept.yaml"}, "already exists"),
        ("kitchen", {"gif": "kept.yaml/a.gif"}, "cannot write"),
    ],
)
def test_bad_input_is_refused_before_any_play(project, game, options, message):
    Path("kept.yaml").touch()
    with pytest.raises(PlayprobeError, match=message):
        playprobe.play(game, actions=(pytest.fail("played") for _ in "x"), **options)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
@pytest.mark.parametrize("game", ["kitchen", "blockworld"])
def test_a_stored_scenario_completes_every_task(project, game, version):
    file = SCENARIOS / f"{game}-{version}.yaml"
    assert playprobe.replay(file, f"{version}-clean").status == 0
    report = playprobe.explore(game, f"{version}-clean", steps=1, jobs=1)
    assert load_scenario(file).turns[-1].expect.facts == dict.fromkeys(report.coverage["tasks"], 1)


def test_bench_measures_every_setup_and_writes_the_figures(project):
    result = project.run("bench", "kitchen", "--peers", "none", "--budget", 0.1, "--device", "cpu")
    figures = json.loads(Path("playprobe-out/bench.json").read_text())
    assert {"1 core", "1 core, with frames"} <= {speed["setup"] for speed in figures["speeds"]}
    assert "1 core, no tracing / 1 core" in result.stdout
    assert "not 'crafty'" in project.run("bench", "--peers", "crafty").stderr


def test_check_finds_what_blockworld_s_first_update_changed(project):
    report = playprobe.check("blockworld", 1, 2, steps=10_000, jobs=2)
    summaries = "\n".join(finding.summary for finding in report.findings)
    assert "`mine iron_ore`" in summaries and "wound_mob" in summaries
