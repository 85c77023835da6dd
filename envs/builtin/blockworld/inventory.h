// Gaining, spending, holding and wearing out items, and the rewards that come of it.
#pragma once

#include "playprobe/envs/builtin/blockworld/state.h"

namespace playprobe::blockworld {

// Unlike for each item, so that a sum of weights stands for a whole inventory.
PLAYPROBE_HD constexpr std::uint32_t weight(Item item) {
  const std::uint32_t mixed = item * 0x9e3779b1U;
  return mixed ^ (mixed >> 15U);
}

// Records that items came into the world or left it.
PLAYPROBE_HD inline void book(State& state, Item item, int count) {
  state.ledger += weight(item) * static_cast<std::uint32_t>(count);
}

// Moves items into the inventory or out of it.
PLAYPROBE_HD inline void stow(State& state, Item item, int count) {
  state.inventory[item] = static_cast<std::int8_t>(state.inventory[item] + count);
  if (state.inventory[item] > 0) return state.owned.add(item);
  state.owned.remove(item);
  if (state.held == item) state.held = kHand;
}

PLAYPROBE_HD inline void spend(State& state, Item item, int count = 1) {
  book(state, item, -count);
  stow(state, item, -count);
}

PLAYPROBE_HD int room_for(const auto& turn, Item item) {
  return turn.rules.stack_limit - turn.state.inventory[item];
}

PLAYPROBE_HD void complete_task(auto& turn, int task) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.done[task] = true;
  turn.result.tenths += turn.rules.task_reward;
  turn.result.terminated |= ++turn.state.tasks_done == kTasks;
  report(turn, Verb::kCompleted, task);
}

PLAYPROBE_HD void credit(auto& turn, Deed deed, auto object) {
  for (int i = 0; i < kTasks; ++i) {
    const Task task = turn.rules.tasks[i];
    if (task.deed == deed && task.object == static_cast<int>(object) && !turn.state.done[i]) {
      return complete_task(turn, i);
    }
  }
}

PLAYPROBE_HD void discover_item(auto& turn, Item item) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.seen.add(item);
  if (!turn.rules.items[item].key_component) return;
  turn.result.tenths += turn.rules.component_reward;
  report(turn, Verb::kDiscovered, item);
}

// What does not fit is left behind.
PLAYPROBE_HD void gain_item(auto& turn, Item item, int count = 1) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (count > room_for(turn, item)) count = room_for(turn, item);
  if (count <= 0) return refuse(turn, kInventoryFull);
  book(turn.state, item, count);
  stow(turn.state, item, count);
  report(turn, Verb::kAcquired, item, 0, count);
  if (!turn.state.seen.has(item)) discover_item(turn, item);
}

PLAYPROBE_HD void break_tool(auto& turn, Item tool) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.wear[tool] = 0;
  spend(turn.state, tool);
  report(turn, Verb::kWoreOut, tool);
}

// True if that was its last use.
PLAYPROBE_HD bool wear_tool(auto& turn, Item tool) {
  PLAYPROBE_SCOPE(turn.tracer);
  if (++turn.state.wear[tool] < turn.rules.items[tool].uses) return false;
  if (tool == kShield && turn.bug(Bug::kEverlastingShield)) return false;
  break_tool(turn, tool);
  return true;
}

// The item that `key` would put in the hand: the next or previous one owned, or none, in a ring.
PLAYPROBE_HD inline Item item_after(const ItemSet& owned, Item held, Key key) {
  const std::uint64_t ring = owned.all() | 1U;
  const std::uint64_t below = (std::uint64_t{1} << held) - 1;
  if (key == kNext) {
    const std::uint64_t later = ring & (~below << 1U);
    return static_cast<Item>(later != 0 ? lowest_bit(later) : 0);
  }
  return static_cast<Item>(highest_bit(held != kHand ? ring & below : ring));
}

PLAYPROBE_HD void select_item(auto& turn, Key key) {
  PLAYPROBE_SCOPE(turn.tracer);
  turn.state.held = item_after(turn.state.owned, turn.state.held, key);
}

}  // namespace playprobe::blockworld
