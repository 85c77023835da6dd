// What a learner sees of a game: a list of readings, or a frame.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "playprobe/envs/core/facts.h"
#include "playprobe/envs/core/frame.h"
#include "playprobe/envs/core/names.h"

namespace playprobe {

enum class Sense : std::uint8_t {
  kFacts,
  kState,   // The game's own observation, which may be a frame. If it has none, its facts.
  kFrames,  // A game without pictures is an Error.
  kNative,  // The game's own observation as it is, for a policy that was trained elsewhere.
};

// One fact, or one element of a game's own observation. What is zero has no reading.
struct Reading {
  std::uint32_t name = 0;  // The same in every process and version, as is the code.
  std::uint32_t code = 0;  // Which text or small whole number it is, or else roughly how large.
  float amount = 0;        // The number itself, unless that is 1 or there is none.

  bool operator==(const Reading&) const = default;
  void serialize(auto& archive) { archive(name, code, amount); }
};

struct Observation {
  enum class Kind : std::uint8_t { kNone, kReadings, kFrame, kNative };

  Kind kind = Kind::kNone;  // Says which one of the rest is valid.
  std::vector<Reading> readings;
  Frame frame;
  std::string native;  // A built-in game's bytes, or a pickle.

  void serialize(auto& archive) { archive(kind, readings, frame, native); }
};

// What the numbers in Readings stand for, so that a policy's inputs can be named.
class Legend {
 public:
  Names names;  // In the order in which they were first shown.
  Names texts;

  void note(const Facts& facts, const Names& fact_names);

 private:
  FactId named_ = kTruncated + 1;
  std::unordered_set<std::int64_t> spelled_;
};

inline std::uint32_t reading_name(Hash name) { return static_cast<std::uint32_t>(mix(name, 0)); }
inline std::uint32_t reading_name(std::string_view name) { return reading_name(hash_text(name)); }
// The reading of a number that is finite and not zero.
Reading reading_of(std::uint32_t name, double number);

// Both replace `readings`. Reward, done, truncated and numbers that are not finite are left out.
void read_facts(const Facts& facts, const Names& names, std::vector<Reading>& readings);
// A byte is a code, named by its place.
void read_bytes(std::span<const std::uint8_t> bytes, std::vector<Reading>& readings);

}  // namespace playprobe
