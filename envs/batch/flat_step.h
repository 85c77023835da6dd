// What the `step` of a built-in game is written against. All of it compiles as device code.
//
// A built-in game is a struct, here called its Spec, from which FlatGame makes a Game and
// FlatBatch a Batch. For play, on host and device:
//
//   Rules, Event                     flat structs without padding, as are the next three.
//                                    Rules is one version's tables
//   View                             what a player sees. Its bytes are the observation
//   State                            derives from View. Every step works on it, so keep it small
//   World                            the rest, of which a step touches little; or NoWorld
//   kKeys                            the names of its keys
//   kMaxCalls, kMaxEvents            what one key press can record
//   reset(rules, state, world, seed)
//   step(turn, key)                  one key press; allocates nothing and formats no text
//   Picture                          kRows, kColumns, patch(rules, view, column, row), and on the
//                                    host atlas(); see canvas.h
//
// And on the host alone:
//
//   kName, kVersions                 its folder under envs/, and the number of its last version
//   rules(version, bugs)             leaves out the bugs that this version is too early for
//   Display, Commands                see flat_game.h
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "playprobe/instrumentation/scopes/scope.h"

namespace playprobe {

// One bit for each of a game's planted bugs.
using BugSet = std::uint32_t;
inline constexpr BugSet kNoBugs = 0;
inline constexpr BugSet kAllBugs = ~kNoBugs;
PLAYPROBE_HD constexpr BugSet bit_of(auto bug) { return BugSet{1} << static_cast<unsigned>(bug); }

template <class Spec>
inline constexpr std::uint32_t kKeysOf = std::size(Spec::kKeys);

struct NoWorld {};

// As `world = {}`, which on a GPU would first build a whole empty world on the thread's stack.
template <class World>
PLAYPROBE_HD void clear(World& world) {
  static_assert(alignof(World) == alignof(AnyChunk));
  for (std::size_t i = 0; i < sizeof world / sizeof(AnyChunk); ++i) {
    reinterpret_cast<AnyChunk*>(&world)[i] = {};
  }
}

// A random number that depends on its arguments alone. Give each kind of chance its own `stream`
// and count its draws in the state: a version that draws more of one kind then shifts no other.
PLAYPROBE_HD constexpr std::uint32_t draw(std::uint32_t seed, std::uint32_t stream,
                                          std::uint32_t counter) {
  std::uint64_t x = ((std::uint64_t{seed} << 32U) | counter) * 0x9e3779b97f4a7c15ULL +
                    (stream + 1ULL) * 0xd1b54a32d192ed03ULL;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
  return static_cast<std::uint32_t>(x >> 32U);
}

// A failed bounds check. Device code cannot throw, so a crash is a value.
struct BadIndex {
  FunctionKey function = 0;
  std::uint32_t line = 0;
  int index = 0;
  int size = 0;
};

struct StepResult {
  std::int32_t tenths = 0;  // The reward, in units that add up exactly.
  bool terminated = false;
  bool truncated = false;
  bool crashed = false;
  BadIndex bad_index;  // If `crashed`.
  BugSet fired = kNoBugs;
};

// Collects the events of a key press, for a Game to put into words.
template <class Event, std::uint32_t Capacity>
struct EventLog {
  PLAYPROBE_HD void add(const Event& event) {
    if (size < Capacity) events[size++] = event;
  }
  Event events[Capacity];
  std::uint32_t size = 0;
};

struct NoLog {
  PLAYPROBE_HD void add(const auto& /*event*/) {}
};

// Everything that one key press reads and writes.
template <class Spec, class AnyTracer, class Log>
struct Turn {
  PLAYPROBE_HD Turn(const typename Spec::Rules& version, typename Spec::State& now,
                    typename Spec::World& where, Call* calls)
      : rules(version), state(now), world(where), tracer(calls) {}

  // Whether a planted bug strikes, given that the game is in the situation that it needs.
  PLAYPROBE_HD bool bug(auto which) {
    const BugSet bit = rules.bugs & bit_of(which);
    result.fired |= bit;
    return bit != 0;
  }

  PLAYPROBE_HD bool in_bounds(const BadIndex& access) {
    if (access.index >= 0 && access.index < access.size) return true;
    result.crashed = true;
    result.bad_index = access;
    return false;
  }

  const typename Spec::Rules& rules;
  typename Spec::State& state;
  typename Spec::World& world;
  AnyTracer tracer;
  Log log;
  StepResult result;
};

}  // namespace playprobe

// Whether `index` is within `size`. If not the game has crashed, and the step should return.
#define PLAYPROBE_IN_BOUNDS(turn, index, size) \
  (turn).in_bounds({PLAYPROBE_THIS_FUNCTION, __LINE__, index, size})
