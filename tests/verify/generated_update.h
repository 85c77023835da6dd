// A generated game and an update to it, whose true causes are known.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <vector>

#include "playprobe/runtime/random.h"
#include "playprobe/verify/jobs/check.h"
#include "playprobe/verify/local_worker.h"

namespace playprobe::testing {

inline constexpr std::array kOres{"copper", "silver", "amber", "coal",
                                  "jade",   "salt",   "tin",   "zinc"};

// Each edit is to the rule of one action, "mine ORE", which yields so much of that ore.
struct PlantedEdit {
  enum class Kind : std::uint8_t {
    kYield,       // It yields another amount.
    kLateYield,   // The same, but only from the third time on.
    kCrash,       // The second time crashes.
    kHarmless,    // It runs, and changes nothing.
    kUnreachable  // It would change the yield, behind a condition that never holds.
  };

  Kind kind = Kind::kHarmless;
  int old_yield = 0;
  int new_yield = 0;

  bool changes_play() const { return kind < Kind::kHarmless; }
};

using Plan = std::array<PlantedEdit, kOres.size()>;

inline Plan random_plan(std::uint64_t seed) {
  Random random(seed);
  Plan plan;
  for (PlantedEdit& edit : plan) {
    edit.kind = static_cast<PlantedEdit::Kind>(random.below(5));
    edit.old_yield = 1 + static_cast<int>(random.below(5));
    edit.new_yield = edit.old_yield + 1 + static_cast<int>(random.below(5));
  }
  return plan;
}

// Edit `i` is on line `i + 1`.
class Mine final : public Game {
 public:
  Mine(Vocabulary& vocabulary, const Plan& plan, EditSet undone)
      : vocabulary_(vocabulary), plan_(plan), undone_(std::move(undone)) {
    for (const char* ore : kOres) vocabulary.actions.intern(std::string("mine ") + ore);
    vocabulary.listed_actions = vocabulary.actions.size();
  }

  void reset(Seed /*seed*/, Outcome& outcome) override {
    state_ = {};
    show(outcome);
  }

  void step(ActionId action, Outcome& outcome) override {
    using enum PlantedEdit::Kind;
    const PlantedEdit& edit = plan_[action];
    const int time = ++state_.times[action];
    const bool runs = edit.kind != kUnreachable && (edit.kind != kLateYield || time >= 3);
    const bool edited = runs && !std::ranges::binary_search(undone_, action);
    const bool yields_more = edited && (edit.kind == kYield || edit.kind == kLateYield);
    state_.stock[action] += yields_more ? edit.new_yield : edit.old_yield;
    ++state_.turn;
    show(outcome);
    CodeMap& code = vocabulary_.code;
    const FunctionId function = code.intern_function("step", "game");
    outcome.trace.add_call(code.intern_call_path(kNoCaller, function));
    if (runs) outcome.trace.add_line(code.intern_line(function, action + 1));
    if (edited && edit.kind == kCrash && time == 2) {
      throw GameCrash({.signature = kOres[action], .summary = kOres[action]});
    }
  }

  std::optional<std::string> snapshot() override {
    return std::string(reinterpret_cast<const char*>(&state_), sizeof state_);
  }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    std::memcpy(static_cast<void*>(&state_), snapshot.data(), sizeof state_);
    show(outcome);
  }

 private:
  struct State {
    std::array<int, kOres.size()> stock{};
    std::array<int, kOres.size()> times{};
    int turn = 0;
  };

  void show(Outcome& outcome) {
    constexpr int kTurns = 24;
    outcome.facts.clear();
    outcome.trace.clear();
    outcome.facts.set(kDone, Value::integer(state_.turn >= kTurns ? 1 : 0));
    for (std::size_t ore = 0; ore < kOres.size(); ++ore) {
      outcome.facts.set(vocabulary_.facts.intern(kOres[ore]), Value::integer(state_.stock[ore]));
    }
  }

  Vocabulary& vocabulary_;
  Plan plan_;
  EditSet undone_;
  State state_;
};

inline JobResult check_plan(const Plan& plan, std::uint64_t seed, std::vector<Note> notes = {}) {
  const auto version = [plan](const std::string& name, const EditSet& undone) {
    const auto host = [=] {
      return Host{[=](Vocabulary& names) { return std::make_unique<Mine>(names, plan, undone); }};
    };
    return Version{name, [=] { return make_local_worker(host); }};
  };
  Update update{.hybrid = [=](const EditSet& undone) { return version("hybrid", undone); }};
  EditSet all;
  for (std::uint32_t i = 0; i < plan.size(); ++i) {
    all.push_back(i);
    update.edits.push_back({.lines = {.runs = {{"game", {i + 1}}}},
                            .numbers = {{1.0 * plan[i].old_yield, 1.0 * plan[i].new_yield}}});
  }
  JobOptions options{.steps = 12'000, .seed = seed};
  options.aims.emplace();
  options.notes = std::move(notes);
  Control control;
  return CheckJob({version("old", all), version("new", {})}, update, options, control).run();
}

}  // namespace playprobe::testing
