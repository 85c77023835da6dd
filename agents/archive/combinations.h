// A queue of states that show a new combination: two facts not yet seen together, or failing that
// a new way through the code or a new state altogether. There are too many to keep for good, so
// each stays only until its actions have been tried. Worth plays no part here.
#pragma once

#include <vector>

#include "playprobe/agents/archive/kept_states.h"
#include "playprobe/agents/archive/tables.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

class Combinations {
 public:
  explicit Combinations(KeptStates& states) : states_(states) {}

  // Keeps the driver's present state if it is new and there is room. What is turned away for lack
  // of room stays new.
  //
  // A `successor` is one step on from a state of this queue. It has room of its own, because that
  // step will not be played again.
  void offer(Driver& driver, const Situation& situation, bool successor, Random& random);
  // kNoState if there is none. Lets go of the states that have had their turns.
  StateId pick(Driver& driver, Random& random);

 private:
  bool add_pairs(const Driver& driver, const Situation& situation, Random& random);

  KeptStates& states_;
  std::vector<StateId> met_;
  std::vector<StateId> successors_;
  SeenKeys pairs_{22};
  SeenKeys wholes_{22};
};

}  // namespace playprobe
