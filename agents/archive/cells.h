// Names the cells that a state falls into. A cell is one thing that can be true of a state or of
// the step to it, never the product of all facts, so their number grows slowly.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/archive/tables.h"
#include "playprobe/envs/core/driver.h"

namespace playprobe {

enum class CellKind : std::uint8_t {
  kStart,   // The episode has just begun.
  kValue,   // A fact has about this value.
  kSight,   // The same for a flag or a mode, which may be tied to a place.
  kPlace,   // Two positions have about these values.
  kRecord,  // A number is the highest or lowest yet, or a board has more of one value than ever.
  kEffect,  // This action moved this fact this way.
  kCode,    // This line or call stack ran.
  kText,    // The game said this.
  kState,   // All facts have these values.
};

struct Cell {
  Hash key = 0;
  CellKind kind = CellKind::kValue;
  FactId fact = 0;    // For a value or a sight.
  double record = 0;  // For a record: higher wins.
};

class CellFinder {
 public:
  // The cells that the driver's present state has just entered, or all it is in if it arrived or
  // gained. `broad` adds the cells that are least likely to matter. Good until the next call.
  std::span<const Cell> find(const Driver& driver, const Situation& situation, bool broad);

 private:
  void add_value(FactId id, Value value, const Facts& facts, const Situation& situation);
  void add_record(const FactChange& change, const FactProfile& profile);
  void add_tally(const Driver& driver, const FactChange& change);
  void add_code(const Trace& trace);
  void add_text(const Driver& driver);

  std::vector<Cell> cells_;
  SeenKeys texts_{20};
  // Facts whose names differ only in their numbers make up a board.
  std::vector<Hash> boards_;  // By FactId.
  std::unordered_map<Hash, std::uint32_t> board_sizes_;
};

}  // namespace playprobe
