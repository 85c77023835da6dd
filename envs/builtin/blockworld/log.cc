// Puts events into words: lines of a fixed form, and hints in prose.
#include "playprobe/envs/builtin/blockworld/display.h"
#include "playprobe/envs/builtin/blockworld/words.h"

namespace playprobe::blockworld {
namespace {

// In the order of Reason.
constexpr std::string_view kReasons[] = {"the inventory is full",
                                         "there is no room ahead",
                                         "a plant needs grass",
                                         "this realm already has a furnace",
                                         "no crafting_table is near",
                                         "the furnace holds something else",
                                         "the furnace is full",
                                         "the furnace has no use for that",
                                         "not hungry",
                                         "it is not night",
                                         "monsters are near",
                                         "nothing here catches fire",
                                         "no arrow is left",
                                         "the sheep is shorn",
                                         "a fuse is already burning"};
static_assert(std::size(kReasons) == kFuseBurning + 1);

// What the first of a key component brings to mind. These hold in every version.
constexpr std::pair<Item, std::string_view> kHints[] = {
    {kPlanks, "Planks are the start of a crafting table, and of sticks too."},
    {kCraftingTable, "Stand by a placed table, and clicking a tool on the screen makes it yours."},
    {kWoodenPickaxe, "Stone gives way to a wooden pickaxe, and leaves cobblestone behind."},
    {kCobblestone, "Whoever wants a stone sword will need cobblestone and a stick."},
    {kStonePickaxe, "A shaft leads from the overworld down to the caves, where the ore is."},
    {kCoal, "Monsters do not appear in the light of a torch, which is made of coal."},
    {kFurnace, "Smelting takes a furnace and some fuel. A raw porkchop comes out cooked."},
    {kIronIngot, "Diamonds lie in the far caves, and it takes an iron pickaxe to free them."},
    {kWool, "With wool and planks you could make a bed, and sleep through the night."},
    {kWaterBucket, "Lava turns to obsidian when water is poured on it."},
    {kFlint, "Flint struck on an iron ingot would make a spark."},
    {kObsidian,
     "Obsidian on three sides of a square makes a frame. Light it with flint and steel, and the "
     "overworld opens on the nether, where the blaze lives."},
};

// "iron ore", for prose.
std::string spoken(std::string_view name) { return rejoined(name, '_', ' '); }

Item humblest_tool(const Rules& rules, const BlockRules& block) {
  int item = kHand;
  while (!can_break(rules.items[item], block)) ++item;
  return static_cast<Item>(item);
}

void append_stack(std::string& text, const Stack& stack) {
  append(text, std::to_string(stack.count), ' ', name_of(stack.item));
}

void append_recipe(std::string& text, const Recipe& recipe) {
  append(text, "Crafted ", name_of(recipe.result.item), " from ");
  for (const Stack& need : recipe.needs) {
    if (need.count == 0) continue;
    if (&need != recipe.needs) text += " + ";
    append_stack(text, need);
  }
  if (recipe.needs_table) text += " at crafting_table";
}

}  // namespace

void Display::describe(const Event& event, std::string& text) const {
  const auto [verb, subject, object, amount] = event;
  switch (verb) {
    case Verb::kAcquired:
      text += "Acquired ";
      return append_stack(text, {static_cast<Item>(subject), amount});
    case Verb::kDiscovered:
      append(text, "Discovered ", kItemNames[subject]);
      for (const auto& [item, hint] : kHints) {
        if (item == subject) append(text, "\nHint: ", hint);
      }
      return;
    case Verb::kWoreOut:
      return append(text, "Wore out ", kItemNames[subject]);
    case Verb::kCompleted:
      return append(text, "Completed task ", name_of(rules_.tasks[subject]), " with ",
                    object_of(rules_.tasks[subject]));
    case Verb::kMined:
      return append(text, "Mined ", kBlockNames[subject], " with ", kItemNames[object]);
    case Verb::kTooHard:
      return append(text, "Cannot mine ", kBlockNames[subject], " with ", kItemNames[object],
                    "\nHint: Nothing less than the ",
                    spoken(name_of(humblest_tool(rules_, rules_.blocks.rows[subject]))),
                    " will break ", spoken(kBlockNames[subject]), '.');
    case Verb::kPlaced:
      return append(text, "Placed ", kItemNames[subject]);
    case Verb::kGrew:
      return append(text, "Turned ", kBlockNames[subject], " into ", kBlockNames[object]);
    case Verb::kOpened:
      return append(text, "Opened crafting screen");
    case Verb::kClicked:
      return append(text, "Clicked crafting result ", kItemNames[subject]);
    case Verb::kCrafted:
      return append_recipe(text, rules_.recipes[subject]);
    case Verb::kLacking:
      append(text, "Cannot craft ", name_of(rules_.recipes[subject].result.item), " without ");
      return append_stack(text, rules_.recipes[subject].needs[object]);
    case Verb::kLoaded:
      return append(text, "Loaded furnace with ", kItemNames[subject]);
    case Verb::kFuelled:
      return append(text, "Fuelled furnace with ", kItemNames[subject]);
    case Verb::kSmelted:
      return append(text, "Smelted ", kItemNames[subject], " into ", kItemNames[object],
                    " in furnace");
    case Verb::kAte:
      return append(text, "Ate ", kItemNames[subject]);
    case Verb::kSlept:
      return append(text, "Slept in bed");
    case Verb::kNightFell:
      return append(text, "Night fell");
    case Verb::kDayBroke:
      return append(text, "Day broke");
    case Verb::kEntered:
      return append(text, "Entered ", kRealmNames[object], " from ", kRealmNames[subject],
                    " through ", kBlockNames[amount]);
    case Verb::kLitPortal:
      return append(text, "Lit portal with flint_and_steel");
    case Verb::kClosedPortal:
      return append(text, "Closed portal");
    case Verb::kUsedOnBlock:
      return append(text, "Used ", kItemNames[subject], " on ", kBlockNames[object]);
    case Verb::kUsedOnMob:
      return append(text, "Used ", kItemNames[subject], " on ", kHarmNames[object]);
    case Verb::kStruck:
      return append(text, "Struck ", kHarmNames[subject], " with ", kItemNames[object], " for ",
                    std::to_string(amount));
    case Verb::kUnharmed:
      return append(text, "Cannot hurt ", kHarmNames[subject], " with ", kItemNames[object],
                    "\nHint: Any sword would cut the ", spoken(kHarmNames[subject]),
                    ", and nothing else will.");
    case Verb::kKilled:
      return append(text, "Killed ", kHarmNames[subject], " with ", kItemNames[object]);
    case Verb::kHurt:
      return append(text, "Hurt by ", kHarmNames[subject], " for ", std::to_string(amount));
    case Verb::kBlocked:
      return append(text, "Blocked ", kHarmNames[subject], " with shield");
    case Verb::kExploded:
      return append(text, "Exploded ", kHarmNames[subject]);
    case Verb::kDied:
      return append(text, "Died of ", kHarmNames[subject]);
    case Verb::kRefused:
      return append(text, "Refused: ", kReasons[subject]);
  }
}

}  // namespace playprobe::blockworld
