// How a game came to its present state, for a wrapper that may have to bring it there again.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

struct Trail {
  Seed seed = 0;
  std::optional<std::string> snapshot;  // If set, it starts here and not at a reset.
  std::optional<std::string> saved;     // If set, it is loaded before the actions.
  std::vector<ActionId> actions;

  void start(Seed from) {
    seed = from;
    snapshot.reset();
    saved.reset();
    actions.clear();
  }
  void start(std::string_view from) {
    snapshot = from;
    saved.reset();
    actions.clear();
  }
  void load(std::string_view from) { saved = from; }

  void follow(Game& game, Outcome& outcome) const {
    snapshot ? game.restore(*snapshot, outcome) : game.reset(seed, outcome);
    if (saved) game.load(*saved, outcome);
    game.foresee(actions, /*traces_read=*/false);
    for (const ActionId action : actions) game.step(action, outcome);
  }
};

}  // namespace playprobe
