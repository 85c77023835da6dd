// Commands such as `chop tomato`: when each is legal, and the keys that it presses.
#pragma once

#include <string>
#include <vector>

#include "playprobe/envs/builtin/flat_game.h"
#include "playprobe/envs/builtin/kitchen/routes.h"
#include "playprobe/envs/builtin/kitchen/state.h"

namespace playprobe::kitchen {

// A command is legal when it has something to work on. Whether the work can be done is left to
// `step`, so `chop meat` is legal with meat in hand, and is refused at the board.
class Commands {
 public:
  explicit Commands(const Rules& rules);

  const std::vector<std::string>& names() const { return names_; }
  void legal(const State& state, std::vector<ActionId>& commands) const;
  void perform(ActionId command, Keyboard<State>& keyboard) const;

 private:
  // Commands are listed kind by kind, in this order.
  enum Kind : std::uint8_t {
    kTake,      // By ingredient,
    kChop,      //
    kCook,      //
    kPlateUp,   //
    kServe,     // by recipe and then for anything else,
    kPutOn,     // by surface,
    kTakeFrom,  //
    kTakePlate,
    kReturnPlate,
    kUseKnife,
    kUseBin,
    kStandBy,
    kKinds,
  };
  struct Command {
    Kind kind;
    int object;
  };

  void add(Kind kind, int object, std::string name);
  // The number among the `serve` commands of the one that serves `plate`.
  int serving(Item plate) const;

  const Rules& rules_;
  Routes routes_;
  std::vector<std::string> names_;
  std::vector<Command> commands_;
  ActionId first_[kKinds] = {};
};

}  // namespace playprobe::kitchen
