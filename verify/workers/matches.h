// Matches that are played for their statistics. They come in blocks, each of which has its own
// seeds and its own players, so that blocks are independent samples.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

enum class Skill : std::uint8_t { kRandom, kSearch, kAgent };

// Who plays a block, and how much. With a block's number, it fixes all that is played.
struct Lineup {
  Skill skill = Skill::kRandom;
  std::uint64_t seed = 0;
  std::uint32_t matches = 1;
  std::uint64_t practice = 0;     // Steps of search on other seeds, before the block.
  std::uint32_t simulations = 0;  // Of search, before each move.

  void serialize(auto& archive) { archive(skill, seed, matches, practice, simulations); }
};

struct Statistic {
  enum class Kind : std::uint8_t {
    kWins,         // The share of matches in which `seat` earned more than any other.
    kDraws,        // And in which none did.
    kReturn,       // What `seat` earned in a match.
    kOpeningWins,  // Its share of the matches in which its first action was `name`.
    kLength,       // Steps in a match.
    kTaskDone,     // The share of matches in which the task `name` was done.
    kTaskSteps,    // After how many steps, in those.
    kPicks,        // The share of steps that were the action `name`.
  };

  Kind kind = Kind::kWins;
  std::uint32_t seat = 0;
  std::string name;

  bool is_share() const {
    return kind != Kind::kReturn && kind != Kind::kLength && kind != Kind::kTaskSteps;
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the zero that this compares with.
  auto operator<=>(const Statistic&) const = default;
  void serialize(auto& archive) { archive(kind, seat, name); }
};

// A statistic is `sum` over `count`.
struct Ratio {
  double sum = 0;
  double count = 0;

  double value() const { return count > 0 ? sum / count : 0; }
  Ratio& operator+=(const Ratio& more) {
    sum += more.sum;
    count += more.count;
    return *this;
  }
  bool operator==(const Ratio&) const = default;
  void serialize(auto& archive) { archive(sum, count); }
};

struct BlockRequest {
  Lineup lineup;
  std::uint32_t number = 0;
  double seconds = 0;  // It is given up after these; 0 for no limit.

  void serialize(auto& archive) { archive(lineup, number, seconds); }
};

struct Block {
  bool whole = false;
  std::uint32_t matches = 0;
  std::uint64_t moves = 0;
  std::uint64_t steps = 0;  // With those of search.
  double seconds = 0;
  double smallest_return = 0;  // Of those that are not zero, without its sign.
  std::map<Statistic, Ratio> ratios;
  Script first_match;
  std::vector<Suspect> faults;

  Ratio of(const Statistic& statistic) const {
    const auto found = ratios.find(statistic);
    Ratio ratio = found != ratios.end() ? found->second : Ratio();
    // What never happened has no entry.
    if (statistic.kind == Statistic::Kind::kPicks) ratio.count = static_cast<double>(moves);
    if (statistic.kind == Statistic::Kind::kTaskDone) ratio.count = matches;
    return ratio;
  }
  void serialize(auto& archive) {
    archive(whole, matches, moves, steps, seconds, smallest_return, ratios, first_match, faults);
  }
};

}  // namespace playprobe
