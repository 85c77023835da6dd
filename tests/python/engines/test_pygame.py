"""Games with a main loop: small ones written here, and pygame's Aliens."""

import shutil
import sys
import textwrap
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

import playprobe
from playprobe import PlayprobeError, _core
from playprobe.engines.python import GameCode, python_game

ALIENS_ADAPTER = Path(__file__).parents[3] / "examples" / "pygame_aliens.py"

# `setup` and `frame` are filled in. The game logs what it sees, for a test to read.
LOOP = """\
import random, sys, time
import pygame
pygame.init()
screen = pygame.display.set_mode((40, 30))
clock = pygame.time.Clock()
log = []
{setup}
while True:
    events = pygame.event.get()
{frame}
    pygame.display.flip()
    dt = clock.tick(50)
"""

WALKER = """\
import pygame

def walk(x):
    return x + 1

def main():
    pygame.display.set_mode((40, 30))
    x = 0
    try:
        while x < 6:
            pygame.event.pump()
            if pygame.key.get_pressed()[pygame.K_a]:
                x = walk(x)
            pygame.display.update()
    finally:
        pygame.quit()

if __name__ == "__main__":
    main()
"""


def loop(frame="pass", setup=""):
    frame = textwrap.indent(textwrap.dedent(frame).strip("\n"), "    ")
    return LOOP.format(setup=textwrap.dedent(setup), frame=frame)


def write(folder, files):
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(source))


@pytest.fixture
def open_game(tmp_path, monkeypatch):
    """Opens `source` as main.py. Returns the console that plays it, and the adapter."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    games = []

    def open_source(source, files=None, **members):
        write(tmp_path, {"main.py": source} | (files or {}))
        usual = {"script": "main.py", "keys": ["a"], "frames": 2, "facts": lambda self: {}}
        games.append(type("Game", (playprobe.PygameGame,), usual | members)())
        return _core.Console(python_game(lambda: games[-1], GameCode(tmp_path))), games[-1]

    yield open_source
    for game in games:
        game.close()


@pytest.fixture
def log_of(open_game):
    """Plays actions, and returns what the game logged."""

    def play(source, *actions, **members):
        console, game = open_game(source, **members)
        assert console.reset(0) is None
        for action in actions:
            assert console.step(action) is None
        return game.globals.log

    return play


def test_an_action_holds_its_keys_for_its_frames_and_then_releases_them(log_of):
    source = loop("log.append(pygame.key.get_pressed()[pygame.K_LEFT])")
    assert log_of(source, "left", "wait", keys=["left"]) == [True, True, False, False, False, False]


KEY_EVENTS = loop("""
    for event in events:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            log.append((pygame.event.event_name(event.type), event.unicode))
""")


def test_each_action_sends_its_own_key_events(log_of):
    once = [("KeyDown", ""), ("KeyDown", "A"), ("KeyUp", "A"), ("KeyUp", "")]
    assert log_of(KEY_EVENTS, "shout", "shout", keys={"shout": ["shift", "a"]}) == once * 2


def test_without_frames_after_a_key_stays_down_from_action_to_action(log_of):
    assert log_of(KEY_EVENTS, "a", "a", "wait", frames_after=0) == [
        ("KeyDown", "a"),
        ("KeyUp", "a"),
    ]


def test_a_held_key_repeats_if_the_game_asks_for_that(log_of):
    source = loop(
        "log += [time.monotonic() for event in events if event.type == pygame.KEYDOWN]",
        "pygame.key.set_repeat(100, 40)",
    )
    assert [round(t % 1, 2) for t in log_of(source, "a", frames=9)] == [0.02, 0.12, 0.16]


def test_a_click_moves_presses_and_releases_the_mouse(log_of):
    source = loop("""
        log += [(pygame.event.event_name(event.type), event.pos) for event in events]
        log.append((pygame.mouse.get_pos(), pygame.mouse.get_pressed()[2]))
    """)
    assert log_of(source, "right click 7,9", keys=["right click 7,9"], frames=1) == [
        ("MouseMotion", (7, 9)),
        ("MouseButtonDown", (7, 9)),
        ((7, 9), True),
        ("MouseButtonUp", (7, 9)),
        ((7, 9), False),
    ]


def test_a_game_that_waits_for_events_sees_the_whole_of_each_action(log_of):
    source = """
        import pygame
        log = []
        while True:
            log.append(pygame.event.event_name(pygame.event.wait().type))
            pygame.display.flip()
    """
    assert log_of(source, "wait", "a", frames=1) == ["KeyDown", "TextInput", "KeyUp"]


def test_a_wait_for_events_times_out_on_the_virtual_clock(log_of):
    source = """
        import pygame
        log = []
        while True:
            log.append((pygame.event.wait(40).type, pygame.time.get_ticks()))
    """
    assert log_of(source, "wait", frames=6) == [(0, 56), (0, 96)]


def test_a_loop_that_only_polls_still_has_frames(log_of):
    source = """
        import pygame
        log = []
        while True:
            if (event := pygame.event.poll()).type == pygame.KEYDOWN:
                log.append(event.key)
    """
    assert log_of(source, "a", "a") == [ord("a")] * 2


def test_events_can_be_posted_blocked_and_taken_by_type(log_of):
    setup = """
        pygame.event.set_blocked(None)
        pygame.event.set_allowed([pygame.USEREVENT, pygame.KEYUP])
        for kind in (pygame.USEREVENT, pygame.QUIT, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind))
        log += [pygame.event.peek(pygame.QUIT), len(pygame.event.get(pygame.USEREVENT))]
    """
    assert log_of(loop("log.append(len(events))", setup), "a") == [False, 1, 1, 0, 1]


def test_every_clock_follows_virtual_time(log_of):
    setup = """
        from time import perf_counter
        clocks = (time.time, time.monotonic, perf_counter, lambda: pygame.time.get_ticks() / 1000)
        before = [read() for read in clocks]
        time.sleep(3600), pygame.time.wait(1000), pygame.time.delay(500)
        log += [read() - then for read, then in zip(clocks, before)]
        clock.tick()
    """
    assert log_of(loop("log.append(clock.get_time())", setup), "a") == [3601.5] * 4 + [
        3601500,
        20,
        20,
    ]


def test_the_rest_of_the_process_keeps_real_time_but_the_games_functions_do_not(open_game):
    real = time.time()
    console, game = open_game(loop(setup="def date(): return time.time()"))
    console.reset(0)
    assert int(game.globals.date()) == 1_700_000_000
    assert time.time() >= real


def test_waiting_for_another_process_takes_no_virtual_time(log_of):
    setup = """
        import subprocess
        subprocess.run(["sleep", "0.05"], timeout=60)
        log.append(pygame.time.get_ticks())
    """
    assert log_of(loop(setup=setup)) == [0]


def test_a_busy_wait_on_the_clock_ends(log_of):
    source = loop("end = time.time() + 2\nwhile time.time() < end: pass\nlog.append(1)")
    assert log_of(source, "a") == [1, 1, 1]


def test_timers_fire_on_virtual_time(log_of):
    source = loop(
        "log += [(e.type - pygame.USEREVENT, pygame.time.get_ticks()) for e in events]",
        "pygame.time.set_timer(pygame.USEREVENT, 60)\n"
        "pygame.time.set_timer(pygame.event.Event(pygame.USEREVENT + 1), 30, loops=1)",
    )
    assert log_of(source, "wait", frames=9) == [(1, 40), (0, 60), (0, 120), (0, 180)]


def test_sounds_and_music_take_virtual_time(log_of):
    setup = """
        import wave, numpy
        with wave.open("beep.wav", "wb") as file:
            file.setparams((1, 2, 44100, 0, "NONE", ""))
            file.writeframes(bytes(2 * 4410))
        pygame.mixer.music.load("beep.wav")
        pygame.mixer.music.set_endevent(pygame.USEREVENT)
        pygame.mixer.music.play(1)
        channel = pygame.mixer.Sound("beep.wav").play()
        while channel.get_busy():
            pygame.time.wait(10)
        log.append(pygame.time.get_ticks())
        pygame.mixer.Channel(3).play(pygame.sndarray.make_sound(numpy.zeros((9, 2), "int16")), -1)
    """
    source = loop(
        "log += [(pygame.time.get_ticks(), pygame.mixer.get_busy()) for e in events]", setup
    )
    assert log_of(source, "wait", frames=9) == [100, (200, True)]


@pytest.mark.parametrize(
    "draw",
    [
        "random.random()",
        "random.seed() or random.random()",
        "random.seed(time.time()) or random.random()",
        "random.Random().random()",
        "numpy.random.rand()",
        "numpy.random.seed() or numpy.random.rand()",
        "numpy.random.default_rng().random()",
    ],
)
def test_chance_follows_from_the_seed(open_game, draw):
    console, _ = open_game(
        loop(setup=f"import numpy\nx = {draw}"), facts=lambda self: {"x": self.globals.x}
    )
    first, second, again = (console.reset(seed) or console.facts["x"] for seed in (1, 2, 1))
    assert first == again != second


def test_a_sprite_lists_its_groups_in_the_order_that_it_joined_them(log_of):
    setup = """
        groups = [pygame.sprite.Group() for _ in range(30)]
        sprite = pygame.sprite.Sprite(*groups)
        sprite.remove(groups[3])
        log += map(groups.index, sprite.groups())
    """
    assert log_of(loop(setup=setup)) == [0, 1, 2, *range(4, 30)]


def test_no_module_or_picture_keeps_its_state_across_resets(open_game):
    setup = """
        from parts import counter
        counter.starts += 1
        picture = pygame.image.load("dot.ppm")
        picture.fill((10, 0, 0), special_flags=pygame.BLEND_ADD)
    """
    console, _ = open_game(
        loop(setup=setup),
        {"parts/counter.py": "starts = 0", "dot.ppm": "P6 1 1 255 ABC"},
        facts=lambda self: {
            "starts": self.globals_of("parts.counter").starts,
            "red": self.globals.picture.get_at((0, 0)).r,
        },
    )
    for _ in range(3):
        console.reset(0)
        assert console.facts == {"starts": 1, "red": ord("A") + 10}


@pytest.mark.parametrize(
    ("ending", "text"),
    [
        ("pygame.quit()", ""),
        ("pygame.quit(); sys.exit()", ""),
        ("quit()", ""),
        ("break", ""),
        ("sys.exit('You lose')", "You lose"),
        ("print('Bye'); sys.exit(3)", "Bye\nexit status 3"),
    ],
)
def test_quitting_ends_the_episode(open_game, ending, text):
    console, _ = open_game(loop(f"if events: {ending}"))
    for _ in range(2):
        assert (console.reset(0), console.step("wait"), console.over) == (None, None, False)
        assert (console.step("a"), console.over, console.text) == (None, True, text)


@pytest.mark.parametrize(
    "what",
    [
        {},
        {"function": "main"},
        {"script": None, "module": "main"},
        {"script": None, "module": "main", "function": "main"},
        {"script": None, "module": "walker"},
    ],
)
def test_the_locals_of_the_main_loop_are_facts_even_once_it_has_returned(open_game, what):
    package = {"walker/__init__.py": "", "walker/__main__.py": WALKER}
    console, game = open_game(WALKER, package, facts=lambda self: {"x": self.locals.x}, **what)
    for _ in range(2):
        console.reset(0)
        assert (game.running[-1], game.globals.walk(1)) == ("main", 2)
        seen = [console.step("a") or console.facts for _ in range(3)]
        assert seen == [{"x": 2}, {"x": 4}, {"x": 6, "done": 1}]


def test_a_loop_in_a_coroutine_is_played(log_of):
    source = """
        import asyncio, pygame
        log = []
        async def main():
            while True:
                log.extend(event.key for event in pygame.event.get(pygame.KEYDOWN))
                pygame.display.flip()
                await asyncio.sleep(3600)
        asyncio.run(main())
    """
    assert log_of(source, "a") == log_of(source, "a") == [ord("a")]


def test_a_game_that_catches_everything_can_still_be_reset(open_game):
    source = """
        import pygame
        while True:
            try:
                pygame.event.get()
                pygame.display.flip()
            except:
                pass
    """
    console, _ = open_game(source)
    assert [console.reset(0), console.step("a"), console.reset(0), console.step("a")] == [None] * 4


def test_an_adapter_can_play_past_a_title_screen(log_of):
    def reset(self, seed):
        playprobe.PygameGame.reset(self, seed)
        self.hold("return", frames=1)

    setup = "while pygame.event.wait().type != pygame.KEYUP: pass\nlog.append(sys.argv[1:])"
    assert log_of(loop(setup=setup), reset=reset, arguments=["--easy"]) == [["--easy"]]


def test_the_frame_is_the_screen_and_a_rectangle_is_a_fact(open_game):
    console, game = open_game(
        loop("box = screen.fill('red', (5, 2, 1, 1))"),
        facts=lambda self: {"box": self.globals.get("box")},
    )
    console.reset(0)
    console.step("a")
    picture = game.frame()
    assert (picture.shape, picture[2, 5].tolist(), picture.sum()) == ((30, 40, 3), [255, 0, 0], 255)
    assert console.facts == {"box.0": 5, "box.1": 2, "box.2": 1, "box.3": 1}
    console.reset(0)
    assert not game.frame().any()


def test_the_frame_is_what_was_last_shown_and_not_a_half_drawn_screen(open_game):
    console, game = open_game(loop("screen.fill('white')") + "    screen.fill('black')")
    console.reset(0)
    assert not game.frame().any()
    console.step("a")
    assert game.frame().all()


def test_drawing_can_be_skipped(open_game):
    console, game = open_game(loop("screen.fill('red')"), draw=False)
    console.reset(0)
    console.step("a")
    assert game.globals.screen.get_at((0, 0)) == (0, 0, 0)
    with pytest.raises(PlayprobeError, match="draw = False"):
        game.frame()


@pytest.mark.parametrize("traced_from_the_start", [True, False])
def test_each_step_traces_the_main_loop_and_what_it_calls(open_game, traced_from_the_start):
    console, _ = open_game(WALKER, frames=1, frames_after=0)
    console.trace(traced_from_the_start)
    console.reset(0)
    console.trace(True)
    for _ in range(2):
        console.step("a")
        assert console.calls == [["<module>"], ["<module>", "main"], ["<module>", "main", "walk"]]
        assert sorted(line for _, line in console.lines) == [4, 10, 11, 12, 13, 14]
        console.step("wait")
        assert sorted(line for _, line in console.lines) == [10, 11, 12, 14]


def test_a_reset_traces_nothing_of_the_episode_that_it_ends(open_game):
    console, _ = open_game(WALKER)
    first = console.reset(0) or console.lines
    console.step("a")
    assert (console.reset(0) or console.lines) == first


def test_there_are_no_snapshots_and_no_notice_about_that(open_game):
    console, _ = open_game(WALKER)
    console.reset(0)
    assert (console.snapshot(), console.notices) == (None, [])


def test_an_exception_is_a_crash_on_the_games_line(open_game):
    console, _ = open_game(WALKER.replace("x + 1", "x + pygame.image.load('gone.png')"))
    console.reset(0)
    _, summary, detail = console.step("a")
    assert summary == "FileNotFoundError in walk, main.py:4"
    assert [line.split()[-1] for line in detail.splitlines() if line.startswith("  File")] == [
        "<module>",
        "main",
        "walk",
    ]
    assert console.reset(0) is None


def test_an_exit_with_a_complaint_before_the_loop_is_a_crash(open_game):
    console, _ = open_game(loop(setup="sys.exit('no images')"))
    assert console.reset(0)[1] == "SystemExit in <module>, main.py:7"


NEVER_POLLS = """
    import pygame
    while True:
        try:
            pygame.display.flip()
        except Exception:
            pass
"""


@pytest.mark.parametrize(
    ("source", "members", "message"),
    [
        (WALKER, {"keys": ["spcae"]}, "no key 'spcae' \\(did you mean 'space'"),
        (WALKER, {"keys": {"one": 1}}, "no key with the code 1"),
        (WALKER, {"keys": {}}, "`keys` must say what each action presses"),
        (WALKER, {"frames": 0}, "`frames` is 0"),
        (WALKER, {"script": None}, "say what to run"),
        (WALKER, {"script": "src/main.py"}, "no script src/main.py \\(did you mean main.py"),
        (WALKER, {"script": textwrap.__file__}, "lies outside the version"),
        (WALKER, {"script": None, "module": "absent.main"}, "no module absent.main"),
        (WALKER, {"script": None, "module": "pygame.examples.aliens"}, "outside the version"),
        (WALKER, {"function": "run"}, "main.py has no function `run`"),
        (WALKER, {"facts": lambda self: {"y": self.locals.y}}, "no `y` in main or <module>.*has x"),
        ("def main(): pass", {}, 'ended without asking pygame for events.*function = "main"'),
        (NEVER_POLLS, {}, "without asking for events, so no key can reach it"),
        ("import pygame\npygame.display.set_mode((9, 9), pygame.OPENGL)", {}, "OpenGL"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_mistake_in_the_adapter_is_an_error_that_names_it(open_game, source, members, message):
    with pytest.raises(PlayprobeError, match=message):
        open_game(source, **members)[0].reset(0)


WALKER_ADAPTER = """
    import playprobe

    class Game(playprobe.PygameGame):
        {}
        keys = ["a"]

        def facts(self):
            return dict(x=self.locals.x)
"""


def test_a_module_is_taken_from_each_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"adapter.py": WALKER_ADAPTER.format("module = 'walker.play'")}
    for version, source in (("old", WALKER), ("new", WALKER.replace("x + 1", "x + 2"))):
        files |= {f"{version}/lib/walker/__init__.py": "", f"{version}/lib/walker/play.py": source}
    write(tmp_path, files)
    report = playprobe.check("adapter.py", "old", "new", steps=200, jobs=2)
    assert report.findings[0].summary.startswith("`a`: ")
    assert "x 6, was 4" in report.findings[0].summary


def test_a_script_beside_the_adapter_does_not_stand_in_for_a_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adapter = WALKER_ADAPTER.format("script = 'main.py'")
    write(tmp_path, {"adapter.py": adapter, "main.py": WALKER, "old/x": "", "new/x": ""})
    with pytest.raises(PlayprobeError, match="every version would play the same file"):
        playprobe.check("adapter.py", "old", "new", steps=200, jobs=2)


@pytest.fixture
def check_aliens(tmp_path, monkeypatch):
    """Checks pygame's Aliens against a copy of it, with the edits given."""
    monkeypatch.chdir(tmp_path)
    examples = Path(find_spec("pygame").origin).parent / "examples"

    def check(edits):
        source = (examples / "aliens.py").read_text()
        write(tmp_path, {"old/aliens.py": source})
        for before, after in edits.items():
            assert source.count(before) == 1
            source = source.replace(before, after)
        write(tmp_path, {"new/aliens.py": source})
        for version in ("old", "new"):
            shutil.copytree(examples / "data", tmp_path / version / "data")
        return playprobe.check(ALIENS_ADAPTER, "old", "new", steps=3000, jobs=2)

    return check


def test_two_copies_of_aliens_raise_no_alarm(check_aliens):
    report = check_aliens({})
    assert (report.status, report.findings, report.known_faults) == (0, [], [])
    assert (report.masked, report.unconfirmed, report.notices) == ([], [], [])
    assert report.metrics["steps_compared"] > 500


def test_a_third_shot_in_aliens_is_found_and_replays(check_aliens):
    report = check_aliens({"MAX_SHOTS = 2": "MAX_SHOTS = 3"})
    finding = report.findings[0]
    assert ({"fact": "shots", "old": 2, "new": 3} in finding.differences, finding.steps) == (
        True,
        3,
    )
    scenario = report.path.parent / finding.scenario
    assert [playprobe.replay(scenario, at).status for at in ("old", "new")] == [0, 1]
