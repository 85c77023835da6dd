#include "playprobe/envs/builtin/blockworld/commands.h"

#include <utility>

#include "playprobe/envs/builtin/blockworld/player.h"
#include "playprobe/envs/builtin/blockworld/words.h"

namespace playprobe::blockworld {
namespace {

constexpr int kWaitTicks = 50;

constexpr std::uint64_t bit(int place) { return std::uint64_t{1} << place; }

}  // namespace

Commands::Things Commands::owned(Item item) { return {bit(item), 0}; }
Commands::Things Commands::in(Realm realm) { return {0, bit(realm)}; }
Commands::Things Commands::around(Mob mob) { return {0, bit(kRealms + static_cast<int>(mob))}; }
Commands::Things Commands::built(Block block) {
  static_assert(kRealms + kMobs + kBlocks <= 64);
  return {0, bit(kRealms + kMobs + static_cast<int>(block))};
}

Commands::Commands(const Rules& rules) : rules_(rules) {
  for (int i = 0; i < kItems; ++i) existing_items_ |= rules.items[i].exists ? bit(i) : 0;
  add_mining();
  add_making();
  add_hunting();
  add_errands();
}

void Commands::add(std::string_view verb, std::string_view object, Needs needs, Routine routine) {
  if (((needs.all | needs.any).items & ~existing_items_) != 0) return;  // A later version's.
  names_.emplace_back(verb).append(object.empty() ? "" : " ").append(object);
  needs_.push_back(needs);
  routines_.push_back(std::move(routine));
}

void Commands::add_mining() {
  const auto mine = [&](Things where, std::initializer_list<Block> blocks) {
    for (const Block block : blocks) {
      const Needs needs = {.any = is_fixture(block) ? built(block) : where};
      add("mine", name_of(block), needs, [=](Player& player) { player.mine(block); });
    }
  };
  using enum Block;
  mine(in(kOverworld), {kTree, kBush, kSand});
  mine(in(kOverworld) | in(kCaves), {kGravel, kStone, kCoalOre, kIronOre});
  mine(in(kCaves), {kGoldOre, kDiamondOre});
  mine(in(kNether), {kNetherrack, kQuartzOre});
  mine({}, {kObsidian, kCraftingTable, kFurnace, kTorch, kBed, kWheat});
}

void Commands::add_making() {
  for (int i = 0; i < rules_.recipe_count; ++i) {
    const Recipe& recipe = rules_.recipes[i];
    Needs needs;
    for (const Stack& need : recipe.needs) needs.all = needs.all | owned(need.item);
    add("craft", name_of(recipe.result.item), needs, [=](Player& player) { player.craft(i); });
  }
  const Things furnace = owned(kFurnace) | built(Block::kFurnace);
  for (int i = 1; i < kItems; ++i) {
    const auto item = static_cast<Item>(i);
    const ItemRules& how = rules_.items[item];
    const auto add_if = [&](bool wanted, std::string_view verb, Things any, auto routine) {
      if (!wanted) return;
      add(verb, name_of(item), {owned(item), any}, [=](Player& p) { (p.*routine)(item); });
    };
    add_if(how.places != Block::kNone, "place", {}, &Player::place);
    add_if(how.nourishment != 0, "eat", {}, &Player::eat);
    add_if(how.smelts_to != kHand, "smelt", furnace, &Player::smelt);
    add_if(how.smelts_to != kHand, "load", furnace, &Player::feed_furnace);
    add_if(how.fuel_ticks != 0, "burn", furnace, &Player::feed_furnace);
  }
  add("empty", "furnace", {built(Block::kFurnace)}, &Player::empty_furnace);
}

void Commands::add_hunting() {
  for (int i = 1; i < static_cast<int>(Mob::kLitTnt); ++i) {
    const auto mob = static_cast<Mob>(i);
    if (!rules_.mobs[mob].exists) continue;
    add("attack", name_of(mob), {around(mob)}, [=](Player& player) { player.attack(mob); });
    add("shoot", name_of(mob), {around(mob) | owned(kBow)},
        [=](Player& player) { player.use_on(kBow, mob); });
  }
  add("shear", "sheep", {around(Mob::kSheep) | owned(kShears)},
      [](Player& player) { player.use_on(kShears, Mob::kSheep); });
  if (!rules_.items[kMilkBucket].exists) return;
  add("milk", "cow", {around(Mob::kCow) | owned(kBucket)},
      [](Player& player) { player.use_on(kBucket, Mob::kCow); });
}

void Commands::add_errands() {
  const auto enter = [&](Realm realm, Needs needs) {
    add("enter", kRealmNames[realm], needs, [=](Player& player) { player.enter(realm); });
  };
  enter(kOverworld, {.any = in(kCaves) | in(kNether)});
  enter(kCaves, {in(kOverworld)});
  enter(kNether, {in(kOverworld) | built(Block::kPortal)});
  add("build", "portal", {in(kOverworld) | owned(kObsidian)}, &Player::build_portal);
  add("light", "portal", {in(kOverworld) | built(Block::kObsidian) | owned(kFlintAndSteel)},
      &Player::light_portal);

  const Things by_water = in(kOverworld) | in(kCaves);
  add("fill", "bucket", {owned(kBucket), by_water},
      [](Player& player) { player.use_on(kBucket, Block::kWater); });
  add("quench", "lava", {owned(kWaterBucket), in(kCaves) | in(kNether)},
      [](Player& player) { player.use_on(kWaterBucket, Block::kLava); });
  add("catch", "fish", {owned(kFishingRod), by_water}, &Player::fish);
  add("fertilise", "plant", {owned(kBone), built(Block::kSapling) | built(Block::kSprouts)},
      &Player::fertilise);
  add("ignite", "tnt", {owned(kFlintAndSteel), owned(kTnt) | built(Block::kTnt)},
      &Player::ignite_tnt);
  add("sleep", "", {.any = owned(kBed) | built(Block::kBed)}, &Player::sleep);
  add("wait", "", {}, [](Player& player) { player.wait(kWaitTicks); });
}

void Commands::legal(const State& state, std::vector<ActionId>& commands) const {
  Things there = Things{state.owned.all(), 0} | owned(kHand) | in(state.realm);
  for (const Creature& creature : state.creatures) there = there | around(creature.kind);
  for (int i = 0; i < kFixtures; ++i) {
    if (state.home.fixtures[i] != 0) there = there | built(static_cast<Block>(kFirstFixture + i));
  }
  if (state.home.portal) there = there | built(Block::kPortal);

  for (ActionId command = 0; command < needs_.size(); ++command) {
    const auto& [all, any] = needs_[command];
    const bool lacking = ((all.items & ~there.items) | (all.others & ~there.others)) != 0;
    const bool has_one = ((any.items & there.items) | (any.others & there.others)) != 0;
    if (!lacking && (has_one || (any.items | any.others) == 0)) commands.push_back(command);
  }
}

void Commands::perform(ActionId command, Keyboard<State, World>& keyboard) const {
  Player player(rules_, keyboard);
  routines_[command](player);
  if (!player.has_pressed()) player.wait(1);  // With no way there, a tick is lost.
}

}  // namespace playprobe::blockworld
