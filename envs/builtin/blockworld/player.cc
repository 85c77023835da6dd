#include "playprobe/envs/builtin/blockworld/player.h"

#include <algorithm>
#include <bit>

#include "playprobe/envs/builtin/blockworld/using.h"

namespace playprobe::blockworld {
namespace {

bool is_adjacent(Square offset) { return steps_in(offset) == 1; }

// The key presses that take a cursor from 0 to `place` in a ring, forwards or backwards.
std::pair<Key, int> round_the_ring(int place, int size, Key forwards) {
  return 2 * place <= size ? std::pair(forwards, place)
                           : std::pair(opposite(forwards), size - place);
}

}  // namespace

bool Player::press(Key key) {
  if (keys_ >= kMostKeys) return false;
  const bool goes_on = keyboard_.press(key);
  keys_ = goes_on ? keys_ + 1 : kMostKeys;
  return goes_on;
}

void Player::wait(int ticks) {
  for (int i = 0; i < ticks; ++i) press(kWait);
}

bool Player::face(Key way) { return state_.facing == way || press(way); }

Block Player::block_on(Square square) const { return map_block(state_, keyboard_.world(), square); }

bool Player::is_vacant(Square square) const {
  return square == place_of(state_) || lair_at(state_, square - place_of(state_)) == kLairs;
}

bool Player::hold(Item item) {
  while (state_.held != item) {
    if (item != kHand && state_.inventory[item] <= 0) return false;
    const std::uint64_t ring = state_.owned.all() | 1U;
    const auto rank = [&](Item of) { return std::popcount(ring & ((std::uint64_t{1} << of) - 1)); };
    const int size = std::popcount(ring);
    if (!press(round_the_ring((rank(item) - rank(state_.held) + size) % size, size, kNext).first)) {
      return false;
    }
  }
  return true;
}

// A sword, or else a bare hand, so that no tool is worn out on a mob.
Item Player::weapon() const {
  for (int sword = kDiamondSword; sword >= kWoodenSword; --sword) {
    if (state_.inventory[sword] > 0) return static_cast<Item>(sword);
  }
  return kHand;
}

bool Player::dig() {
  const Block block = block_ahead(state_);
  if (!hold(tool_for(rules_, state_, block))) return false;
  while (block_ahead(state_) == block) {
    const int cracks = state_.cracks;
    if (!press(kHit)) return false;
    if (block_ahead(state_) == block && state_.cracks == cracks) return false;
  }
  return true;
}

// Through whatever is in the way.
bool Player::step(Key way) {
  if (!face(way)) return false;
  if (block_ahead(state_) > Block::kBedrock && !dig()) return false;
  if (!is_walkable(block_ahead(state_))) return false;
  if (!is_vacant(place_of(state_) + one_step(way))) {
    if (hold(weapon())) press(kHit);
    return false;
  }
  return press(way);
}

bool Player::follow(const Route& route) {
  return std::all_of(route.begin(), route.end() - 1, [&](Key way) { return step(way); }) &&
         face(route.back());
}

// Ends facing a goal. Mobs move and tools break, so it plans again whenever a step fails.
bool Player::approach(const Goal& goal) {
  for (int before = -1; keys_ != before && keys_ < kMostKeys;) {
    before = keys_;
    const std::optional<Route> route = find_route(rules_, state_, keyboard_.world(), goal);
    if (!route) return false;
    if (follow(*route) && goal(place_of(state_) + ahead_of(state_), block_ahead(state_))) {
      return true;
    }
  }
  return false;
}

bool Player::approach(Block block) {
  return approach([=](Square, Block there) { return there == block; });
}

void Player::mine(Block block) {
  if (approach(block)) dig();
}

bool Player::place(Item item) {
  const Block block = rules_.items[item].places;
  const auto suits = [&](Square square, Block ground) {
    return is_floor(ground) && can_stand_on(rules_, block, ground) && is_vacant(square);
  };
  // A mob may take the square while the player looks for the item, so that comes first.
  return hold(item) && approach(suits) && use(item) && block_ahead(state_) == block;
}

bool Player::reach_or_place(Item fixture) {
  const Block block = rules_.items[fixture].places;
  if (count_of(state_, block) == 0) return place(fixture);
  return approach(block);
}

void Player::craft(int recipe) {
  const Recipe& what = rules_.recipes[recipe];
  if (what.needs_table && first_lacking(state_, what) < 0 && !at_table(state_)) {
    if (!place(kCraftingTable) && count_of(state_, Block::kCraftingTable) != 0) {
      approach(Block::kCraftingTable);
    }
  }
  if (!press(kCraft)) return;
  for (const auto& [key, times] : {round_the_ring(recipe % kScreenColumns, kScreenColumns, kRight),
                                   round_the_ring(recipe / kScreenColumns, kScreenRows, kDown)}) {
    for (int i = 0; i < times; ++i) keyboard_.press(key);
  }
  // These are beyond the limit on key presses: no command leaves the screen open.
  keyboard_.press(kUse);
  keyboard_.press(kCraft);
}

void Player::eat(Item food) {
  for (int way = 0; way < kWays && takes_use(block_ahead(state_)); ++way) {
    face(static_cast<Key>(way));
  }
  if (!takes_use(block_ahead(state_))) use(food);
}

void Player::hunt(Mob mob, const std::function<bool(Square)>& in_range,
                  const std::function<bool()>& act) {
  const auto distance = [&](const Creature& creature) {
    return creature.kind == mob ? steps_in(creature.offset()) : 4 * kMapSize;
  };
  const Creature& quarry = *std::ranges::min_element(state_.creatures, {}, distance);
  for (int before = -1; quarry.kind == mob && keys_ != before && keys_ < kMostKeys;) {
    before = keys_;
    if (!in_range(quarry.offset())) {
      const Square square = place_of(state_) + quarry.offset();
      const auto route = find_route(rules_, state_, keyboard_.world(),
                                    [&](Square there, Block) { return there == square; });
      if (route) state_.facing == route->front() ? step(route->front()) : face(route->front());
    } else if (way_of(quarry.offset()) != state_.facing) {
      face(way_of(quarry.offset()));
    } else if (!act()) {
      return;
    }
  }
}

void Player::attack(Mob mob) {
  if (!hold(weapon())) return;
  hunt(mob, is_adjacent, [&] {
    if (state_.held != weapon()) return hold(weapon());
    return press(kHit) && (state_.held != kHand || !rules_.mobs[mob].needs_sword);
  });
}

void Player::use_on(Item item, Mob mob) {
  const auto in_range = [&](Square offset) {
    return item == kBow ? in_line_of_fire(state_, offset) : is_adjacent(offset);
  };
  if (!hold(item)) return;
  hunt(mob, in_range, [&] {
    if (state_.held != item) return hold(item);
    press(kUse);
    return false;
  });
}

void Player::use_on(Item item, Block block) {
  if (approach(block)) use(item);
}

void Player::enter(Realm realm) {
  const bool by_portal = realm == kNether || state_.realm == kNether;
  const Block passage = by_portal ? Block::kPortal : Block::kShaft;
  // To go back the way it came, the player has to step off first.
  if (seen_at(state_, {}) == passage && !(approach([&](Square square, Block block) {
                                            return is_floor(block) && is_vacant(square);
                                          }) &&
                                          step(state_.facing))) {
    return;
  }
  if (approach(passage)) step(state_.facing);
}

void Player::empty_furnace() {
  if (approach(Block::kFurnace)) press(kUse);
}

// What is ready comes out first, since `use` would take that instead.
bool Player::feed_furnace(Item item) {
  if (!reach_or_place(kFurnace) || !hold(item)) return false;
  while (state_.home.furnace.output.count != 0) {
    if (!press(kUse)) return false;
  }
  return press(kUse);
}

void Player::smelt(Item item) {
  const Furnace& furnace = state_.home.furnace;
  if (!feed_furnace(item)) return;
  for (const Item fuel : {kCoal, kCharcoal, kBlazeRod, kPlanks}) {
    const bool enough = furnace.fuel + furnace.progress >= rules_.smelt_ticks;
    if (!enough && furnace.input.count != 0 && furnace.output.count == 0) use(fuel);
  }
  while (furnace.output.count == 0 && furnace.input.count != 0 && furnace.fuel != 0) {
    if (!press(kWait)) return;
  }
  if (furnace.output.count != 0) press(kUse);
}

void Player::sleep() {
  if (reach_or_place(kBed)) press(kUse);
}

void Player::fish() {
  const int wear = state_.wear[kFishingRod];
  if (!approach(Block::kWater)) return;
  while (state_.wear[kFishingRod] == wear && use(kFishingRod)) {
  }
}

void Player::fertilise() {
  const auto grows = [&](Square, Block b) { return rules_.blocks[b].grows_to != Block::kNone; };
  if (approach(grows)) use(kBone);
}

// Then it runs, if there is room, and waits for the blast.
void Player::ignite_tnt() {
  if (!reach_or_place(kTnt) || !use(kFlintAndSteel)) return;
  const Key away = opposite(state_.facing);
  while (state_.creatures[kTntLair].kind != Mob::kNone) {
    if (!press(is_floor(seen_at(state_, one_step(away))) ? away : kWait)) return;
  }
}

// Stands in the middle of the frame to be, and lays it on every side but the way in.
void Player::build_portal() {
  const auto is_clearing = [&](Square square, Block block) {
    for (int way = 0; way < kWays; ++way) {
      const Square side = square + one_step(way);
      if (!is_floor(block) || !is_floor(block_on(side)) || !is_vacant(side)) return false;
    }
    return is_vacant(square);
  };
  if (!hold(kObsidian) || !approach(is_clearing)) return;
  const Key way_in = state_.facing;
  if (!step(way_in)) return;
  for (const int turn : {0, 2, 3}) {
    if (!face(static_cast<Key>(way_in ^ turn))) return;
    while (!is_vacant(place_of(state_) + ahead_of(state_))) {
      if (!press(kHit)) return;
    }
    use(kObsidian);
  }
  step(opposite(way_in));
}

void Player::light_portal() {
  const auto block_of = [&](Square square) { return block_on(square); };
  const auto is_frame = [&](Square square, Block) { return is_framed(square, block_of); };
  if (!hold(kFlintAndSteel)) return;
  // A route never ends where it starts.
  if (is_frame(place_of(state_), {})) {
    if (approach([](Square, Block block) { return is_floor(block); })) step(state_.facing);
  }
  if (approach(is_frame)) use(kFlintAndSteel);
}

}  // namespace playprobe::blockworld
