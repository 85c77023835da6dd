// What looked wrong on one step, reduced to what tells one cause from another.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/error.h"
#include "playprobe/envs/script.h"
#include "playprobe/instrumentation/hash.h"

namespace playprobe {

// The two versions of a comparison. A job on one version calls it kNew.
enum Side : std::uint8_t { kOld, kNew };
constexpr Side other(Side side) { return side == kOld ? kNew : kOld; }
template <class T>
using Both = std::array<T, 2>;

// A fact's name with its indices blanked, so that "grid.3.4" and "grid.0.1" count as one thing.
std::string family_of(std::string_view fact);

// How the versions differ in one family of facts.
struct Gap {
  std::string family;
  Hash size = 0;              // Of the difference, without its sign.
  std::int8_t direction = 0;  // 1 if the new version is higher, -1 if lower, else 0.
  Both<Hash> effects{};       // What the action did to it in each version; 0 for nothing.

  void serialize(auto& archive) { archive(family, size, direction, effects); }
};

struct Symptom {
  enum class Kind : std::uint8_t {
    kFacts,       // Facts that both versions have differ.
    kLoneFact,    // Only `side` has ever shown the fact in `gaps`.
    kText,        // Only the printed text differs.
    kLegal,       // Only `side` allows the action here.
    kLoneAction,  // Only `side` has the action.
    kFault,       // `side` has the `fault`.
  };

  Kind kind = Kind::kFacts;
  Side side = kNew;
  std::string action;     // Empty at the reset, and where it does not matter.
  std::vector<Gap> gaps;  // In order of family.
  // Rarely changing families that both changed alike, in order. For a broken invariant: the step's
  // functions that seldom run, the rarest first.
  std::vector<std::string> context;
  Fault fault;
  // The versions already differed before this step, or are not known not to have.
  bool apart = false;
  bool in_both = false;  // The other version has the fault on this step too.

  Hash shape() const;  // What differs.
  Hash size() const;   // By how much.
  Hash key() const;    // All that sets it apart from another symptom.

  void serialize(auto& archive) {
    archive(kind, side, action, gaps, context, fault, apart, in_both);
  }
};

// A symptom with the simplest known way to it. It is no finding until it has replayed.
struct Suspect {
  Symptom symptom;
  Script script;
  std::uint64_t count = 0;
  Hash key = 0;  // Under which it is filed. Grouping may trim the symptom, but leaves this.

  void serialize(auto& archive) { archive(symptom, script, count, key); }
};

}  // namespace playprobe
