"""What the tracer records of a Python game."""

import os
import sys

import pytest

from playprobe import _core
from playprobe.engines.python import GameCode, load_game_file, python_game

ADAPTER = """
    import rules

    class Game:
        actions = [name for name in vars(rules) if name.startswith("do_")]
        def reset(self, seed): pass
        def step(self, action): getattr(rules, action)()
        def facts(self): return {"asked": rules.ask() if hasattr(rules, "ask") else 0}
"""


@pytest.fixture
def play(open_version):
    def play_rules(rules, *actions):
        console = open_version(ADAPTER, inside=False, rules=rules)
        console.reset(0)
        for action in actions:
            assert console.step(action) is None
        return console

    return play_rules


def stacks(console):
    return [" > ".join(stack) for stack in console.calls]


def test_a_step_yields_its_calls_in_order_and_each_line_once(play):
    rules = """
        class Furnace:
            def take(self, full):
                if full:
                    return 1
                return 0
        def do_take():
            for _ in range(2):
                Furnace().take(False)
        def ask():
            return 1
    """
    console = play(rules, "do_take", "do_take")
    assert stacks(console) == ["do_take", "do_take > Furnace.take", "do_take > Furnace.take"]
    assert console.lines == [("rules.py", line) for line in (7, 8, 3, 5)]


def test_foreign_frames_are_left_out_but_what_they_call_back_is_not(play):
    rules = """
        import copy
        class Chest:
            def __deepcopy__(self, memo):
                return self
        def do_copy():
            copy.deepcopy([[Chest()]])
            after()
        def after(): pass
    """
    console = play(rules, "do_copy", "do_copy")
    assert stacks(console) == ["do_copy", "do_copy > Chest.__deepcopy__", "do_copy > after"]
    assert [line for _, line in console.lines] == [6, 4, 7, 8]


def test_generators_and_exceptions_leave_the_stack_intact(play):
    rules = """
        def leaf(): pass
        def waves():
            try:
                yield
                leaf()
                yield
            finally:
                leaf()
        def fail():
            raise ValueError
        def do_all():
            running = waves()
            next(running)
            leaf()
            next(running)
            try:
                fail()
            except ValueError:
                running.close()
            leaf()
    """
    assert [stack[1:] for stack in play(rules, "do_all").calls] == [
        [],
        ["waves"],
        ["leaf"],
        ["waves"],
        ["waves", "leaf"],
        ["fail"],
        ["waves"],
        ["waves", "leaf"],
        ["leaf"],
    ]


def test_an_exception_that_a_library_throws_into_a_generator_is_followed(play):
    rules = """
        import contextlib
        @contextlib.contextmanager
        def forgiving():
            try:
                yield
            except KeyError:
                forgiven = True
        def do_fail():
            with forgiving():
                raise KeyError
    """
    console = play(rules, "do_fail")
    assert stacks(console) == ["do_fail", "do_fail > forgiving", "do_fail > forgiving"]
    assert ("rules.py", 7) in console.lines


def test_a_comprehension_counts_as_the_function_around_it(play):
    rules = """
        def worth(n): return n
        def do_sum():
            return sum(
                worth(n) for n in [m for m in range(1)]
            )
    """
    assert stacks(play(rules, "do_sum")) == ["do_sum", "do_sum > worth"]


def test_recursion_makes_few_call_paths_and_a_loop_crowds_out_no_later_call(play):
    rules = """
        def leaf(): pass
        def flood(depth):
            if depth:
                flood(depth - 1)
                flood(depth - 1)
        def do_flood():
            flood(4)
            leaf()
        def do_flood_far():
            flood(12)
            leaf()
    """
    console = play(rules, "do_flood_far")
    assert len(console.calls) < 2048
    assert stacks(console)[-1] == "do_flood_far > leaf"
    console.step("do_flood")
    assert len(console.calls) == 33
    assert stacks(console)[-1] == "do_flood > leaf"
    assert max(map(len, console.calls)) == 3


def test_a_game_that_raises_the_recursion_limit_can_use_it(play):
    rules = """
        import sys
        sys.setrecursionlimit(300_000)
        def descend(depth): return depth and descend(depth - 1)
        def do_descend(): descend(200_000)
    """
    limit = sys.getrecursionlimit()
    try:
        assert stacks(play(rules, "do_descend"))[1] == "do_descend > descend"
    finally:
        sys.setrecursionlimit(limit)


def test_a_crash_keeps_what_ran_and_the_next_trace_starts_clean(play):
    rules = """
        def fail(): raise KeyError
        def do_fail(): fail()
        def do_overflow(): do_overflow()
        def do_rest(): pass
    """
    console = play(rules)
    assert console.step("do_fail")
    assert stacks(console) == ["do_fail", "do_fail > fail"]
    assert console.step("do_overflow")
    console.step("do_rest")
    assert stacks(console) == ["do_rest"]


def test_other_threads_are_not_traced(play):
    rules = """
        import threading
        def music(): pass
        def do_play():
            thread = threading.Thread(target=music)
            thread.start()
            thread.join()
            music()
    """
    assert stacks(play(rules, "do_play")) == ["do_play", "do_play > music"]


def test_a_debuggers_trace_function_is_put_back(play):
    def debugger(frame, event, argument):
        return None

    console = play("def do_rest(): pass")
    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        console.step("do_rest")
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)
    assert stacks(console) == ["do_rest"]


def test_a_forked_child_goes_on_tracing(play):
    console = play("def do_rest(): pass\ndef do_run(): pass", "do_rest")
    if (child := os.fork()) == 0:
        console.step("do_run")
        os._exit(0 if stacks(console) == ["do_run"] else 1)
    assert os.waitpid(child, 0)[1] == 0


def test_ids_stay_valid_when_a_new_instance_takes_over_the_vocabulary(play):
    console = play("def do_a(): pass\ndef do_b(): pass", "do_a")
    console.reopen()
    console.reset(0)
    console.step("do_b")
    assert (stacks(console), console.lines) == (["do_b"], [("rules.py", 2)])
    assert console.actions == ["do_a", "do_b"]


def test_packages_are_named_from_their_parent_and_an_inner_environment_is_foreign(
    tmp_path, write, monkeypatch
):
    installed = tmp_path / ".venv/site-packages"
    write(installed / "rules/__init__.py", "import dice\ndef do_roll(): dice.roll()")
    write(installed / "dice.py", "def roll(): pass")
    monkeypatch.syspath_prepend(installed)
    make = load_game_file(write("adapter.py", ADAPTER))
    folder_only = _core.Console(python_game(make, GameCode(tmp_path)))
    with_package = _core.Console(python_game(make, GameCode(tmp_path, (installed / "rules",))))
    for console in (folder_only, with_package):
        console.reset(0)
        console.step("do_roll")
    assert {file for file, _ in folder_only.lines} == {"adapter.py"}
    assert {file for file, _ in with_package.lines} == {"adapter.py", "rules/__init__.py"}
