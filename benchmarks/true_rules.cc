// Prints the tables of blockworld's last version for mined_rules.py, as lines of action, fact and
// amount with tabs between. "needs" stands in for the fact where a thing must be at hand.
#include <cstdio>
#include <string>

#include "playprobe/envs/builtin/blockworld/rules.h"
#include "playprobe/envs/builtin/blockworld/words.h"

namespace {

using namespace playprobe;
using namespace playprobe::blockworld;

void print(const char* verb, auto object, const std::string& fact, const std::string& value) {
  std::printf("%s %s\t%s\t%s\n", verb, std::string(name_of(object)).c_str(), fact.c_str(),
              value.c_str());
}

void print(const char* verb, auto object, Item item, int count) {
  if (item == kHand || count == 0) return;
  print(verb, object, "inventory." + std::string(name_of(item)), std::to_string(count));
}

}  // namespace

int main() {
  const Rules rules = make_rules(kLastVersion, kNoBugs);
  for (const auto& [result, needs_table, needs] : rules.recipes) {
    print("craft", result.item, result.item, result.count);
    for (const Stack& need : needs) print("craft", result.item, need.item, -need.count);
    if (needs_table) print("craft", result.item, "needs", "crafting_table");
  }
  for (int i = 0; i < kItems; ++i) {
    const auto item = static_cast<Item>(i);
    const ItemRules& own = rules.items[item];
    print("smelt", item, own.smelts_to, 1);
    if (own.nourishment != 0) print("eat", item, "hunger", std::to_string(own.nourishment));
  }
  for (std::size_t i = 0; i < std::size(kBlockNames); ++i) {
    const auto block = static_cast<Block>(i);
    print("mine", block, rules.blocks[block].drop, 1);
    for (const Find& find : rules.blocks[block].finds) print("mine", block, find.item, 1);
    if (rules.blocks[block].tier != 0) print("mine", block, "needs", "pickaxe");
  }
  for (const auto& lairs : rules.lairs) {
    for (const Lair& lair : lairs) {
      if (!rules.mobs[lair.kind].exists) continue;
      for (const Stack& drop : rules.mobs[lair.kind].drops) {
        print("attack", lair.kind, drop.item, drop.count);
      }
    }
  }
}
