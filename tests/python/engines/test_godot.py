"""Godot projects, played on the real engine through the script in the kit."""

import json
import re
import shutil
from pathlib import Path

import pytest

import playprobe

pytestmark = pytest.mark.skipif(not shutil.which("godot3-server"), reason="needs godot3-server")

ORCHARD = Path(__file__).parents[3] / "examples" / "godot"
GAME = "exec:godot3-server --fixed-fps 60 -s {kit}/godot/playprobe.gd"
ADAPTER = "playprobe_adapter.gd"

PROJECT = """\
config_version=4
[application]
config/name="Test"
run/main_scene="res://main.tscn"
"""
SCENE = """\
[gd_scene format=2]
[ext_resource path="res://main.gd" type="Script" id=1]
[node name="Main" type="Node"]
script = ExtResource( 1 )
"""
# Shows the scene's dictionary `seen`.
WATCHER = """\
extends Reference
var actions = {"up": "ui_up", "key": KEY_K, "wait": []}
var frames = 6
func facts(scene):
    return scene.seen
"""


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def orchard(version, file=None, before="", after=""):
    """Copies the example, with one edit."""
    shutil.copytree(ORCHARD, version, ignore=shutil.ignore_patterns(".*", "playprobe-out"))
    if file:
        source = Path(version, file).read_text()
        assert source.count(before) == 1
        Path(version, file).write_text(source.replace(before, after))
    return version


def project(main, adapter=WATCHER, autoloads=None):
    """Writes a project whose one scene has the script `main`. An autoload is named by its file."""
    autoloads = autoloads or {}
    settings = "".join(f'{Path(file).stem}="*res://{file}"\n' for file in autoloads)
    files = {"project.godot": f"{PROJECT}[autoload]\n{settings}", "main.tscn": SCENE}
    Path("game").mkdir()
    for file, text in (files | {"main.gd": main, ADAPTER: adapter} | autoloads).items():
        Path("game", file).write_text(text)
    return "game"


def failures(at, *turns, game=GAME):
    """Replays turns, each an action and what to expect of it."""
    turns = [{"input": action, "expect": expect} for action, expect in turns]
    Path("scenario.yaml").write_text(json.dumps({"game": game, "turns": turns}))
    [result] = playprobe.replay("scenario.yaml", at).results
    return list(result.failures)


def statuses(report, finding):
    scenario = report.path.parent / finding.scenario
    return [playprobe.replay(scenario, at).status for at in ("old", "new")]


def problems(at):
    checks = playprobe.doctor(GAME, at, steps=300).checks
    return [check for check in checks if check.result == "problem"]


def test_a_changed_price_is_found_with_a_scenario_that_tells_the_versions_apart():
    new = orchard("new", "farm.gd", '"pear": 5', '"pear": 4')
    report = playprobe.check(GAME, orchard("old"), new, steps=3000, jobs=1)
    [finding] = report.findings
    assert finding.summary.startswith("`sell`: coins ")
    assert (report.status, statuses(report, finding)) == (1, [0, 1])


def test_an_unchanged_game_that_calls_randomize_raises_no_alarm():
    report = playprobe.check(GAME, orchard("old"), orchard("new"), steps=3000, jobs=1)
    assert (report.status, report.findings, report.masked, report.unconfirmed) == (0, [], [], [])
    assert report.known_faults == []
    assert report.metrics["steps_compared"] > 500


def test_a_script_error_is_a_crash_with_its_function_file_and_line():
    new = orchard("new", "farm.gd", "basket[kind] += 1", 'basket[kind + "s"] += 1')
    line = Path(new, "farm.gd").read_text().splitlines().index('\t\tbasket[kind + "s"] += 1') + 1
    report = playprobe.check(GAME, orchard("old"), new, steps=1000, jobs=1)
    [finding] = report.findings
    assert finding.kind == "crash"
    assert f"pick, farm.gd:{line}" in finding.summary
    assert statuses(report, finding) == [0, 1]


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ('push_error("No room for %d in %s" % [-12, self])', r"No room for # in (Farm:)?\[Node:#]"),
        ('get_node("Barn")', r'get_node: \(?Node not found: "?Barn'),
        ('call_deferred("store")', "_call_function: Error calling deferred method"),
    ],
)
def test_a_new_error_that_the_game_plays_on_from_is_a_finding(statement, error):
    new = orchard("new", "farm.gd", "basket[kind] += 1", f"basket[kind] += 1; {statement}")
    report = playprobe.check(GAME, orchard("old"), new, steps=400, jobs=1)
    [finding] = report.findings
    assert re.match(f"Invariant broken: no error `{error}", finding.summary)  # In 3.2 or 3.6.
    assert (report.status, statuses(report, finding)) == (1, [0, 1])


NOISY = """\
extends Node
var seen = {"gold": 0}
func _ready():
    push_error("No music in " + ProjectSettings.globalize_path("res://music"))
    push_error("No save in " + ProjectSettings.globalize_path("user://saves"))
func _input(event):
    if event.is_pressed():
        push_error("No sound for %s" % event)
        seen["gold"] = min(seen["gold"] + 1, 5)
"""


def test_errors_that_both_versions_log_fail_nothing_and_hide_nothing():
    shutil.copytree(project(NOISY), "new")
    Path("new/main.gd").write_text(NOISY.replace(", 5)", ", 3)"))
    report = playprobe.check(GAME, "game", "new", steps=400, jobs=1)
    [finding] = report.findings
    assert finding.summary.endswith("gold 3, was 4")
    assert report.known_faults and not report.masked and not report.unconfirmed
    scenario = report.path.parent / finding.scenario
    assert [playprobe.replay(scenario, at).status for at in ("game", "new")] == [0, 1]


def test_an_adapter_can_name_errors_to_ignore():
    at = project(NOISY, WATCHER + 'var ignored_errors = ["No music", "No save"]\n')
    assert failures(at, ("wait", {}), ("up", {"fault": "No sound"})) == []


def test_warnings_and_what_a_headless_engine_cannot_do_are_no_faults():
    main = """\
extends Node
var seen = {}
func _process(_delta):
    printerr("ERROR: only words")
    push_warning("Low on gold")
    get_viewport().get_texture().get_data()
    var pattern = RegEx.new()
    pattern.compile("a")
    seen["found"] = pattern.search("a") != null
"""
    assert failures(project(main), ("wait", {"facts": {"found": True}})) == []


@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ('assert(seen.has("key"), "No key")', "Assertion failed: No key in _input, main.gd:4"),
        ('var t = Thread.new(); t.start(self, "work"); t.wait_to_finish()', "work, main.gd:6"),
        # As later releases of Godot 3 lay it out.
        (r'printerr("SCRIPT ERROR: Nil: x\n   at: f (res://a.gd:7)")', "Nil: x in f, a.gd:7"),
        (r'printerr("ERROR: Lost.\n   at: get_node (scene/node.cpp:9)")', "`get_node: Lost.`"),
    ],
    ids=["assert", "thread", "later script error", "later engine error"],
)
def test_other_ways_to_fail_are_faults(statement, fault):
    main = f"""\
extends Node
var seen = {{}}
func _input(_event):
    {statement}
func work(_nothing):
    seen["missing"] += 1
"""
    assert failures(project(main), ("wait", {}), ("up", {"fault": fault})) == []


def test_functions_and_lines_are_traced_in_every_form_of_block():
    main = '''\
extends Node
var seen = {"text": """func not_code(): # )
"""}
class Purse:
    static func double(n: int) -> int: return n * 2
func _ready():
    match Purse.double(
        2):  # It's four.
        3: seen["three"] = 1
        4: count()
    if seen.has("three"):
        count()
    else: count()
    yield(get_tree(), "idle_frame")
    count()
func count():
    seen["count"] = seen.get("count", 0) + 1
func unused():
    pass
'''
    at = project(main)
    expect = {"facts": {"count": 3}, "calls": ["_ready", "double", "count"]}
    assert failures(at, (None, expect)) == []
    coverage = playprobe.explore(GAME, at, steps=20, jobs=1).coverage
    assert coverage["lines"] == {"main.gd": [5, 7, 10, 11, 13, 14, 15, 17]}


def test_an_error_below_one_line_functions_keeps_its_line():
    main = """\
extends Node
var seen = {}
func one(): return 1
func two(): return 2
func _input(_event): seen["missing"] += 1
"""
    assert failures(project(main), ("up", {"fault": "_input, main.gd:5"})) == []


def test_each_step_is_a_new_press_held_for_its_frames_on_a_virtual_clock():
    main = """\
extends Node
var seen = {"held": 0, "presses": 0, "idle_presses": 0, "keys": 0}
var start := OS.get_ticks_msec()
func _physics_process(_delta):
    seen["held"] += int(Input.is_action_pressed("ui_up"))
    seen["presses"] += int(Input.is_action_just_pressed("ui_up"))
    seen["time"] = OS.get_ticks_msec() - start
func _process(_delta):
    seen["idle_presses"] += int(Input.is_action_just_pressed("ui_up"))
func _input(event):
    if event is InputEventKey and event.pressed:
        prints("key", char(event.scancode) + char(1))
        printraw("Bye", "!")
        get_tree().quit()
"""
    assert not failures(
        project(main),
        ("up", {"facts": {"held": 6, "presses": 1, "idle_presses": 1, "time": 116}}),
        ("up", {"facts": {"held": 12, "presses": 2, "idle_presses": 2, "time": 216}}),
        ("wait", {"facts": {"held": 12, "done": False}}),
        ("key", {"facts": {"done": True}, "text": "key K\x01\nBye!"}),
    )


def test_a_reset_renews_autoloads_generators_and_saves():
    save = """\
extends Node
var dice = RandomNumberGenerator.new()
var frames = 0
var resumed = File.new().file_exists("user://save")
onready var scene = get_tree().root.get_children().back().name
func _ready():
    dice.randomize()
func _process(_delta):
    frames += 1
func _input(_event):
    File.new().open("user://save", File.WRITE)
"""
    clock = """\
[gd_scene format=2]
[sub_resource type="GDScript" id=1]
script/source = "extends Node
export var ticks = 0
func tick():
    ticks += 1
"
[node name="Clock" type="Node"]
script = SubResource( 1 )
ticks = 10
[node name="Timer" type="Timer" parent="."]
wait_time = 0.08
autostart = true
[connection signal="timeout" from="Timer" to="." method="tick"]
"""
    main = """\
extends Node
var seen = {}
func _process(_delta):
    seen = {"roll": Save.dice.randi() % 100, "frames": Save.frames, "ticks": Clock.ticks}
    seen["start"] = [Save.scene, Save.resumed]
"""
    at = project(main, autoloads={"Save.gd": save, "Clock.tscn": clock})
    facts = {"frames": 7, "ticks": 11, "start.0": "Main", "start.1": False}
    assert failures(at, ("up", {"facts": facts, "calls": ["tick"]})) == []
    assert problems(at) == []


def test_a_turn_based_game_takes_its_own_steps_and_snapshots():
    main = """\
extends Node
var gold = 0
func dig():
    yield(get_tree().create_timer(0.5), "timeout")
    gold += 1 + randi() % 3
"""
    adapter = """\
extends Reference
var actions = ["dig", "spend"]
var frames = 0
var tasks = ["rich"]
func reset(_scene, _seed_value):
    return "A mine."
func step(scene, action):
    if action == "dig":
        yield(scene.dig(), "completed")
        return ["You dig.", "Gold!"]
    scene.gold -= 4
func legal_actions(scene):
    return actions if scene.gold > 0 else ["dig"]
func invariants(scene):
    return {"no debt": scene.gold >= 0}
func facts(scene):
    return {"gold": scene.gold, "rich": scene.gold > 9}
func snapshot(scene):
    return scene.gold
func restore(scene, saved):
    scene.gold = saved
"""
    at = project(main, adapter)
    assert not failures(
        at,
        (None, {"text": "A mine.", "legal": {"spend": False}}),
        ("dig", {"text": "You dig.\nGold!", "legal": {"spend": True}}),
        ("spend", {"fault": "no debt"}),
    )
    assert problems(at) == []


@pytest.mark.parametrize(
    ("file", "before", "after", "message"),
    [
        (ADAPTER, '"ui_left"', '"go_left"', "`go_left`, which is not in the project's input map"),
        (ADAPTER, "func facts(scene)", "func fact(scene)", r"Add `func facts\(scene\)`"),
        (ADAPTER, "invariants(_scene)", "invariants()", r"Write `func invariants\(scene\)`"),
        (ADAPTER, '"Farmer"', '"Player"', r"`facts` failed at playprobe_adapter.gd:\d+"),
        (ADAPTER, "Farm.hearts", "Farm", "the fact `hearts` is .* Give a number"),
        (ADAPTER, "var tasks =", "var tasks", r"playprobe_adapter.gd:\d+ does not compile"),
        ("farmer.gd", "const SPEED =", "const SPEED", r"farmer.gd:\d+ does not compile"),
        ("farm.gd", "const GOAL =", "const GOAL", r"farm.gd:\d+ does not compile"),
    ],
)
def test_a_game_that_is_hooked_up_wrongly_is_an_error_not_a_finding(file, before, after, message):
    with pytest.raises(playprobe.PlayprobeError, match=message):
        playprobe.explore(GAME, orchard("game", file, before, after), steps=20, jobs=1)


def test_a_clock_that_follows_real_time_is_refused():
    with pytest.raises(playprobe.PlayprobeError, match="Give Godot `--fixed-fps 60`"):
        playprobe.explore(GAME.replace("--fixed-fps 60", ""), orchard("game"), steps=20, jobs=1)


def test_a_version_without_an_adapter_is_played_through_one_from_outside():
    at = orchard("game")
    outside = Path(at, ADAPTER).rename("outside.gd").resolve()
    with pytest.raises(playprobe.PlayprobeError, match="name it with --adapter=FILE"):
        playprobe.explore(GAME, at, steps=20, jobs=1)
    assert not failures(at, ("left", {"facts": {"lane": 3}}), game=f"{GAME} --adapter={outside}")


def test_null_is_told_from_zero_and_arrays_have_lengths():
    game = project('extends Node\nvar seen = {"held": null, "gold": 0, "bag": [0, 0]}\n')
    shown = {"held": 0, "held is None": True, "gold is None": False, "len(bag)": 2}
    assert failures(game, (None, {"facts": shown})) == []
