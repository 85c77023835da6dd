"""`exec:` games, and the protocol that they speak."""

import shlex
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import playprobe
from playprobe import PlayprobeError, _core

GAME = f"exec:{shlex.quote(sys.executable)} -S game.py"

WELL = """\
import json, os, socket, sys, time
reader, writer = sys.stdin, sys.stdout
hello = {"playprobe": 1, "actions": ["dig", "sell", "wait"]}
pass  # start
def say(message):
    print(json.dumps(message), file=writer, flush=True)
def legal():
    return ["dig", "wait"] + ["sell"] * (state["ore"] >= 2)
def outcome(**more):
    say({"facts": {"bag": state, "done": state["gold"] >= 20}, "legal": legal()} | more)
print("Well 1.0", flush=True)
say(hello)
for line in reader:
    request = json.loads(line)
    if request["do"] == "snapshot":
        say({"snapshot": json.dumps(state)})
    elif request["do"] != "step":
        state = json.loads(request.get("snapshot", '{"ore": 0, "gold": 0}'))
        outcome()
    for place, action in enumerate(request.get("actions", [])):
        if place and (state["gold"] >= 20 or action not in legal()):
            break
        assert action in legal() and (not place or hello["batches"])
        state["ore"] = min(state["ore"] + (action == "dig"), 9)
        if action == "sell":
            state["ore"] -= 2
            state["gold"] += 5
            pass  # sell
        outcome(calls=[[0, "game.py", "step", [1]], [1, "game.py", action, [7, 8]]])
"""
TCP = """line = socket.create_connection(("127.0.0.1", int(os.environ["PLAYPROBE_PORT"])))
line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
reader, writer = line.makefile("r"), line.makefile("w")
hello["token"] = os.environ["PLAYPROBE_TOKEN"]"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(version, start="pass", sell="pass"):
    Path(version).mkdir(exist_ok=True)
    source = WELL.replace("pass  # start", start).replace("pass  # sell", sell)
    Path(version, "game.py").write_text(source)


def check(start="pass", game=GAME, sell="pass", was="pass", **options):
    write("old", start, was)
    write("new", start, sell)
    report = playprobe.check(game, "old", "new", **{"steps": 3000} | options)
    for finding in report.findings:
        scenario = report.path.parent / finding.scenario
        assert [playprobe.replay(scenario, at).status for at in ("old", "new")] == [0, 1]
    return [(finding.summary, finding.steps) for finding in report.findings]


@pytest.mark.parametrize(
    "start",
    [
        "pass",
        TCP,
        "hello['batches'] = True",
        "hello['snapshots'] = True",
        "hello['snapshots'] = hello['batches'] = True",
    ],
    ids=["plain", "tcp", "batches", "snapshots", "both"],
)
def test_a_change_is_found_however_the_game_talks(start):
    assert check(start, sell="state['gold'] += 1") == [("`sell`: bag.gold 6, was 5", 3)]


def test_replayed_steps_go_in_one_batch():
    write("v", "hello['batches'] = True", "print(len(request['actions']), flush=True)")
    turns = "- input: dig\n- input: dig\n- input: sell\n  expect: {text: '4', calls: [sell]}\n"
    Path("s.yaml").write_text(f"game: {GAME}\nturns:\n{turns}- input: wait\n")
    assert playprobe.replay("s.yaml", "v").status == 0


def test_calls_lines_and_printed_text_are_read():
    write("v", sell="print('Sold', '{cheap}', end='\\r\\n'); print('More?', end='')")
    game = _core.Console(_core.process_game([sys.executable, "v/game.py"], [], False, 30))
    game.reset(0)
    for action in ("dig", "dig", "sell"):
        game.step(action)
    assert (game.facts, game.text) == ({"bag.gold": 5}, "Sold {cheap}\nMore?")
    assert game.calls == [["step"], ["step", "sell"]]
    assert game.lines == [("game.py", 1), ("game.py", 7), ("game.py", 8)]


@pytest.mark.parametrize(
    ("sell", "summary"),
    [
        ("os.abort()", "Aborted"),
        ("{}['purse']", "KeyError in <module>, game.py:28"),
        ("time.sleep(99)", "Hangs"),
        (
            "say({'crash': {'message': 'Nil', 'function': 'f', 'file': 'b.gd', 'line': 4}}); break",
            "Nil in f, b.gd:4",
        ),
    ],
)
def test_a_process_that_fails_in_a_step_is_a_finding(sell, summary):
    assert check(sell=sell, steps=200, step_timeout=0.7) == [(summary, 3)]


@pytest.mark.parametrize(
    ("start", "sell", "message"),
    [
        ("sys.exit('No display')", "pass", "(?s)ended before its greeting.*status 1.*No display"),
        ("print('Loading', flush=True); time.sleep(99)", "pass", "(?s)no greeting in 3 s.*Loading"),
        ("reader = iter(lambda: time.sleep(99), 0)", "pass", "did not answer its first reset"),
        ("hello['playprobe'] = 2", "pass", "version 2 of the protocol"),
        ("hello['actions'] = 'dig'", "pass", 'a list of strings for "actions"'),
        ("hello['error'] = 'No adapter'", "pass", "No adapter"),
        ("hello['origin'] = '/elsewhere'", "pass", "loaded from /elsewhere"),
        (TCP + "\ndel hello['token']", "pass", "lacks its .token"),
        ("pass", "print('{\"facts\": oops', flush=True)", "is not valid JSON.*oops"),
        ("pass", "print({'facts': {}}, flush=True)", "is not valid JSON"),
        ("pass", "print('{\"facts\": {}}\\n' * 2, end='', flush=True)", "nothing asked for"),
        ("pass", "say({'gold': 1})", 'lacks "facts"'),
        ("pass", "outcome(calls=['sell'])", r"needs \[depth, file, name\]"),
        ("pass", "outcome(legal=['fly'])", "'fly' legal"),
        ("pass", "say({'facts': {'done': 'false'}})", "'done' is text"),
        ("hello['actions'] = [*map(str, range(100_001))]", "pass", "from 1 to 100000"),
        ("pass", "say({'facts': dict.fromkeys(range(100_001), 1)})", "over 100000 different"),
        ("pass", "say(json.loads('{\"facts\": ' * 40 + '1' + '}' * 40))", "deep"),
        ("pass", "os.write(1, b'{' + b' ' * (65 << 20))", "64 MB"),
    ],
)
def test_a_process_that_breaks_the_protocol_gets_the_cause(start, sell, message):
    write("v", start, sell)
    with pytest.raises(PlayprobeError, match=message):
        playprobe.explore(GAME, "v", steps=100, jobs=1, step_timeout=0.5)


def test_a_path_into_one_version_means_each_versions_own_file(tmp_path):
    game = GAME.replace("game.py", str(tmp_path / "new/game.py"))
    assert len(check(game=game, sell="state['gold'] += 1")) == 1


def test_a_command_that_names_nothing_of_the_version_is_refused():
    write("elsewhere")
    with pytest.raises(PlayprobeError, match="names none of its files"):
        check(game=GAME.replace("game.py", "elsewhere/game.py"))


def test_a_missing_program_is_named():
    with pytest.raises(PlayprobeError, match="no-such-engine is neither installed nor in version"):
        check(game="exec:no-such-engine game.py")


def test_a_program_is_built_in_each_version():
    build = f"(echo '#!{sys.executable} -S'; cat game.py) > well && chmod +x well"
    assert len(check(game="exec:./well", sell="state['gold'] += 1", build=build)) == 1


def test_what_a_process_logged_in_earlier_steps_does_not_name_its_death():
    start = (
        "print('  File \"x.py\", line 1, in old\\nKeyError: handled', file=sys.stderr, flush=True)"
    )
    assert check(start, sell="os._exit(3)", steps=200) == [("Exited with status 3", 3)]


def test_a_hang_shows_what_was_printed_in_place_of_an_answer():
    write("v", sell="print('gold=5', flush=True); continue")
    [hang] = playprobe.explore(GAME, "v", steps=50, jobs=1, step_timeout=0.7).findings
    assert "gold=5" in hang.detail


IN_THREAD = "import threading; t = threading.Thread(target=fail); t.start(); t.join()"
FAIL = "def fail(): {}['purse']"


@pytest.mark.parametrize("batches", [False, True])
def test_an_exception_in_a_thread_is_a_crash_of_its_own_step(batches):
    start = f"{FAIL}\nhello['batches'] = {batches}"
    assert check(start, sell=IN_THREAD, steps=200) == [("KeyError in fail, game.py:4", 3)]
    turns = "- input: dig\n- input: dig\n- input: sell\n  expect: {fault: KeyError}\n"
    Path("s.yaml").write_text(f"game: {GAME}\nturns:\n{turns}")
    assert playprobe.replay("s.yaml", "new").status == 0


def test_a_traceback_that_the_game_logs_itself_is_no_crash():
    start = f"""import traceback
{FAIL}
def recover(log):
    try: fail()
    except KeyError: traceback.print_exc(file=log)"""
    # The old version does the same work, or the new one would be found slower.
    quietly = "recover(open('/dev/null', 'w', buffering=1))"
    assert check(start, sell="recover(None)", was=quietly, steps=200) == []


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_jvm_fits_a_limit_that_its_heap_exceeds_and_its_dead_thread_is_placed():
    Path("v").mkdir()
    Path("v/Well.java").write_text("""\
public class Well {
  static void fail() { new java.util.ArrayList<String>().get(1); }
  public static void main(String[] arguments) throws Exception {
    System.out.println("{\\"playprobe\\": 1, \\"actions\\": [\\"dig\\", \\"sell\\"]}");
    for (var in = new java.util.Scanner(System.in); in.hasNextLine(); ) {
      var thread = new Thread(in.nextLine().contains("sell") ? Well::fail : null);
      thread.start();
      thread.join();
      System.out.println("{\\"facts\\": {}}");
    }
  }
}
""")
    fault = "'IndexOutOfBoundsException in Well.fail, Well.java:2'"
    turns = f"- input: dig\n- input: sell\n  expect: {{fault: {fault}}}\n"
    Path("s.yaml").write_text(f"game: exec:java -Xmx4g Well.java\nturns:\n{turns}")
    assert playprobe.replay("s.yaml", "v", memory_limit=400, step_timeout=30).status == 0


# Each child holds its megabytes until the game ends.
HOARDING = """import subprocess
held = []
def hoard(*sizes):
    for size in sizes:
        code = f"x = b'x' * ({size} << 20); print(flush=True); input()"
        held.append(subprocess.Popen([sys.executable, "-S", "-c", code], stdin=-1, stdout=-1))
        held[-1].stdout.readline()"""


@pytest.mark.parametrize(
    "sell", ["held.append(b'x' * (220 << 20))", "b'x' * (220 << 20)", "hoard(110, 110)"]
)
def test_the_memory_limit_holds_for_the_process_and_its_children(sell):
    found = check(HOARDING, sell=sell, steps=100, memory_limit=200, jobs=1)
    assert found == [("Used over 200 MB of memory", 3)]


def test_the_memory_limit_holds_in_a_playtest():
    write("v", HOARDING, "hoard(110, 110)")
    inputs = ["dig", "dig", "sell"]
    report = playprobe.playtest(GAME, at="v", turns=3, first_input=inputs, memory_limit=200)
    assert [finding.summary for finding in report.findings] == ["The game used more than 200 MB"]


def test_memory_that_is_only_reserved_or_shared_with_forks_is_not_used():
    start = """import mmap
reserved, shared = mmap.mmap(-1, 1 << 30, mmap.MAP_PRIVATE), b'x' * (100 << 20)
for _ in range(3):
    os.fork() or time.sleep(999)"""
    write("v", start)
    report = playprobe.explore(GAME, "v", steps=200, memory_limit=200, jobs=1)
    assert (report.status, report.findings, report.unconfirmed) == (0, [], [])


def test_a_games_own_children_end_with_it():
    write(
        "v", "import subprocess; hello['actions'] += [str(subprocess.Popen(['sleep', '99']).pid)]"
    )
    game = _core.Console(_core.process_game([sys.executable, "v/game.py"], [], False, 30))
    child = psutil.Process(int(game.actions[-1]))
    del game
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.time() - child.create_time() < 60


def test_a_program_that_copies_leave_out_is_not_played_for_both_versions():
    write("old"), write("new"), write("new/target")
    Path("new/target/CACHEDIR.TAG").touch()
    with pytest.raises(PlayprobeError, match="every version would play this one file"):
        playprobe.check(GAME.replace("game.py", "new/target/game.py ."), "old", "new")


def test_a_slower_action_is_found_though_steps_come_in_batches():
    [(summary, steps)] = check("hello['batches'] = True", sell="time.sleep(0.01)", steps=400)
    assert summary.startswith("`sell` takes ") and steps == 3


def test_a_process_gives_returns_and_its_own_saves():
    saving = """    if request["do"] == "save":
        say({"saved": json.dumps(state)})
    elif request["do"] == "load":
        state = json.loads(request["saved"])
        outcome()
    elif request["do"] == "snapshot":"""
    source = WELL.replace('    if request["do"] == "snapshot":', saving)
    source = source.replace('"legal": legal()', '"legal": legal(), "returns": [state["gold"]]')
    source = source.replace("pass  # start", "hello['check_saves'] = True")
    for version, more in (("old", ""), ("new", ' | {"gold": 0}')):
        Path(version).mkdir()
        Path(version, "game.py").write_text(source.replace('["saved"])', f'["saved"]){more}'))
    [finding] = playprobe.check(GAME, "old", "new", steps=1000).findings
    assert finding.kind == "save"
    assert {each["fact"] for each in finding.differences} == {"bag.gold", "returns.0"}
