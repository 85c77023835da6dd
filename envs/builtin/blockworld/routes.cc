#include "playprobe/envs/builtin/blockworld/routes.h"

#include <algorithm>
#include <array>
#include <queue>

#include "playprobe/envs/builtin/blockworld/squares.h"

namespace playprobe::blockworld {
namespace {

constexpr int kImpassable = 0;
// Beyond key presses, what it is worth to leave a thing alone.
constexpr int kForNature = 4;
constexpr int kForMob = 12;
constexpr int kForFixture = 40;

Table<Block, int> crossing_costs(const Rules& rules, const View& view) {
  Table<Block, int> costs{};
  for (int i = 0; i < kBlocks; ++i) {
    const auto block = static_cast<Block>(i);
    const BlockRules& how = rules.blocks[block];
    const ItemRules& tool = rules.items[tool_for(rules, view, block)];
    if (is_floor(block)) {
      costs[block] = 1;
    } else if (block == Block::kWater) {
      costs[block] = 2;
    } else if (can_break(tool, how)) {
      const int hits = (how.hardness - 1) / speed_on(tool, how) + 1;
      costs[block] = 1 + hits + (is_fixture(block) ? kForFixture : kForNature);
    }
  }
  return costs;
}

int index_of(Square square) { return square.y * kMapSize + square.x; }

}  // namespace

Item tool_for(const Rules& rules, const View& view, Block block) {
  const BlockRules& how = rules.blocks[block];
  Item best = kHand;
  for (int i = kWoodenPickaxe; i <= kStoneAxe; ++i) {
    if (view.inventory[i] > 0 && speed_on(rules.items[i], how) > speed_on(rules.items[best], how)) {
      best = static_cast<Item>(i);
    }
  }
  return best;
}

std::optional<Route> find_route(const Rules& rules, const State& state, const World& world,
                                const Goal& goal) {
  const Table<Block, int> costs = crossing_costs(rules, state);
  const Square start = place_of(state);
  // The first way to a square is kept. That is the cheapest, give or take a turn.
  std::array<Key, kMapSize * kMapSize> came_by;
  came_by.fill(kKeyCount);
  came_by[index_of(start)] = state.facing;
  // Its cost, and its index to settle ties.
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> open;
  open.emplace(0, index_of(start));

  while (!open.empty()) {
    const auto [cost, index] = open.top();
    open.pop();
    const Square from = {index % kMapSize, index / kMapSize};
    for (int turn = 0; turn < kWays; ++turn) {
      const auto way = static_cast<Key>(came_by[index] ^ turn);  // Straight on comes first.
      const Square to = from + one_step(way);
      if (came_by[index_of(to)] != kKeyCount) continue;
      came_by[index_of(to)] = way;
      const Block block = map_block(state, world, to);
      if (goal(to, block)) {
        Route route;
        for (Square at = to; at != start; at = at - one_step(route.back())) {
          route.push_back(came_by[index_of(at)]);
        }
        std::reverse(route.begin(), route.end());
        return route;
      }
      if (costs[block] == kImpassable) continue;
      const bool taken = cost < 3 && lair_at(state, to - start) != kLairs;  // Others will move.
      open.emplace(cost + costs[block] + int{turn != 0} + (taken ? kForMob : 0), index_of(to));
    }
  }
  return std::nullopt;
}

}  // namespace playprobe::blockworld
