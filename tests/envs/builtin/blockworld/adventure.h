// A scripted player of blockworld who knows its rules, and gets whatever a test needs by real play.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "playprobe/envs/builtin/blockworld/answer_key.h"
#include "tests/envs/builtin/scripted_play.h"

namespace playprobe::blockworld {

// The player died, ran out of time, crashed the game or got nowhere. Another seed may go better.
struct Setback {};

class Adventure : public Trial<Blockworld> {
 public:
  explicit Adventure(int version, Seed first_seed = 0, BugSet bugs = kNoBugs)
      : Trial(version, first_seed, bugs),
        seed(first_seed),
        rules(make_rules(version, bugs)),
        state(game->state()) {}

  // Waits for the command to be legal, if need be.
  void act(const std::string& command) {
    const ActionId action = vocabulary.actions.find(command).value_or(kMaxActions);
    if (action == kMaxActions) throw std::logic_error("no command '" + command + "'");
    while (!outcome.allows(action)) {
      if (command.ends_with(kRealmNames[state.realm])) return;
      act("wait");
    }
    if (over() || commands.size() > 1000) throw Setback();
    commands.push_back(command);
    step(action);
    fired |= game->fired();
    log += outcome.text + "\n";
  }
  void act(const std::string& verb, auto thing) { act(verb + " " + std::string(name_of(thing))); }

  // Takes a list such as "2 sand, 1 furnace".
  void gather(std::string_view needs) {
    std::vector<Stack> stacks;
    for (const std::string& need : split(needs)) {
      const auto* name = std::ranges::find(kItemNames, split(need, " ").at(1));
      stacks.push_back(
          {static_cast<Item>(name - kItemNames), static_cast<std::uint8_t>(std::stoi(need))});
    }
    get_all(stacks);
  }

  void get(Item item, int count = 1) {
    while (state.inventory[item] < count) {
      stay_alive();
      if (state.inventory[item] < count) get_more(item);
    }
  }

  void go(Realm realm) {
    while (state.realm != realm) {
      if (realm == kNether && state.realm == kOverworld && !state.home.portal) {
        gather("1 flint_and_steel, 3 obsidian");
        go(kOverworld);
        act("build portal");
        if (outcome.allows(vocabulary.actions.intern("light portal"))) act("light portal");
      } else {
        act("enter " + std::string(kRealmNames[state.realm == kOverworld ? realm : kOverworld]));
      }
    }
  }

  // One try.
  void hunt(Mob mob) {
    if (rules.mobs[mob].damage != 0 && !has_sword()) get(kStoneSword);
    const auto lives_in = [&](int realm) {
      return std::ranges::any_of(rules.lairs[realm], [&](Lair lair) {
        return lair.kind == mob && (!lair.by_night || mob == Mob::kCreeper);
      });
    };
    go(lives_in(kOverworld) ? kOverworld : lives_in(kCaves) ? kCaves : kNether);
    while (!fact_of("around." + std::string(name_of(mob)))) {
      act("wait");
      stay_alive();
    }
    act("attack", mob);
  }

  void finish_tasks() {
    gather("1 log, 1 stone_sword, 1 bed, 1 iron_pickaxe, 1 iron_sword, 1 iron_armor, 1 diamond");
    try {
      for (int task = 0; task < kTasks; ++task) {
        if (rules.tasks[task].deed != Deed::kFight) continue;
        while (!state.done[task]) hunt(static_cast<Mob>(rules.tasks[task].object));
      }
    } catch (const Setback&) {
      if (state.tasks_done != kTasks) throw;  // The last one ends the episode, whenever it comes.
    }
  }

  // Gathers, plays the commands, and repeats the last until `enough`.
  void follow(std::string_view needs, std::string_view script,
              const std::function<bool()>& enough) {
    gather(needs);
    log.clear();
    for (const std::string& command : split(script)) act(command);
    while (!enough()) act(split(script).back());
  }

  const Seed seed;
  const Rules rules;
  const State& state;
  std::vector<std::string> commands;
  std::string log;
  BugSet fired = kNoBugs;

 private:
  bool fact_of(const std::string& name) const { return fact(name) != Literal(); }
  bool has_sword() const {
    return std::any_of(state.inventory + kWoodenSword, state.inventory + kDiamondSword + 1,
                       std::identity());
  }

  void get_all(std::span<const Stack> stacks) {
    const auto lacks = [&](Stack stack) { return state.inventory[stack.item] < stack.count; };
    while (std::ranges::any_of(stacks, lacks)) {
      const Stack stack = *std::ranges::find_if(stacks, lacks);
      get(stack.item, stack.count);
    }
  }

  void stay_alive() {
    for (const Creature& creature : state.creatures) {
      const MobRules& how = rules.mobs[creature.kind];
      if (how.damage != 0 && creature.kind != Mob::kLitTnt && reach_of(creature.offset()) <= 3 &&
          (has_sword() || !how.needs_sword)) {
        act("attack", creature.kind);
      }
    }
    for (const Item food : {kRottenFlesh, kRawPorkchop, kRawBeef}) {
      while (state.hunger < 14 && state.inventory[food] > 0) act("eat", food);
    }
    if (state.hunger < 10) hunt(Mob::kPig);
  }

  // True once it is owned or stands in this realm.
  bool has_at_hand(Item fixture) {
    if (state.inventory[fixture] > 0 || count_of(state, rules.items[fixture].places) != 0) {
      return true;
    }
    get(fixture);
    return false;
  }

  void get_more(Item item) {
    for (const Recipe& recipe : rules.recipes) {
      if (recipe.result.item != item) continue;
      if (first_lacking(state, recipe) >= 0) return get_all(recipe.needs);
      if (!recipe.needs_table || has_at_hand(kCraftingTable)) act("craft", item);
      return;
    }
    for (int i = 1; i < kItems; ++i) {
      const auto source = static_cast<Item>(i);
      if (rules.items[source].smelts_to != item) continue;
      const int fuel = state.home.furnace.fuel < rules.smelt_ticks ? 1 : 0;
      if (state.inventory[source] == 0) return get(source);
      if (state.inventory[kCoal] < fuel) return get(kCoal);
      if (has_at_hand(kFurnace)) act("smelt", source);
      return;
    }
    for (int i = 1; i < kMobs; ++i) {
      for (const Stack& drop : rules.mobs.rows[i].drops) {
        if (drop.item == item) return hunt(static_cast<Mob>(i));
      }
    }
    if (item == kWaterBucket) return with(kBucket, state.realm, "fill bucket");
    if (item == kMilkBucket) return with(kBucket, kOverworld, "milk cow");
    if (item == kRawFish) return with(kFishingRod, kOverworld, "catch fish");
    if (item == kWheat && count_of(state, Block::kWheat) == 0) {
      return with(kSeeds, kOverworld, "place seeds");
    }
    if (item == kObsidian && count_of(state, Block::kObsidian) == 0) {
      get(kIronPickaxe);
      return with(kWaterBucket, kCaves, "quench lava");
    }
    for (int i = 1; i < kBlocks; ++i) {
      const BlockRules& how = rules.blocks.rows[i];
      if (how.drop == item || how.finds[0].item == item || how.finds[1].item == item) {
        return dig_for(static_cast<Block>(i));
      }
    }
    throw std::logic_error("no way to " + std::string(name_of(item)));
  }

  void with(Item item, Realm realm, const std::string& command) {
    get(item);
    go(realm);
    if (state.inventory[item] > 0) act(command);
  }

  void dig_for(Block block) {
    const BlockRules& how = rules.blocks[block];
    const bool able = std::any_of(rules.items, rules.items + kWearing, [&](const ItemRules& tool) {
      return can_break(tool, how) && (how.tier == 0 || state.inventory[&tool - rules.items] > 0);
    });
    if (!able) return get(static_cast<Item>(how.tier));  // The pickaxes are numbered by tier.
    if (block <= Block::kSand) go(kOverworld);
    if (block >= Block::kIronOre && block <= Block::kDiamondOre) go(kCaves);
    if (block == Block::kNetherrack || block == Block::kQuartzOre) go(kNether);
    if (state.realm == kNether && block < Block::kNetherrack) go(kOverworld);
    act("mine", block);
  }
};

// Runs a test's story on the first seed where it meets no setback, and says whether there was one.
inline bool on_some_seed(int version, BugSet bugs, const std::function<void(Adventure&)>& story) {
  for (Seed seed = 0; seed < 40; ++seed) {
    try {
      Adventure adventure(version, seed, bugs);
      story(adventure);
      return true;
    } catch (const Setback&) {  // NOLINT(*-empty-catch)
    }
  }
  return false;
}

}  // namespace playprobe::blockworld
