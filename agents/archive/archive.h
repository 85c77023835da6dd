// Keeps the best state seen in each cell, and says which one to go back to.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "playprobe/agents/archive/cells.h"
#include "playprobe/agents/archive/kept_states.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

class Archive {
 public:
  // Whether there were new cells.
  struct Finds {
    bool any = false;
    bool code = false;
  };

  struct Record {
    StateId state = kNoState;
    std::uint32_t lap = 0;  // How many steps longer its route is than the previous holder's.
  };

  explicit Archive(KeptStates& states) : states_(states), slots_(kFirstSlots) {}

  // Gives the driver's present state every cell that is new or that it is better for: worth more,
  // or as much by a shorter route.
  Finds offer(std::span<const Cell> cells, Driver& driver, const Situation& situation);
  void clear(Driver& driver);
  bool empty() const { return entries_.empty(); }

  // A state in a cell that is seldom visited and seldom picked. The greater `greed`, the more its
  // worth counts. With a `goal`, so does being near that state. The archive must not be empty.
  StateId pick(float greed, Random& random, const KeptState* goal = nullptr);

  // The rest give kNoState if they find none.
  // A state that saw something rare, which a richer state might make more of.
  StateId pick_sight(Random& random);
  // The holder of some record, sooner if that was broken lately.
  Record pick_record(Random& random);
  // A state with actions left to try. Each has its turn, however poor.
  StateId pick_unswept(Random& random);

 private:
  struct Entry {
    Hash key = 0;
    double record = 0;
    StateId state = kNoState;
    std::uint32_t visits = 0;
    std::uint32_t picks = 0;
    std::uint32_t sought = 0;
    std::uint32_t lap = 0;
    CellKind kind = CellKind::kValue;
    bool in_unswept = false;
  };

  static constexpr std::size_t kFirstSlots = 64;

  std::uint32_t& slot_of(Hash key);
  bool add(const Cell& cell);
  bool improves(const Entry& entry, const Cell& cell, const Situation& situation,
                std::size_t length) const;
  void hand_over(std::uint32_t index, const Cell& cell, Driver& driver, const Situation& situation);

  KeptStates& states_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_;  // An open hash table of indices into `entries_`, plus one.
  std::array<std::uint32_t, static_cast<std::size_t>(CellKind::kState) + 1> cells_of_kind_{};
  std::vector<std::uint16_t> cells_of_fact_;
  // Indices into `entries_`.
  std::vector<std::uint32_t> records_;
  std::vector<std::uint32_t> unswept_;
};

}  // namespace playprobe
