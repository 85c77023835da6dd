// What looked wrong on one step, without the values that would set each sighting of it apart.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/core/facts.h"
#include "playprobe/envs/core/fault.h"
#include "playprobe/envs/core/script.h"

namespace playprobe {

// The two sides of a comparison. kOld may be a hybrid. A job on one version calls it kNew.
enum Side : std::uint8_t { kOld, kNew };
constexpr Side other(Side side) { return side == kOld ? kNew : kOld; }
template <class T>
using Both = std::array<T, 2>;

// The name under which printed text is masked and reported.
inline constexpr std::string_view kTextName = "<text>";

// A fact's name with its indices blanked, so that "grid.3.4" and "grid.0.1" count as one thing.
std::string family_of(std::string_view fact);

// Stands for a change of some fact of a family, by its amount or its new text. 0 for no change.
Hash event_of(Hash family, Value before, Value after);

// How the sides differ in one family of facts.
struct Gap {
  std::string family;
  Hash size = 0;        // Of the difference, without its sign. 0 if several of its facts differ.
  Both<Hash> events{};  // What the step did to it on each side.

  void serialize(auto& archive) { archive(family, size, events); }
};

// One fact around one step, on both sides.
struct FactPair {
  std::string_view name;
  Both<Value> before;
  Both<Value> after;
};

// In order of family.
std::vector<Gap> gaps_of(std::span<const FactPair> differing);

struct Symptom {
  enum class Kind : std::uint8_t {
    kFacts,
    kText,        // Only the printed text differs.
    kLegal,       // Only what may be played next differs.
    kLoneAction,  // Only `side` has the action.
    kFault,       // `side` has the `fault`.
  };

  Kind kind = Kind::kFacts;
  Side side = kNew;
  std::string action;  // Empty at the reset, and where it does not matter.
  std::vector<Gap> gaps;
  // For a broken invariant: the step's functions that seldom run, the rarest first.
  std::vector<std::string> context;
  Fault fault;
  bool compared = false;  // The other side played this step too, and did not have the fault.
  bool restored = false;  // The old side took this step from a snapshot of the new.

  Hash shape() const;  // What differs.
  Hash key() const;    // All that sets it apart from another symptom.

  void serialize(auto& archive) {
    archive(kind, side, action, gaps, context, fault, compared, restored);
  }
};

Symptom text_symptom(const std::string& action, const Both<Hash>& texts);
Symptom legal_symptom(const Both<Hash>& digests);

// What a symptom looked like, for one that did not replay.
std::string describe(const Symptom& symptom);

// A symptom with the simplest known way to it. It is no finding until it has replayed.
struct Suspect {
  Symptom symptom;
  Script script;
  std::uint64_t count = 0;

  void serialize(auto& archive) { archive(symptom, script, count); }
};

}  // namespace playprobe
