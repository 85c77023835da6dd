"""What is particular to one engine's projects."""

import socket
import subprocess
from pathlib import Path

import pytest

import playprobe

from .stalls import failures, of_engines


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def append(file, text):
    Path(file).write_text(Path(file).read_text() + text)


@of_engines("browser")
def test_a_page_reaches_no_server_and_no_file_outside_its_folder(stall):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        append(
            Path(stall.copy("game"), "index.html"),
            f"""<img src="http://{address}/a.png"><script>
            var got = {{}};
            fetch("http://{address}/", {{mode: "no-cors"}}).catch(() => got.other = "refused");
            fetch("/..%2fplan.json").then((answer) => got.above = answer.status);
            fetch("main.js?v=2").then((answer) => got.own = answer.status);
            new WebSocket("ws://{address}/");
            navigator.sendBeacon("http://{address}/", "hello");
            </script>""",
        )
        expected = {"got.other": "refused", "got.above": 404, "got.own": 200}
        assert failures("game", *[("wait", {"facts": expected})] * 20) == []
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@of_engines("browser")
def test_the_end_of_an_animation_is_heard_once_under_either_name(stall):
    append(
        Path(stall.copy("game"), "index.html"),
        """<style>@keyframes grow {to {width: 9px}} i {animation: grow 9s}</style>
        <i id=old></i><i id=plain></i><i id=both></i><script>
        var ends = {old: 0, plain: 0, both: 0};
        for (const each of [old, both]) each.addEventListener("webkitAnimationEnd", count);
        for (const each of [plain, both]) each.addEventListener("animationend", count);
        function count() { ends[this.id] += 1; }
        </script>""",
    )
    expected = {"ends.old": 1, "ends.plain": 1, "ends.both": 1}
    assert failures("game", *[("wait", {"facts": expected})] * 2) == []


@of_engines("browser")
def test_modules_timers_and_a_second_page_are_played(stall):
    game = Path(stall.copy("game"))
    (game / "index.html").write_text(
        '<script type="module" src="farm.js"></script><a href="barn.html">Barn</a>'
    )
    (game / "barn.html").write_text("<p id=hay></p><script>hay.append(localStorage.hay)</script>")
    (game / "farm.js").write_text(
        "export let hay = 0\n"
        "async function grow() {\n"
        "  for (;;) {\n"
        "    await new Promise((wake) => setTimeout(wake, 3000))\n"
        "    switch (hay) { case 0: hay = 5; break; default: if (hay > 9) hay--; else hay++ }\n"
        "    localStorage.hay = hay\n"
        "  }\n"
        "}\n"
        "grow()\n"
    )
    grown = ("wait 10 s", {"facts": {"farm.hay": 7}, "calls": ["grow"]})
    assert failures("game", grown, ("click Barn", {"facts": {"page.hay": 7}})) == []


@of_engines("godot4")
def test_a_scene_as_autoload_and_a_built_in_script_start_anew_in_each_episode(stall):
    game = Path(stall.copy("game"))
    settings = (game / "project.godot").read_text()
    (game / "project.godot").write_text(
        settings.replace("[autoload]", '[autoload]\nBell="*res://bell.tscn"')
    )
    (game / "bell.tscn").write_text(
        '[gd_scene format=3]\n[sub_resource type="GDScript" id="1"]\n'
        'script/source = "extends Node\nvar rings = 0\nvar sound = \\"\\"\n'
        "var loudness: int:\n\tget: return [][1]\n"
        "func _ready():\n\tawait get_tree().create_timer(0.4).timeout\n\trings += 100\n"
        'func ring():\n\trings += 1\n\tsound = $Timer.name + \\"\\\\n\\"\n"\n'
        '[node name="Bell" type="Node"]\nscript = SubResource("1")\n'
        '[node name="Timer" type="Timer" parent="."]\nwait_time = 0.3\nautostart = true\n'
        '[connection signal="timeout" from="Timer" to="." method="ring"]\n'
    )
    rung = ("wait", {"facts": {"bell.rings": 1, "bell.sound": "Timer\n"}, "calls": ["ring"]})
    assert failures("game", ("wait", {}), rung, ("wait", {"facts": {"bell.rings": 101}})) == []
    checks = playprobe.doctor("game", steps=30, max_episode_steps=7).checks
    assert [check for check in checks if check.result == "problem"] == []


@of_engines("love")
def test_state_that_moved_is_no_change_and_a_commit_is_played_from_a_subfolder(stall, monkeypatch):
    stall.copy("repository/game")
    monkeypatch.chdir("repository/game")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", ".."], ["add", "."], ["commit", "-m", "First"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    source = Path("main.lua").read_text()
    moved = source.replace("local apples", "apples").replace("apples", "purse.apples")
    Path("main.lua").write_text(moved)
    report = playprobe.check(old="git:HEAD", new=".", steps=100, max_episode_steps=10, html=False)
    assert (report.status, report.findings) == (0, [])
    assert "apples" not in str(report.masked)

    Path("main.lua").write_text(moved.replace(">= price", ">= 9 * price"))
    report = playprobe.check(old="git:HEAD", new=".", steps=100, max_episode_steps=10, html=False)
    [finding] = report.findings
    assert "purse.apples 0, was 1" in finding.summary
    scenario = report.path.resolve().parent / finding.scenario
    monkeypatch.chdir("/")
    assert playprobe.replay(scenario).status == 1


@of_engines("love")
def test_a_late_module_is_reflected_and_written_output_is_text(stall):
    game = Path(stall.copy("game", ("    buy()", '    require("level").play()')))
    (game / "level.lua").write_text(
        'local score = 0\nio.stdout:setvbuf("no")\n'
        'return {play = function() score = score + 5; io.write("Score: ", score) end}'
    )
    assert failures("game", ("b", {"facts": {"level.score": 5}, "text": "Score: 5"})) == []


@of_engines("love")
def test_hunger_is_no_clock_and_a_scenario_follows_a_renamed_word(stall):
    hunger = "function love.update()\n  food = (food or 999) - 1\n  if food < 0 then buy() end"
    stall.copy("old", ("function love.update()", hunger))
    stall.copy("new", ("function love.update()", hunger.replace("- 1", "- 2")), ("dice", "pips_"))
    Path("roll.yaml").write_text("game: old\nturns: [{input: r, expect: {at_least: {dice: 1}}}]")
    short = {"steps": 60, "max_episode_steps": 10, "html": False}
    report = playprobe.check(old="old", new="new", scenarios=["roll.yaml"], **short)
    [finding] = report.findings
    assert "food 997, was 998" in finding.summary
    assert [each["result"] for each in report.stored_scenarios] == ["passed"]


@of_engines("pygame")
def test_private_attributes_arrays_and_tuple_keys_are_facts_and_a_save_is_no_noise(stall):
    state = (
        "import numpy, os\nK_SPRING = 0.3\nclass Hero:\n    def __init__(self): self.__hp = 4\n"
        "hero, grid, walls = Hero(), numpy.eye(2, dtype=int), {(1, 2): 'brick'}\n"
        "best = os.path.exists('best')\nopen('best', 'w').close()\nprice = 3"
    )
    stall.copy("game", ("price = 3", state))
    facts = {"main.hero._Hero__hp": 4, "main.grid.1.1": 1, "main.walls.1,2": "brick"}
    assert failures("game", ("wait", {"facts": facts})) == []
    assert "best" not in str(playprobe.doctor("game", steps=20, max_episode_steps=5).notices)


@of_engines("godot4", "love", "browser")
def test_a_script_that_does_not_compile_is_a_crash_at_the_start(stall):
    stall.copy("game", ("price = 3", "price = = 3"))
    [failure] = failures("game", ("wait", {}))
    assert failure.startswith("at the start: ")
    assert f"{stall.script}:{stall.line('game', '= = 3')}" in failure


def test_a_folder_that_is_no_project_is_told_what_one_has():
    Path("notes").mkdir()
    with pytest.raises(
        playprobe.PlayprobeError, match=r"no project \(for Godot 4, a project.godot"
    ):
        playprobe.doctor("notes")
    with pytest.raises(playprobe.PlayprobeError, match="GAME is missing"):
        playprobe.doctor()


@of_engines("love")
def test_love_refuses_a_sound_as_it_would_in_real_play(stall):
    edit = ("function buy()", 'function buy() love.audio.newSource("purse.lua")')
    [failure] = failures(stall.copy("game", edit), ("b", {}))
    assert "bad argument #2" in failure


@of_engines("love")
def test_a_love_sound_is_userdata_and_c_types_survive_a_reset(stall):
    start = (
        'require("ffi").cdef("struct coin { int worth; };")\n'
        'assert(type(love.audio.newSource(love.sound.newSoundData(99))) == "userdata")\nprice = 3'
    )
    report = playprobe.explore(stall.copy("game", ("price = 3", start)), steps=20, html=False)
    assert (report.status, report.findings) == (0, [])
    assert "leaks" not in str(report.notices)
