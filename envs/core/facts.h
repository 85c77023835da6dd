// What a game shows of its state: named values, where an absent one is zero.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "playprobe/runtime/hash.h"

namespace playprobe {

using FactId = std::uint32_t;

// Every game has these three facts, under these ids. The reward is that of the last step.
inline constexpr FactId kReward = 0;
inline constexpr FactId kDone = 1;
inline constexpr FactId kTruncated = 2;

// A value as people read it. Booleans are 0 and 1.
using Literal = std::variant<std::int64_t, double, std::string>;

// A value as search handles it: text is reduced to its hash. `==` is exact; see `same`.
struct Value {
  enum class Kind : std::uint8_t { kInteger, kReal, kText };

  Kind kind = Kind::kInteger;
  std::int64_t bits = 0;

  static constexpr Value integer(std::int64_t n) { return {Kind::kInteger, n}; }
  static constexpr Value real(double x) {
    return x == 0 ? Value{} : Value{Kind::kReal, std::bit_cast<std::int64_t>(x)};
  }
  static constexpr Value text(std::string_view s) {
    return {Kind::kText, static_cast<std::int64_t>(hash_text(s))};
  }
  static Value of(const Literal& literal);

  bool is_text() const { return kind == Kind::kText; }
  // Only for values that are not text.
  double number() const {
    return kind == Kind::kReal ? std::bit_cast<double>(bits) : static_cast<double>(bits);
  }
  Hash hash() const { return mix(static_cast<Hash>(kind), static_cast<std::uint64_t>(bits)); }
  explicit operator bool() const { return *this != Value{}; }

  bool operator==(const Value&) const = default;
  void serialize(auto& archive) { archive(kind, bits); }
};

// Whether two values count as equal: integers and text exactly, floats to one part in a million
// (or 1e-9 near zero). NaN equals NaN.
bool same(Value a, Value b);

// One fact before and after a step. Before a reset it is zero.
struct Transition {
  Value before;
  Value after;
};

// Whether two plays of a step leave a fact the same. Beyond `same`, floats may move apart only by
// what is small beside that step's own change, so a large balance does not hide a small fee.
bool same_result(const Transition& a, const Transition& b);
// Whether a step changed a fact by more than rounding.
inline bool moved(Value before, Value after) {
  return !same_result({before, before}, {before, after});
}

// "3", "0.25" or "'raw'", for messages.
std::string to_string(const Literal& literal);
// The same with every digit of a float.
std::string in_full(const Literal& literal);

struct Fact {
  FactId id = 0;
  Value value;

  bool operator==(const Fact&) const = default;
  void serialize(auto& archive) { archive(id, value); }
};

struct FactChange {
  FactId id = 0;
  Value before;
  Value after;
};

// The facts of one moment that are not zero, in order of id. Reusing one allocates nothing.
class Facts {
 public:
  void clear() {
    facts_.clear();
    spellings_.clear();
    characters_.clear();
  }

  // Set each fact at most once after `clear`. Rising ids are fastest.
  void set(FactId id, Value value) {
    if (!value) return;
    if (facts_.empty() || facts_.back().id < id) {
      facts_.push_back({id, value});
    } else {
      insert({id, value});
    }
  }
  void set_text(FactId id, std::string_view text) { set_text(id, text, Value::text(text)); }
  // For a game that has `Value::text(text)` at hand.
  void set_text(FactId id, std::string_view text, Value value);
  void set_literal(FactId id, const Literal& literal);

  // Adds numbers under ids that it does not hold yet.
  void merge(const Facts& numbers);

  void erase_if(auto&& unwanted) {
    std::erase_if(facts_, [&](const Fact& fact) { return unwanted(fact.id); });
  }

  // Drops the facts that are `outdated`, and adds `others`, which are all among those.
  void replace(auto&& outdated, const Facts& others) {
    erase_if(outdated);
    merge(others);
    const std::string characters = std::exchange(characters_, others.characters_);
    for (const Spelling& spelling : std::exchange(spellings_, others.spellings_)) {
      if (outdated(spelling.id)) continue;
      spellings_.push_back(
          {spelling.id, static_cast<std::uint32_t>(characters_.size()), spelling.size});
      characters_.append(characters, spelling.start, spelling.size);
    }
  }

  Value operator[](FactId id) const;
  Literal literal(FactId id) const;
  std::span<const Fact> all() const { return facts_; }

  // Replaces `changes` by the facts whose value is not exactly that in `before`.
  void changes_since(const Facts& before, std::vector<FactChange>& changes) const;

  bool operator==(const Facts& other) const { return facts_ == other.facts_; }
  void serialize(auto& archive) { archive(facts_, spellings_, characters_); }

 private:
  // Where in `characters_` a text fact is spelled out.
  struct Spelling {
    FactId id = 0;
    std::uint32_t start = 0;
    std::uint32_t size = 0;

    void serialize(auto& archive) { archive(id, start, size); }
  };

  void insert(Fact fact);

  std::vector<Fact> facts_;
  std::vector<Spelling> spellings_;
  std::string characters_;
};

}  // namespace playprobe
