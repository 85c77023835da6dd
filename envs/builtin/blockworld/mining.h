// Breaking blocks.
#pragma once

#include "playprobe/envs/builtin/blockworld/travel.h"

namespace playprobe::blockworld {

PLAYPROBE_HD void find_extra(auto& turn, Item item) {
  PLAYPROBE_SCOPE(turn.tracer);
  gain_item(turn, item);
}

PLAYPROBE_HD void collect_drops(auto& turn, const BlockRules& block) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  if (block.drop != kHand) {
    gain_item(turn, block.drop);
    credit(turn, Deed::kCollect, block.drop);
  }
  for (const Find& find : block.finds) {
    if (find.one_in != 0 && draw(state.luck, kFindChance, state.finds++) % find.one_in == 0) {
      find_extra(turn, find.item);
    }
  }
}

PLAYPROBE_HD void break_block(auto& turn, Block block) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const Item tool = state.held;
  const BlockRules& how = turn.rules.blocks[block];
  state.cracks = 0;
  set_block(turn, ahead_of(state), floor_of(state.realm));
  report(turn, Verb::kMined, block, tool);
  const bool broke = speed_on(turn.rules.items[tool], how) > 1 && wear_tool(turn, tool);
  if (broke && tool == kWoodenPickaxe && block == Block::kIronOre && turn.bug(Bug::kLastOreLost)) {
    return book(state, how.drop, 1);
  }
  collect_drops(turn, how);
  if (block == Block::kFurnace) dismantle_furnace(turn);
  const Square to_portal =
      Square{state.portal_x, state.portal_y} - place_of(state) - ahead_of(state);
  if (block == Block::kObsidian && turn.rules.portal_needs_frame && state.realm == kOverworld &&
      state.home.portal && steps_in(to_portal) == 1) {
    close_portal(turn);
  }
}

PLAYPROBE_HD void strike_block(auto& turn, Block block) {
  PLAYPROBE_SCOPE(turn.tracer);
  State& state = turn.state;
  const ItemRules& tool = turn.rules.items[state.held];
  const BlockRules& how = turn.rules.blocks[block];
  if (!can_break(tool, how) && !(block == Block::kGoldOre && state.held == kWoodenPickaxe &&
                                 turn.bug(Bug::kWoodMinesGold))) {
    return report(turn, Verb::kTooHard, block, state.held);
  }
  // A table of the natural blocks, which obsidian is not among.
  if (tool.fast_on_all && block == Block::kObsidian && turn.bug(Bug::kDiamondOnObsidian)) {
    if (!PLAYPROBE_IN_BOUNDS(turn, static_cast<int>(block), kFirstFixture)) return;
  }
  state.cracks += speed_on(tool, how);
  if (state.cracks >= how.hardness) break_block(turn, block);
}

}  // namespace playprobe::blockworld
