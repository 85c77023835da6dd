// The routines that commands are made of. Each presses keys, looks at the result, and gives up
// where the world refuses or the command has run out of key presses.
#pragma once

#include "playprobe/envs/builtin/blockworld/routes.h"
#include "playprobe/envs/builtin/flat_game.h"

namespace playprobe::blockworld {

class Player {
 public:
  static constexpr int kMostKeys = 250;

  Player(const Rules& rules, Keyboard<State, World>& keyboard)
      : rules_(rules), keyboard_(keyboard), state_(keyboard.state()) {}

  bool has_pressed() const { return keys_ != 0; }

  void wait(int ticks);
  void mine(Block block);
  void craft(int recipe);
  bool place(Item item);
  void eat(Item food);
  void attack(Mob mob);
  void use_on(Item item, Block block);
  void use_on(Item item, Mob mob);
  void enter(Realm realm);

  void smelt(Item item);
  bool feed_furnace(Item item);
  void empty_furnace();

  void sleep();
  void fish();
  void fertilise();
  void ignite_tnt();
  void build_portal();
  void light_portal();

 private:
  bool press(Key key);
  bool face(Key way);
  bool step(Key way);
  bool hold(Item item);
  bool use(Item item) { return hold(item) && press(kUse); }
  bool dig();
  bool follow(const Route& route);
  bool approach(const Goal& goal);
  bool approach(Block block);
  bool reach_or_place(Item fixture);
  // Goes after the nearest such mob, doing `act` whenever it is `in_range`, until that says stop.
  void hunt(Mob mob, const std::function<bool(Square)>& in_range, const std::function<bool()>& act);
  Item weapon() const;
  Block block_on(Square square) const;
  bool is_vacant(Square square) const;

  const Rules& rules_;
  Keyboard<State, World>& keyboard_;
  const State& state_;
  int keys_ = 0;
};

}  // namespace playprobe::blockworld
