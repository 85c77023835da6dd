// The crafting screen: a grid of results, a cursor, and a click.
#pragma once

#include "playprobe/envs/builtin/blockworld/inventory.h"
#include "playprobe/envs/builtin/blockworld/squares.h"

namespace playprobe::blockworld {

PLAYPROBE_HD constexpr bool at_table(const View& view) {
  return is_near(view, Block::kCraftingTable, 2);
}

// The place in a recipe of the first thing that the player has too little of, or -1.
PLAYPROBE_HD constexpr int first_lacking(const View& view, const Recipe& recipe) {
  for (int i = 0; i < 3; ++i) {
    if (view.inventory[recipe.needs[i].item] < recipe.needs[i].count) return i;
  }
  return -1;
}

PLAYPROBE_HD void open_crafting(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.crafting = true;
  report(turn, Verb::kOpened);
}

PLAYPROBE_HD void close_crafting(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.crafting = false;
  turn.state.cursor = 0;
}

// The cursor wraps around.
PLAYPROBE_HD void move_cursor(auto& turn, Key way) {
  PLAYPROBE_SCOPE(turn.tracer);
  std::uint8_t& cursor = turn.state.cursor;
  const int column = (cursor + kScreenColumns + one_step(way).x) % kScreenColumns;
  const int row = (cursor / kScreenColumns + kScreenRows + one_step(way).y) % kScreenRows;
  cursor = static_cast<std::uint8_t>(row * kScreenColumns + column);
}

PLAYPROBE_HD void craft_item(auto& turn, const Recipe& recipe) {
  PLAYPROBE_SCOPE(turn.tracer);
  const Item item = recipe.result.item;
  for (const Stack& need : recipe.needs) {
    if (need.count != 0) spend(turn.state, need.item, need.count);
  }
  report(turn, Verb::kCrafted, turn.state.cursor);
  const bool extra =
      item == kStick && room_for(turn, item) > recipe.result.count && turn.bug(Bug::kFiveSticks);
  gain_item(turn, item, recipe.result.count + int{extra});
  credit(turn, Deed::kCraft, item);
}

PLAYPROBE_HD void click_result(auto& turn) {
  PLAYPROBE_SCOPE(turn.tracer);
  const State& state = turn.state;
  if (state.cursor >= turn.rules.recipe_count) return;
  const Recipe& recipe = turn.rules.recipes[state.cursor];
  report(turn, Verb::kClicked, recipe.result.item);
  if (const int lacking = first_lacking(state, recipe); lacking >= 0) {
    return report(turn, Verb::kLacking, state.cursor, lacking);
  }
  if (recipe.needs_table && !at_table(state)) return refuse(turn, kNoTable);
  if (room_for(turn, recipe.result.item) < recipe.result.count) return refuse(turn, kInventoryFull);
  craft_item(turn, recipe);
}

// Time goes on passing while the screen is open.
PLAYPROBE_HD void use_crafting_screen(auto& turn, Key key) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (key <= kRight) return move_cursor(turn, key);
  if (key == kUse) return click_result(turn);
  if (key == kCraft || key == kHit) close_crafting(turn);
}

}  // namespace playprobe::blockworld
