// What an action was seen to do, and when, by names.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "playprobe/envs/core/script.h"

namespace playprobe {

enum class Test : std::uint8_t { kAtLeast, kAtMost, kIs, kIsNot };

bool passes(Value value, Test test, Value against);
// Rules speak of a text fact that is absent as "".
Value rule_value(const Literal& literal);
Value value_in(const NamedFacts& facts, const std::string& name);

struct Condition {
  std::string fact;
  Test test = Test::kAtLeast;
  Literal value;
  // Each ends with the action, which did not work where only this condition was unmet.
  std::vector<Script> refusals;

  bool holds(const NamedFacts& facts) const;
  void serialize(auto& archive) { archive(fact, test, value, refusals); }
};

// A number is added to the fact, and a text replaces it. The reward is added to zero.
struct Change {
  std::string fact;
  Literal value;

  bool is_text() const { return std::holds_alternative<std::string>(value); }
  double amount() const { return is_text() ? 0 : Value::of(value).number(); }
  // The same fact, moved the same way or set to the same text.
  bool like(const Change& other) const;
  void serialize(auto& archive) { archive(fact, value); }
};

struct Amount {
  double size = 0;
  std::uint32_t count = 0;
  Script witness;  // The shortest known. It ends with the action.

  void serialize(auto& archive) { archive(size, count, witness); }
};

// Mined conditions miss some of what an action needs, so even what always works has a chance
// below 1.
inline constexpr double kReliableChance = 0.8;  // It is taken to always work.
inline constexpr double kLikelyChance = 0.7;    // It is the action's own doing, and no coincidence.
inline constexpr double kPossibleChance = 0.3;  // It is a way to its effect, if not a good one.

// One effect of an action. An effect that comes about in several ways has a rule for each.
struct Rule {
  static constexpr std::size_t kMaxAmounts = 8;

  std::string action;
  Change effect;  // With no fact, the rule says when the action is legal.
  std::vector<Condition> needs;
  std::vector<Change> with;     // What comes with it, such as its cost.
  std::vector<Amount> amounts;  // Most frequent first. A text has one, of size 0.
  std::uint32_t hits = 0;       // Of the samples that met the needs.
  std::uint32_t tries = 0;
  std::vector<std::string> functions;  // Those that ran each time, and not on most steps.

  double chance() const { return tries == 0 ? 1 : static_cast<double>(hits) / tries; }
  bool sure() const { return hits == tries; }
  bool applies(const NamedFacts& facts) const;
  bool gives(double size) const;
  const Script& witness() const { return amounts.front().witness; }
  void serialize(auto& archive) {
    archive(action, effect, needs, with, amounts, hits, tries, functions);
  }
};

const char* sign_of(Test test);
std::string to_string(const Condition& condition);  // "inventory.stone >= 2"
std::string to_string(const Change& change);        // "inventory.stone -2"
std::string to_string(const Rule& rule);

}  // namespace playprobe
