// Makes a Game, played by keys or by commands, from a built-in game's Spec (see flat_step.h).
//
// Spec::Display, made from (rules, controls, vocabulary), enters the fact names and tasks, and has
//   facts(state, facts)              all but reward, done and truncated
//   describe(event, text)            appends one line of the log
//   check(state, broken)             appends the invariants that do not hold
// Spec::Commands, made from (rules), has
//   names()
//   legal(state, commands)           appends indices into names(), rising
//   perform(command, keyboard)       presses at least one key
#pragma once

#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "playprobe/envs/batch/canvas.h"
#include "playprobe/envs/batch/flat_step.h"
#include "playprobe/envs/core/game.h"
#include "playprobe/instrumentation/scopes/scope_decoder.h"

namespace playprobe {

enum class Controls : std::uint8_t { kCommands, kKeys };

// What a command plays on. It sees the result of each key press before it chooses the next.
template <class State, class World = NoWorld>
class Keyboard {
 public:
  virtual ~Keyboard() = default;
  virtual const State& state() const = 0;
  virtual const World& world() const = 0;
  // False once the episode is over, after which keys do nothing.
  virtual bool press(std::uint32_t key) = 0;
};

// Describes a failed bounds check, given the calls that led to it.
Fault bounds_fault(const BadIndex& access, const Trace& trace, const CodeMap& code);
// Enters a game's actions so that each one's id is its place in `names`.
void enter_actions(std::span<const std::string> names, Vocabulary& vocabulary);
// Equal in all processes of one build.
Hash hash_bytes(Hash hash, const void* bytes, std::size_t size);

template <class Spec>
class FlatGame final : public Game, private Keyboard<typename Spec::State, typename Spec::World> {
 public:
  using State = typename Spec::State;
  using World = typename Spec::World;
  using Rules = typename Spec::Rules;
  static_assert(std::has_unique_object_representations_v<State> &&
                    (std::is_empty_v<World> ||
                     std::has_unique_object_representations_v<
                         World>)&&std::has_unique_object_representations_v<Rules>,
                "Equal states must be equal bytes: no padding, floats or pointers.");

  FlatGame(const Rules& rules, Controls controls, Vocabulary& vocabulary)
      : rules_(rules),
        code_(vocabulary.code),
        decoder_(vocabulary.code),
        display_(rules_, controls, vocabulary) {
    if (controls == Controls::kCommands) {
      enter_actions(commands_.emplace(rules_).names(), vocabulary);
    } else {
      enter_actions(std::vector<std::string>(std::begin(Spec::kKeys), std::end(Spec::kKeys)),
                    vocabulary);
    }
    actions_ = vocabulary.listed_actions;
    vocabulary.origin = "built in";
  }

  void reset(Seed seed, Outcome& outcome) override {
    std::memset(&now_, 0, sizeof now_);
    Spec::reset(rules_, now_.state, now_.world, seed);
    begin(outcome);
    take_picture();
    show(outcome);
  }

  void step(ActionId action, Outcome& outcome) override {
    if (action >= actions_) {
      throw Error(std::string(Spec::kName) + " has no action number " + std::to_string(action) +
                  ": it has " + std::to_string(actions_));
    }
    begin(outcome);
    now_.tenths = 0;
    if (commands_) {
      commands_->perform(action, static_cast<Keyboard<State, World>&>(*this));
    } else {
      press(action);
    }
    show(outcome);
  }

  std::optional<std::string> snapshot() override {
    const Hash seal = hash_bytes(hash_text(Spec::kName), &now_, sizeof now_);
    std::string bytes(sizeof now_ + sizeof seal, '\0');
    std::memcpy(bytes.data(), &now_, sizeof now_);
    std::memcpy(bytes.data() + sizeof now_, &seal, sizeof seal);
    return bytes;
  }

  void restore(std::string_view snapshot, Outcome& outcome) override {
    // `step` indexes tables by the state, so it must never see one that it did not make.
    // Any version's will do: they share one state, and tables of one size.
    Hash seal = 0;
    const bool whole = snapshot.size() == sizeof now_ + sizeof seal;
    if (whole) std::memcpy(&seal, snapshot.data() + sizeof now_, sizeof seal);
    if (!whole || seal != hash_bytes(hash_text(Spec::kName), snapshot.data(), sizeof now_)) {
      throw Error("this is not a snapshot of " + std::string(Spec::kName));
    }
    std::memcpy(&now_, snapshot.data(), sizeof now_);  // NOLINT(*-data-usage): sized above.
    begin(outcome);
    take_picture();
    show(outcome);
  }

  void film(std::vector<Frame>* frames) override { film_ = frames; }
  void watch(const Watching& watching) override { watching_ = watching; }

  const State& state() const override { return now_.state; }
  const World& world() const override { return now_.world; }
  // The planted bugs that struck in the last step, for scoring. A Game does not show them.
  BugSet fired() const { return fired_; }

 private:
  struct Moment {
    [[no_unique_address]] World world;
    State state;
    std::int32_t tenths;
    std::uint16_t terminated;
    std::uint16_t truncated;
  };

  void begin(Outcome& outcome) {
    outcome_ = &outcome;
    outcome.text.clear();
    outcome.trace.clear();
    outcome.trace.sampled = false;
    fired_ = kNoBugs;
  }

  void take_picture() const {
    if (film_ != nullptr) film_->push_back(Canvas<Spec>::frame(rules_, now_.state));
  }

  bool over() const { return now_.terminated != 0 || now_.truncated != 0; }

  bool press(std::uint32_t key) override {
    if (over()) return false;
    Call calls[Spec::kMaxCalls];
    Turn<Spec, Tracer<Spec::kMaxCalls>, EventLog<typename Spec::Event, Spec::kMaxEvents>> turn(
        rules_, now_.state, now_.world, calls);
    Spec::step(turn, key);
    take_picture();

    fired_ |= turn.result.fired;
    if (watching_.details || turn.result.crashed) {
      decoder_.append({calls, turn.tracer.size()}, turn.tracer.overflow(), outcome_->trace);
    }
    if (turn.result.crashed) {
      throw GameCrash(bounds_fault(turn.result.bad_index, outcome_->trace, code_));
    }
    for (std::uint32_t i = 0; watching_.details && i < turn.log.size; ++i) {
      if (!outcome_->text.empty()) outcome_->text += '\n';
      display_.describe(turn.log.events[i], outcome_->text);
    }
    now_.tenths += turn.result.tenths;
    now_.terminated = turn.result.terminated;
    now_.truncated = turn.result.truncated;
    return !over();
  }

  void show(Outcome& outcome) const {
    outcome.facts.clear();
    outcome.facts.set(kReward, Value::real(now_.tenths / 10.0));
    outcome.facts.set(kDone, Value::integer(now_.terminated));
    outcome.facts.set(kTruncated, Value::integer(now_.truncated));
    display_.facts(now_.state, outcome.facts);
    outcome.broken.clear();
    display_.check(now_.state, outcome.broken);
    outcome.all_legal = !commands_;
    outcome.legal.clear();
    if (commands_) commands_->legal(now_.state, outcome.legal);
    observe(outcome.observation);
  }

  // Commands do the walking, so to them most of the View would be noise, and the facts serve.
  void observe(Observation& seen) const {
    const typename Spec::View& view = now_.state;
    const std::span bytes(reinterpret_cast<const std::uint8_t*>(&view), sizeof view);
    seen.kind = Observation::Kind::kNone;
    if (watching_.sense == Sense::kFrames) {
      seen.kind = Observation::Kind::kFrame;
      seen.frame = Canvas<Spec>::frame(rules_, view);
    } else if (watching_.sense == Sense::kNative) {
      seen.kind = Observation::Kind::kNative;
      seen.native.assign(bytes.begin(), bytes.end());
    } else if (watching_.sense == Sense::kState && !commands_) {
      seen.kind = Observation::Kind::kReadings;
      read_bytes(bytes, seen.readings);
    }
  }

  const Rules rules_;
  const CodeMap& code_;
  ScopeDecoder decoder_;
  typename Spec::Display display_;
  std::optional<typename Spec::Commands> commands_;
  std::uint32_t actions_ = 0;

  Moment now_{};
  BugSet fired_ = kNoBugs;
  std::vector<Frame>* film_ = nullptr;
  Watching watching_;
  Outcome* outcome_ = nullptr;  // That of the call in progress.
};

}  // namespace playprobe
