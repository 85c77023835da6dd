"""Whatever way a game takes to its files, each version gets its own, or the run stops."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import playprobe
from playprobe import _watch
from playprobe.engines.opening import open_subjects
from playprobe.errors import PlayprobeError
from playprobe.versions.workspace.setup import Setup

PYTHON = f"exec:{sys.executable} main.py"
MAIN = """\
import json, os, sys
{head}
print(json.dumps({{"playprobe": 1, "actions": ["dig"]}}), flush=True)
for line in sys.stdin:
    gold = GOLD if json.loads(line)["do"] == "step" else 0
    print(json.dumps({{"facts": {{"gold": gold}}}}), flush=True)
"""
NODE = """\
const rules = require("rules");
console.log(JSON.stringify({playprobe: 1, actions: ["dig"]}));
const same = rules === require("./packages/rules");
require("readline").createInterface({input: process.stdin}).on("line", () =>
  console.log(JSON.stringify({facts: {gold: same ? rules.gold + require("dice") : -1}})));
"""
READ = """\
#include <stdio.h>
static int gold(void) {{
  int value = -1;
  FILE* file = fopen("{path}", "r");
  if (file && fscanf(file, "%d", &value)) fclose(file);
  return value;
}}
"""
PROGRAM = r"""
int main(void) {
  char line[999];
  puts("{\"playprobe\": 1, \"actions\": [\"dig\"]}");
  while (!fflush(stdout) && fgets(line, 999, stdin))
    printf("{\"facts\": {\"gold\": %d}}\n", gold());
}
"""
LIBRARY = """
#include <playprobe.h>
void playprobe_actions(playprobe_out* out) { playprobe_name(out, "dig"); }
void playprobe_reset(uint32_t seed) {}
const char* playprobe_step(int index, const char* action) { return 0; }
void playprobe_facts(playprobe_out* out) { playprobe_int(out, "gold", gold()); }
"""
LATE = """\
class Game:
    actions = ["dig"]
    def reset(self, seed): self.depth = self.gold = 0
    def step(self, action):
        self.depth = min(self.depth + 1, 9)
        if self.depth == 6: self.gold = int(open({path!r}).read())
    def facts(self): return {{"depth": self.depth, "gold": self.gold}}
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def check(game, **options):
    return playprobe.check(game, "old", "new", steps=200, jobs=1, html=False, **options)


def changed_files(report):
    assert report.status == 1
    return [edit["file"] for edit in report.edits if edit["status"] == "changes_play"]


@pytest.fixture
def both(write):
    """Writes a file in each version, with its amount of gold in place of AMOUNT."""

    def both(path, text):
        for name, amount in (("old", "1"), ("new", "2")):
            write(f"{name}/{path}", text.replace("AMOUNT", amount))

    return both


@pytest.fixture
def packaged(both):
    both("main.py", MAIN.format(head="from rules import GOLD"))
    both("src/rules.py", "GOLD = AMOUNT\n")
    both("src/unused.py", "SILVER = AMOUNT\n")


def virtual_environment(folder):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return next(Path(folder).glob("lib/*/site-packages"))


def test_pythonpath_leads_each_version_and_hybrid_to_its_own(packaged, monkeypatch, project):
    monkeypatch.setenv("PYTHONPATH", f"{project}/new/src")
    assert changed_files(check(PYTHON)) == ["src/rules.py"]


def test_so_does_an_editable_install_with_byte_code_in_the_projects_own_environment(
    packaged, project
):
    (virtual_environment("new/env") / "game.pth").write_text(f"{project}/new/src")
    subprocess.run([sys.executable, "-m", "compileall", "-q", "new/src"], check=True)
    assert changed_files(check("exec:new/env/bin/python main.py")) == ["src/rules.py"]


def test_an_installed_copy_of_the_game_stops_the_run(packaged):
    shutil.copy("new/src/rules.py", virtual_environment("env"))
    with pytest.raises(PlayprobeError, match=r"site-packages/rules.py and never its own src/rules"):
        check("exec:env/bin/python main.py")
    assert not list(Path().glob("playprobe-out/scenarios/*"))


@needs("node")
def test_an_npm_workspace_is_the_versions_own_and_its_other_packages_are_shared(both, write, gold):
    both("main.js", NODE)
    both("packages/rules/package.json", "{}")
    both("packages/rules/index.js", "exports.gold = AMOUNT + require('coins');")
    write("new/node_modules/dice/index.js", "module.exports = 10;")
    write("new/packages/rules/node_modules/coins/index.js", "module.exports = 100;")
    Path("new/node_modules/rules").symlink_to("../packages/rules")
    assert gold("exec:node main.js", "old", "new") == [111, 112]
    write("old/node_modules/dice/index.js", "module.exports = 20;")
    Path("old/node_modules/rules").symlink_to("../packages/rules")
    assert gold("exec:node main.js", "old", "new") == [121, 112]


def test_data_that_is_opened_late_in_play_by_an_absolute_path(both, project):
    both("game.py", LATE.format(path=f"{project}/new/gold.txt"))
    both("gold.txt", "AMOUNT")
    both("unused.txt", "AMOUNT")
    assert changed_files(check("game.py")) == ["gold.txt"]


def test_data_in_a_third_folder_stops_the_run(both, write):
    both("game.py", LATE.format(path=str(write("checkout/gold.txt", "2"))))
    both("gold.txt", "AMOUNT")
    with pytest.raises(PlayprobeError, match=r"checkout/gold.txt and never its own gold.txt"):
        check("game.py")


def test_an_unrelated_file_of_the_same_name_is_no_alarm(both, write):
    both("game.py", LATE.format(path=str(write("engine/gold.txt", "7"))))
    both("gold.txt", "AMOUNT")
    assert check("game.py").status == 0


def test_data_in_a_cache_folder_stops_the_run(both, write):
    both("game.py", LATE.format(path=str(write("new/target/made.bin", "2"))))
    both("gold.txt", "AMOUNT")
    write("new/target/CACHEDIR.TAG")
    with pytest.raises(PlayprobeError, match=r"target/made.bin.*--build"):
        check("game.py")


@pytest.mark.parametrize(
    ("game", "code", "flags"),
    [
        ("libg.so", LIBRARY, "{flags} -o libg.so"),
        ("libg.so", LIBRARY, "{flags} -fsanitize=address -o libg.so"),
        ("exec:./game", PROGRAM, "-static -o game"),
        ("exec:./game", PROGRAM, "-fsanitize=address -o game"),
    ],
    ids=["library", "sanitized library", "static program", "sanitized program"],
)
def test_compiled_games_read_their_own_data(both, project, game, code, flags):
    both("game.c", READ.format(path=f"{project}/new/gold.txt") + code)
    both("gold.txt", "AMOUNT")
    assert changed_files(check(game, build=f"gcc game.c {flags}")) == ["gold.txt"]


def test_a_build_reads_and_writes_its_own_version(both, project):
    both("main.py", MAIN.format(head="from made import GOLD"))
    both("gold.txt", "GOLD = AMOUNT")
    both("make.sh", f"cp '{project}/new/gold.txt' '{project}/new/made.py'")
    assert changed_files(check(PYTHON, build="sh make.sh")) == ["gold.txt"]
    assert not Path("new/made.py").exists()


def test_a_server_that_a_watched_build_started_does_not_outlive_the_watch(both, project):
    both("main.py", "")
    start = f"setsid sleep 100 >/dev/null 2>&1 & echo $! > '{project}/new/id'"
    up = "grep -q ^sleep /proc/$!/cmdline && grep -q PATH /proc/$!/environ"
    both("make.sh", f"{start}; until {up}; do :; done")
    with open_subjects(PYTHON, ["new"], setup=Setup("sh make.sh")) as (subject,):
        number = int(Path(subject.plan.pristine, "id").read_text())
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(number)
        while server.status() != psutil.STATUS_ZOMBIE:
            assert time.time() - server.create_time() < 60


def test_a_snap_is_played_unwatched_and_the_report_says_so(both, snap):
    both("main.py", MAIN.format(head="GOLD = 1"))
    assert any("could not be watched" in each for each in check(snap).notices)


def test_a_script_that_goes_to_the_users_folder_still_plays_its_own(both, project):
    both("main.py", MAIN.format(head="GOLD = AMOUNT"))
    both("start", f"#!/bin/sh\nexec '{sys.executable}' main.py\n")
    both("run.sh", f"cd '{project}/new' && exec ./start")
    for name in ("old", "new"):
        Path(name, "start").chmod(0o755)
    assert changed_files(check("exec:sh run.sh")) == ["main.py"]


def test_another_versions_program_stops_the_run(both, project):
    both("game.c", "#include <stdio.h>\nint gold(void) { return AMOUNT; }" + PROGRAM)
    both("run.sh", f"exec '{project}/new/game'")
    for name in ("old", "new"):
        subprocess.run(["gcc", "game.c", "-o", "game"], cwd=name, check=True)
    with pytest.raises(PlayprobeError, match=r"version old ran or went into .*/new/game,"):
        check("exec:sh run.sh")


def test_an_adapter_that_is_newer_than_the_version_is_no_alarm(both, write):
    both("rules.py", "GOLD = AMOUNT")
    write("new/tools/shim.py")
    head = "import shim; sys.path.append(sys.argv[1]); from rules import GOLD"
    game = f"exec:{sys.executable} '{write('new/tools/main.py', MAIN.format(head=head))}' ."
    assert changed_files(check(game)) == ["rules.py"]
    write("new/tools/main.py", MAIN.format(head="GOLD = 2"))
    with pytest.raises(PlayprobeError, match="read none of its own files"):
        check(game)


def test_a_policy_in_the_project_plays_every_version(both, write):
    both("game.py", LATE.format(path="gold.txt"))
    both("gold.txt", "AMOUNT")
    write("new/policy.py", "def policy(*_): return 'dig'")
    assert changed_files(check("game.py", agent="new/policy.py")) == ["gold.txt"]


def test_a_folder_that_the_adapter_puts_on_the_path_is_the_versions_own(
    both, write_game, play, project
):
    both("deep/code/rules.py", "GOLD = AMOUNT")
    write_game("a.py", f"sys.path.insert(0, '{project}/new/deep/code')\nimport rules\nGOLD = 0")
    with open_subjects("a.py", ["old", "new"]) as subjects:
        assert [play(each, "rules.GOLD")["said"] for each in subjects] == [[1], [2]]


def test_a_version_sees_only_its_own_files_in_the_users_folder(write, write_game, play, project):
    write_game("old/game.py", "GOLD = 1"), write_game("new/game.py", "GOLD = 2")
    write("old/levels/a"), write("new/levels/b", "four")
    Path("alias").symlink_to("new")
    looks = [
        f"os.listdir('{project}/alias/levels')",
        f"os.path.exists('{project}/new/levels/../levels/b')",
        f"[each.stat().st_size for each in Path('{project}/old/levels').iterdir()]",
    ]
    with open_subjects("game.py", ["old", "new"]) as subjects:
        write("new/levels/c", "made during the run")
        said = [play(each, *looks)["said"] for each in subjects]
    assert said == [[["a"], False, [0]], [["b"], True, [4]]]


@pytest.mark.parametrize("folder", ["v", "v/node_modules", "home"])
def test_no_write_by_an_absolute_path_reaches_the_user(
    write, write_game, play, project, monkeypatch, folder
):
    def everything():
        return {
            path: (path.is_file() and path.read_text(), path.stat().st_mode, path.stat().st_mtime)
            for path in project.rglob("*")
        }

    monkeypatch.setenv("HOME", str(project / "home"))
    write_game("v/game.py", f"GOLD = 1\nF = Path('{project / folder}')")
    for name in "abcde":
        write(f"{folder}/{name}", "mine")
    before = everything()
    actions = {
        "(F / 'a').open('a').write('!') and (F / 'a').read_text()": "mine!",
        "(F / 'saves').mkdir() or (F / 'saves/1').write_text('x')": 1,
        "os.rename(F / 'saves/1', F / 'b') or (F / 'b').read_text()": "x",
        "os.truncate(F / 'c', 2) or (F / 'c').read_text()": "mi",
        "os.chmod(F / 'd', 0o400) or os.stat(F / 'd').st_mode & 0o777": 0o400,
        "os.utime(F / 'd', (5, 5)) or os.stat(F / 'd').st_mtime": 5,
        "os.symlink('a', F / 'link') or (F / 'link').read_text()": "mine!",
        "os.link(F / 'e', 'hard') or Path('hard').write_text('x')": 1,
        "os.system(f\"cd '{F}' && echo x > e && rm a\")": 0,
    }
    with open_subjects("game.py", ["v"]) as (subject,):
        assert play(subject, *actions)["said"] == list(actions.values())
    assert everything() == before


def test_a_training_runs_folder_in_the_project_can_be_written_to(write_game, play, project):
    write_game("game.py", "GOLD = 1")
    Path("run").mkdir()
    with open_subjects("game.py", ["."]) as (subject,):
        play(subject.writing_to(Path("run")), f"Path('{project}/run/model').write_text('x')")
        with pytest.raises(PlayprobeError, match="the game's own folder"):
            subject.writing_to(Path())
    assert Path("run/model").read_text() == "x"


def test_a_program_in_a_playtest_cannot_write_there_either(write, project):
    write("save", "mine")
    write("game.sh", f"echo x > '{project}/save'; echo Saved $(cat '{project}/save'); read a")
    playprobe.playtest("exec:sh game.sh", turns=1, html=False)
    assert "Saved x" in Path("playprobe-out/transcript.jsonl").read_text()
    assert Path("save").read_text() == "mine"


def test_the_list_of_users_gives_the_private_home(write_game, play):
    write_game("game.py", "import pwd\nGOLD = 1")
    with open_subjects("game.py", ["."]) as (subject,):
        listed, variable = play(subject, "pwd.getpwuid(os.getuid())[5]", "os.environ['HOME']")[
            "said"
        ]
    assert listed == variable != os.environ["HOME"]


@needs("javac")
def test_a_jvm_has_the_private_home_and_temporary_folder(write, write_game, play):
    show = 'System.out.print(System.getProperty("user.home")+System.getProperty("java.io.tmpdir"));'
    write("Where.java", f"class Where {{ public static void main(String[] a) {{ {show} }} }}")
    write_game("game.py", "import subprocess\nGOLD = 1")
    ask = "subprocess.check_output(['java', 'Where.java'], text=True).strip()"
    with open_subjects("game.py", ["."]) as (subject,):
        java, own = play(subject, ask, "os.environ['HOME'] + os.environ['TMPDIR']")["said"]
    assert java == own


def test_where_there_can_be_no_watch_variables_are_still_led_and_the_report_says_so(
    packaged, project, tmp_path
):
    """A process can be under only one watch, so this run's workers can get none."""
    paths = _watch.Map(bytes(tmp_path), set(), [], _watch.Treatment.FREE)
    (outer := tmp_path / "outer").mkdir()
    _watch.start(bytes(outer), bytes(outer), bytes(outer / "journal"), bytes(outer / "no"), paths)
    command = [sys.executable, "-m", "playprobe", "check", PYTHON, "--old", "old", "--new", "new"]
    done = subprocess.run(
        [*command, "--steps", "200", "--jobs", "1"],
        env=os.environ | {"PYTHONPATH": f"{project}/new/src"},
        preexec_fn=lambda: _watch.join(bytes(outer)),
    )
    shutil.rmtree(outer)
    assert done.returncode == 1
    assert "could not be watched" in Path("playprobe-out/report.json").read_text()


@pytest.fixture
def snap(write, monkeypatch, project):
    write("bin/snap", f"#!/bin/sh\nexec '{sys.executable}' \"$@\"").chmod(0o755)
    Path("bin/engine").symlink_to("snap")
    monkeypatch.setenv("PATH", f"{project}/bin:{os.environ['PATH']}")
    return "exec:engine main.py"


def test_an_unwatched_game_that_reads_the_users_edited_file_stops_the_run(both, project, snap):
    both("gold.txt", "AMOUNT")
    both("main.py", MAIN.format(head="GOLD = int(open('gold.txt').read())"))
    assert changed_files(check(snap)) == ["gold.txt"]
    both("main.py", MAIN.format(head=f"GOLD = int(open('{project}/new/gold.txt').read())"))
    with pytest.raises(PlayprobeError, match=r"could not be watched.*new/gold\.txt"):
        check(snap)


def test_so_does_one_that_reads_only_its_byte_code(packaged, both, project, snap):
    subprocess.run([sys.executable, "-m", "compileall", "-q", "new/src"], check=True)
    head = f"sys.path.append('{project}/new/src')\nfrom rules import GOLD"
    both("main.py", MAIN.format(head=head))
    with pytest.raises(PlayprobeError, match=r"could not be watched.*/rules\."):
        check(snap)


@pytest.mark.parametrize("home", ["~", '"$HOME"', '"${HOME}"'])
def test_a_build_that_names_the_folder_from_the_home_has_its_own(both, project, monkeypatch, home):
    monkeypatch.setenv("HOME", str(project))
    both("main.py", MAIN.format(head="from made import GOLD"))
    both("gold.txt", "GOLD = AMOUNT")
    report = check(PYTHON, build=f"cp {home}/new/gold.txt {home}/new/made.py")
    assert changed_files(report) == ["gold.txt"]
    assert not Path("new/made.py").exists()


@needs("node")
@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("package.json", '{"dependencies": {"NAME": "AMOUNT.0.0"}}', "release of dice"),
        ("package-lock.json", '{"packages": {"node_modules/NAME": {"version": "AMOUNT"}}}', "dice"),
        ("yarn.lock", "NAME AMOUNT", "other packages in yarn.lock"),
    ],
)
def test_another_release_of_a_node_package_is_not_played_as_the_same(
    both, write, gold, file, text, words
):
    both("main.js", NODE)
    both("package.json", "{}")
    both("packages/rules/index.js", "exports.gold = 1;")
    write("new/node_modules/dice/index.js", "module.exports = 10;")
    Path("new/node_modules/rules").symlink_to("../packages/rules")
    if file.endswith(".json"):
        both(file, text.replace("NAME", "linter"))
        assert gold("exec:node main.js", "old", "new") == [11, 11]
    both(file, text.replace("NAME", "dice"))
    with pytest.raises(PlayprobeError, match=f"version old asks for .*{words}"):
        gold("exec:node main.js", "old", "new")
