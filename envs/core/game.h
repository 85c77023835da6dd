// The one interface through which agents and oracles know a game, whatever it is written in.
//
// A game is a state machine. The seed given to `reset` and the actions since then fix everything
// it shows. It is never sent an action that is not legal, nor any action once the episode is over.
// A failure of its own code is a GameCrash; a mistake in how it was hooked up is an Error.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/core/action_parts.h"
#include "playprobe/envs/core/facts.h"
#include "playprobe/envs/core/fault.h"
#include "playprobe/envs/core/frame.h"
#include "playprobe/envs/core/names.h"
#include "playprobe/envs/core/observation.h"
#include "playprobe/instrumentation/trace/trace.h"

namespace playprobe {

using ActionId = std::uint32_t;
using Seed = std::uint32_t;

inline constexpr std::uint32_t kMaxActions = 100'000;
inline constexpr std::uint32_t kMaxFactNames = 100'000;

// The names behind a game's ids. A game fills it, at once or as names turn up, and only ever adds.
// It outlives the game, and may already hold what an earlier instance of the same game added.
struct Vocabulary {
  Vocabulary() {
    for (const char* name : {"reward", "done", "truncated"}) facts.intern(name);
  }

  // First the game's own list; after those, any free text that a caller has interned.
  Names actions;
  std::uint32_t listed_actions = 0;
  bool free_text = false;  // The game takes any string as an action.
  ActionParts parts;
  // Its snapshots are playprobe's attempt, so one that is not exact is no mistake of its maker's.
  bool automatic_snapshots = false;
  bool check_saves = false;  // It has a `save` and a `load`.
  Names facts;               // Every fact it has shown, zero or not.
  Names tasks;               // The facts that are not zero once a task is done.
  Legend observed;           // Of its own observation.
  CodeMap code;
  // Asks that traces also hold the lines which run as the game is made, or is asked what it shows.
  bool trace_queries = false;
  // Asks that traces hold comparisons. Those on `watched` lines are wanted whatever they cost.
  bool comparisons = false;
  SourceLines watched;
  bool shapes = false;               // Asks for `Outcome::shapes`.
  std::vector<std::string> notices;  // What its user should be told about how it is played.
  std::string origin;                // Where its code was loaded from, known after the first reset.

  bool takes(std::string_view action) const {
    return free_text || actions.find(action) || parts.read(action);
  }
  void add_notice(const std::string& notice) {
    constexpr std::size_t kMaxNotices = 20;
    if (notices.size() < kMaxNotices && std::ranges::find(notices, notice) == notices.end()) {
      notices.push_back(notice);
    }
  }
};

// What a game shows after a reset, a step or a restore. Every such call overwrites all of it.
struct Outcome {
  Facts facts;
  // See shapes.h. Versions are compared on these too, but agents do not see them.
  Facts shapes;
  std::string text;  // What it printed or logged. Empty after a restore, as is the trace.
  Trace trace;
  bool all_legal = true;
  std::vector<ActionId> legal;      // Rising. Ignored if `all_legal`.
  std::vector<std::string> broken;  // The invariants that do not hold now.
  Observation observation;          // The game's own, if it has one and `watch` asked for it.

  bool over() const { return facts[kDone] || facts[kTruncated]; }
  bool allows(ActionId action) const {
    return all_legal || std::binary_search(legal.begin(), legal.end(), action);
  }

  void serialize(auto& archive) {
    archive(facts, shapes, text, trace, trace.comparisons, trace.operand_texts, all_legal, legal,
            broken, observation);
  }
};

// What a learner wants of each Outcome.
struct Watching {
  Sense sense = Sense::kFacts;
  bool details = true;    // Otherwise the game may save time by leaving out the text and the trace.
  bool all_facts = true;  // Otherwise it may leave out those that only repeat its observation.

  bool operator==(const Watching&) const = default;
  void serialize(auto& archive) { archive(sense, details, all_facts); }
};

class Game {
 public:
  Game() = default;
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game() = default;

  virtual void reset(Seed seed, Outcome& outcome) = 0;
  // If it throws a GameCrash, `outcome.trace` holds what ran and the rest is undefined.
  virtual void step(ActionId action, Outcome& outcome) = 0;
  // The same for an action made of parts, which no vocabulary then has to keep.
  virtual void step_by_name(const std::string& /*action*/, Outcome& /*outcome*/) {
    throw Error("this game's actions have no parts");
  }

  // The whole state as bytes that any process running this version can restore, or nothing if
  // this state cannot be saved.
  virtual std::optional<std::string> snapshot() = 0;
  virtual void restore(std::string_view snapshot, Outcome& outcome) = 0;

  // The same in the game's own format, as its players keep it from release to release. `load`
  // comes after a reset. Both may throw a GameCrash.
  virtual std::optional<std::string> save() { return std::nullopt; }
  virtual void load(std::string_view /*saved*/, Outcome& /*outcome*/) {
    throw Error("this version cannot load a save: see docs/how-to/saves.md");
  }

  // A hint, which holds until the next: the actions that will probably be played now, and whether
  // anyone will read their traces. It changes nothing else that the game shows.
  virtual void foresee(std::span<const ActionId> /*actions*/, bool /*traces_read*/) {}

  // From now on, adds to `frames` a picture of each moment: at least one for every reset, step and
  // restore. Null stops that. A game without pictures adds none.
  virtual void film(std::vector<Frame>* /*frames*/) {}
  // Holds from the next reset or restore on. It changes nothing in how the game plays.
  virtual void watch(const Watching& watching) {
    if (watching.sense == Sense::kFrames) throw Error("this game has no frames: observe its state");
  }
};

// Makes one instance of one version of a game, and enters its actions in the vocabulary.
using GameFactory = std::function<std::unique_ptr<Game>(Vocabulary&)>;

}  // namespace playprobe
