"""Exact traces of compiled games."""

import pytest

C = pytest.mark.parametrize("compiler", ["gcc", "clang"])
CXX = pytest.mark.parametrize("compiler", ["g++", "clang++"])


def stacks(game, action):
    game.step(action)
    return [" ".join(stack[1:]) for stack in game.calls[1:]]


@C
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_static_and_inlined_functions_are_named_in_order(workshop, compiler, level):
    source = """
    static inline __attribute__((always_inline)) int twice(int n) { return 2 * n; }
    static int step(int n) { return twice(n) + 1; }
    int advance(int n) { return n + 2; }
    static int play(int n) { return n == 0 ? step(n) : step(advance(n)) + step(0); }
    """
    game = workshop.open(workshop.compile(source, compiler=compiler, options=level))
    assert stacks(game, "a") == ["play", "play step", "play step twice"]
    assert stacks(game, "b")[:3] == ["play", "play advance", "play step"]
    assert game.facts == {"total": 1 + 7 + 1}


@C
def test_lines_are_those_of_the_branch_taken(workshop, compiler):
    source = """static volatile int seen;
    static int play(int n) {
      seen = 3;
      if (n == 0) {
        seen = 5;
        seen = 6;
      } else if (n == 1) {
        for (int i = 0; i < 3; ++i)
          seen = 9;
      }
      return 11;
    }
    """
    game = workshop.open(workshop.compile(source, compiler=compiler))
    marked = {3, 5, 6, 9, 11}
    for action, lines in {"a": {3, 5, 6, 11}, "b": {3, 9, 11}, "c": {3, 11}}.items():
        game.step(action)
        assert {line for file, line in game.lines if file == "game.c"} & marked == lines


@CXX
def test_cxx_names_have_scopes_and_no_types(workshop, compiler):
    source = """
    #include <algorithm>
    #include <vector>
    namespace town { namespace {
    template <class T> struct Stove {
      int take(T n) const;
      bool operator<(const Stove&) const { return true; }
    };
    template <class T> int Stove<T>::take(T n) const { return n; }
    } }
    static int play(int n) {
      std::vector<int> all{n};
      town::Stove<long> stove;
      return std::count_if(all.begin(), all.end(), [&](int m) { return stove.take(m); }) +
             (stove < stove);
    }
    """
    game = workshop.open(workshop.compile(source, compiler=compiler))
    assert sorted(stacks(game, "a")) == [
        "play",
        "play play::lambda",
        "play play::lambda town::Stove::take",
        "play town::Stove::operator<",
    ]


def test_two_builds_in_different_folders_agree_on_names(workshop):
    first = workshop.open(workshop.farm("one"))
    second = workshop.open(workshop.farm("two", compiler="clang", options="-O2"))
    for game in (first, second):
        game.step("sow"), game.step("reap")
    assert first.calls == second.calls == [["playprobe_step"], ["playprobe_step", "reap"]]
    assert {file for file, _ in first.lines + second.lines} == {"game.c"}


@C
def test_deep_recursion_leaves_room_for_what_follows(workshop, compiler):
    source = """
    static int odd(int n);
    static int even(int n) { return n == 0 ? 1 : odd(n - 1); }
    static int odd(int n) { return n == 0 ? 0 : even(n - 1); }
    static int after(void) { return 0; }
    static int play(int n) { int result = even(50000); return result + after(); }
    """
    game = workshop.open(workshop.compile(source, compiler=compiler))
    deepest = "play even odd even odd"
    assert stacks(game, "a")[-2:] == [deepest, "play after"]
    assert not game.overflow


@C
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_longjmp_leaves_no_frame_behind(workshop, compiler, level):
    source = """
    #include <setjmp.h>
    #define APART static __attribute__((noinline))
    static jmp_buf back;
    APART void inner(void) { longjmp(back, 1); }
    APART void outer(void) { inner(); }
    APART int roomy(void) { volatile char room[4000]; room[0] = 1; return room[0]; }
    APART int play(int n) {
      for (volatile int i = 0; i < 3; ++i) if (!setjmp(back)) outer();
      return roomy();
    }
    """
    game = workshop.open(workshop.compile(source, compiler=compiler, options=level))
    for _ in range(2):
        assert stacks(game, "a") == ["play", "play outer", "play outer inner", "play roomy"]


@CXX
def test_an_exception_leaves_no_frame_behind(workshop, compiler):
    source = """
    static void inner() { throw 1; }
    static void outer() { inner(); }
    static int roomy() { volatile char room[4000]; room[0] = 1; return room[0]; }
    static int play(int n) {
      try { outer(); } catch (int) { return roomy(); }
      return 0;
    }
    """
    game = workshop.open(workshop.compile(source, compiler=compiler))
    assert stacks(game, "a") == ["play", "play outer", "play outer inner", "play roomy"]


def test_other_threads_stay_out_of_the_trace(workshop):
    source = """
    #include <pthread.h>
    static int theirs(int n) { return n % 2; }
    static int ours(int n) { return n % 2; }
    static void* work(void* unused) { for (int i = 0; i < 200000; ++i) theirs(i); return 0; }
    static int play(int n) {
      pthread_t threads[3];
      for (int i = 0; i < 3; ++i) pthread_create(&threads[i], 0, work, 0);
      for (int i = 0; i < 200000; ++i) n += ours(i);
      for (int i = 0; i < 3; ++i) pthread_join(threads[i], 0);
      return n;
    }
    """
    game = workshop.open(workshop.compile(source, options="-pthread"))
    assert stacks(game, "a") == ["play", "play ours"]
    assert game.facts == {"total": 100_000}


def test_a_trace_that_overflows_still_has_every_function(workshop):
    levels = "".join(
        f"static int a{n}(void) {{ return a{n - 1}() + b{n - 1}(); }}\n"
        f"static int b{n}(void) {{ return a{n - 1}() + b{n - 1}(); }}\n"
        for n in range(1, 13)
    )
    source = f"""
    static int a0(void) {{ return 0; }}
    static int b0(void) {{ return 0; }}
    {levels}
    static int last(void) {{ return 0; }}
    static int play(int n) {{ n = a12(); return n + last(); }}
    """
    game = workshop.open(workshop.compile(source))
    assert stacks(game, "a")[-1] == "play last"
    assert game.overflow


def test_the_header_is_strict_c89(workshop):
    source = """#include <playprobe.h>
    void playprobe_actions(playprobe_out* out) { playprobe_name(out, "go"); }
    void playprobe_reset(uint32_t seed) { (void)seed; }
    const char* playprobe_step(int index, const char* action) { (void)index; return action; }
    void playprobe_facts(playprobe_out* out) { playprobe_int_at(out, "cell", 3, 7); }
    """
    game = workshop.open(workshop.compile(source, options="-std=c89 -pedantic -Wall -Werror"))
    game.step("go")
    assert (game.text, game.facts) == ("go", {"cell.3": 7})
