// Commands such as `mine iron_ore`: what they are called, when each is legal, and what it does.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "playprobe/envs/builtin/blockworld/state.h"
#include "playprobe/envs/builtin/flat_game.h"

namespace playprobe::blockworld {

class Player;

// A command is legal when it has something to work on. Whether the work can be done is left to
// `step`, so `mine stone` is legal with bare hands, and is refused at the stone.
class Commands {
 public:
  explicit Commands(const Rules& rules);

  const std::vector<std::string>& names() const { return names_; }
  void legal(const State& state, std::vector<ActionId>& commands) const;
  void perform(ActionId command, Keyboard<State, World>& keyboard) const;

 private:
  // A command needs all of one set of things to be there, and one of another if that is not empty.
  struct Things {
    std::uint64_t items = 0;
    std::uint64_t others = 0;  // Realms, mobs, fixtures and the portal.

    Things operator|(Things more) const { return {items | more.items, others | more.others}; }
  };
  struct Needs {
    Things all;
    Things any;
  };
  using Routine = std::function<void(Player&)>;

  static Things owned(Item item);
  static Things in(Realm realm);
  static Things around(Mob mob);
  static Things built(Block block);

  void add(std::string_view verb, std::string_view object, Needs needs, Routine routine);
  void add_mining();
  void add_making();
  void add_hunting();
  void add_errands();

  const Rules& rules_;
  std::uint64_t existing_items_ = 0;
  std::vector<std::string> names_;
  std::vector<Needs> needs_;
  std::vector<Routine> routines_;
};

}  // namespace playprobe::blockworld
