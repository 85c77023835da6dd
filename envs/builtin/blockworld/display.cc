#include "playprobe/envs/builtin/blockworld/display.h"

#include <algorithm>
#include <initializer_list>

#include "playprobe/envs/builtin/blockworld/crafting.h"
#include "playprobe/envs/builtin/blockworld/words.h"

namespace playprobe::blockworld {
namespace {

// Sets facts whose ids follow one another.
class Run {
 public:
  Run(Facts& facts, FactId first) : facts_(facts), next_(first) {}

  Run& operator<<(int number) {
    facts_.set(next_++, Value::integer(number));
    return *this;
  }
  Run& operator<<(const Phrase& phrase) {
    facts_.set_text(next_++, phrase.text, phrase.value);
    return *this;
  }

 private:
  Facts& facts_;
  FactId next_;
};

}  // namespace

Display::Display(const Rules& rules, Controls controls, Vocabulary& vocabulary)
    : rules_(rules),
      by_keys_(controls == Controls::kKeys),
      realms_(phrases(kRealmNames)),
      items_(phrases(kItemNames)),
      blocks_(phrases(kBlockNames)),
      mobs_(phrases(kHarmNames)),
      ways_(phrases(kKeyNames)) {
  items_[kHand] = Phrase("nothing");
  Names& names = vocabulary.facts;
  const auto run = [&](std::initializer_list<const char*> list) {
    for (const char* name : list) names.intern(name);
    return names.intern(*list.begin());
  };
  const auto add = [&](auto& list, const char* prefix, auto thing) {
    list.emplace_back(thing, names.intern(prefix + std::string(name_of(thing))));
  };

  player_ = run({"realm", "night", "health", "hunger"});
  for (int i = 1; i < kItems; ++i) {
    if (rules.items[i].exists) add(inventory_, "inventory.", static_cast<Item>(i));
  }
  for (int i = 1; i < kWearing; ++i) {
    if (rules.items[i].exists) add(wear_, "wear.", static_cast<Item>(i));
  }
  for (int i = kFirstFixture; i < kBlocks; ++i) {
    const auto block = static_cast<Block>(i);
    if (rules.items[rules.blocks[block].drop].exists) add(built_, "built.", block);
  }
  home_ = run({"built.portal", "near.crafting_table", "furnace.input", "furnace.inputs",
               "furnace.output", "furnace.outputs", "furnace.fuel"});
  for (int i = 1; i < kMobs; ++i) {
    const auto mob = static_cast<Mob>(i);
    if (rules.mobs[mob].exists) add(around_, "around.", mob);
  }
  for (const Task& task : rules.tasks) {
    vocabulary.tasks.intern(names[names.intern("task." + name_of(task))]);
  }
  tasks_ = names.intern("task." + name_of(rules.tasks[0]));
  // Commands do the walking and choosing, so to them the rest would be noise.
  if (!by_keys_) return;
  controls_ = run({"player.x", "player.y", "player.facing", "player.ahead", "player.holding",
                   "player.cracks", "screen.open", "screen.result"});
}

void Display::facts(const State& state, Facts& facts) const {
  Run(facts, player_) << realms_[state.realm] << state.night << state.health << state.hunger;
  for (const auto& [item, id] : inventory_) facts.set(id, Value::integer(state.inventory[item]));
  for (const auto& [item, id] : wear_) facts.set(id, Value::integer(state.wear[item]));
  for (const auto& [block, id] : built_) facts.set(id, Value::integer(count_of(state, block)));
  const Furnace& furnace = state.home.furnace;
  Run(facts, home_) << state.home.portal << at_table(state) << items_[furnace.input.item]
                    << furnace.input.count << items_[furnace.output.item] << furnace.output.count
                    << furnace.fuel;
  Table<Mob, int> around{};
  for (const Creature& creature : state.creatures) ++around[creature.kind];
  for (const auto& [mob, id] : around_) facts.set(id, Value::integer(around[mob]));
  Run tasks(facts, tasks_);
  for (const bool done : state.done) tasks << done;
  if (!by_keys_) return;

  const int lair = lair_at(state, ahead_of(state));
  const Phrase& ahead = lair == kLairs ? blocks_[static_cast<int>(block_ahead(state))]
                                       : mobs_[static_cast<int>(state.creatures[lair].kind)];
  const Item result = state.crafting ? rules_.recipes[state.cursor].result.item : kHand;
  Run(facts, controls_) << state.x << state.y << ways_[state.facing] << ahead << items_[state.held]
                        << state.cracks << state.crafting << items_[result];
}

void Display::check(const State& state, std::vector<std::string>& broken) const {
  const Furnace& furnace = state.home.furnace;
  std::uint32_t present = weight(furnace.input.item) * furnace.input.count +
                          weight(furnace.output.item) * furnace.output.count;
  int least = 0;
  int most = 0;
  for (int i = 0; i < kItems; ++i) {
    const int count = state.inventory[i];  // NOLINT(*-char-misuse)
    present += weight(static_cast<Item>(i)) * count;
    least = std::min(least, count);
    most = std::max(most, count);
  }
  const bool outlasts = std::any_of(wear_.begin(), wear_.end(), [&](const auto& entry) {
    return state.wear[entry.first] >= rules_.items[entry.first].uses;
  });
  bool crowded = false;
  for (int lair = 0; lair < kLairs; ++lair) {
    const Creature& creature = state.creatures[lair];
    crowded |= creature.kind != Mob::kNone &&
               (creature.offset() == Square{} || lair_at(state, creature.offset()) != lair);
  }

  const auto require = [&](bool holds, const char* law) {
    if (!holds) broken.emplace_back(law);
  };
  require(present == state.ledger, "no item appears or vanishes");
  require(least >= 0, "no count is negative");
  require(most <= rules_.stack_limit && state.health <= rules_.full_health &&
              state.hunger <= rules_.full_hunger,
          "no count passes its limit");
  require(!outlasts, "no tool outlasts its uses");
  require(is_walkable(seen_at(state, {})), "the player stands on open ground");
  require(!crowded, "no two creatures share a square");
}

}  // namespace playprobe::blockworld
