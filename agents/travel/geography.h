// Learns which facts say where the player is, and which actions are moves.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "playprobe/envs/core/driver.h"

namespace playprobe {

// On a grid, coordinates in steps. Among rooms, the first stands for the room.
using Spot = std::array<std::int64_t, 3>;

struct SpotHash {
  std::size_t operator()(const Spot& spot) const {
    return mix(mix(mix(0, spot[0]), spot[1]), spot[2]);
  }
};

inline std::int64_t steps_between(const Spot& a, const Spot& b) {
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

// A coordinate is a number that some actions always raise by the same amount, and others lower, at
// no price. Failing two of those, the room is a text of many values, where the value and the action
// tell the next one, and the action alone does not. Where it does, mined rules find the way.
class Geography {
 public:
  struct Move {
    ActionId action = 0;
    Spot shift{};
  };

  // After each step. True if spots now mean something else.
  bool learn(const Driver& driver);

  bool is_known() const { return !axes_.empty() || room_; }
  bool is_grid() const { return !axes_.empty(); }
  bool is_place(FactId fact) const;
  Spot spot(const Facts& facts) const;
  // Those of a grid.
  const std::vector<Move>& moves() const { return moves_; }
  const Move* move_of(ActionId action) const;

 private:
  // What one action has done to one number.
  struct Shift {
    double usual = 0;
    bool is_named = false;  // The action has a word of the number's name, as `place sand` does.
    std::uint32_t as_usual = 0;
    std::uint32_t count = 0;

    bool is_steady() const { return as_usual >= 3 && 10 * as_usual >= 9 * count; }
  };
  struct Axis {
    FactId fact = 0;
    double unit = 1;
    bool operator==(const Axis&) const = default;
  };
  struct RoomEvidence {
    std::unordered_set<Hash> values;
    std::uint64_t foreseen = 0;
    std::uint64_t unforeseen = 0;
    std::uint64_t foreseen_by_action = 0;
    std::uint64_t without_text = 0;  // The player is always somewhere.
  };

  void note_room(const FactChange& change, ActionId action);
  std::optional<Axis> axis_of(FactId fact) const;
  bool is_stock(FactId fact) const;
  bool has_price(FactId fact, ActionId up, ActionId down) const;
  std::optional<FactId> likeliest_room() const;
  bool decide();

  std::map<FactId, std::map<ActionId, Shift>> shifts_;
  std::size_t shift_count_ = 0;
  std::map<FactId, RoomEvidence> rooms_;
  std::unordered_map<Hash, Hash> next_values_;  // By fact, value and action.
  std::uint64_t steps_ = 0;
  std::uint64_t next_decision_ = 64;

  std::vector<Axis> axes_;
  std::vector<Move> moves_;
  std::optional<FactId> room_;
};

}  // namespace playprobe
