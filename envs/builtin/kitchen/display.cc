#include "playprobe/envs/builtin/kitchen/display.h"

#include <algorithm>
#include <iterator>

namespace playprobe::kitchen {
namespace {

constexpr std::string_view kSignNames[] = {"waiting", "accepted", "rejected"};

// In the order of Reason.
constexpr std::string_view kReasons[] = {
    "hands are full",     "hands are empty",   "nothing is there", "it is occupied",
    "it takes only food", "cannot be chopped", "cannot be cooked", "food is not prepared",
    "plate is full",      "plate is empty",    "plate is in use",  "a plate is needed",
    "not on the menu",    "already served",    "burnt food"};
static_assert(std::size(kReasons) == kBurntFood + 1);

}  // namespace

Display::Display(const Rules& rules, Controls controls, Vocabulary& vocabulary)
    : rules_(rules),
      by_keys_(controls == Controls::kKeys),
      layouts_(phrases(kLayoutNames)),
      signs_(phrases(kSignNames)),
      ways_(phrases(kKeyNames)),
      tiles_(phrases(kTileNames)) {
  Names& names = vocabulary.facts;
  layout_ = names.intern("layout");
  holding_ = names.intern("holding");
  for (int i = 0; i < kSurfaces; ++i) on_[i] = names.intern(rejoined(kTileNames[i], ' ', '.'));
  for (const Tile board : {kBoard1, kBoard2}) {
    cuts_[board] = names.intern(rejoined(kTileNames[board], ' ', '.') + ".cuts");
  }
  rack_ = names.intern("rack.plates");
  sign_ = names.intern("window");
  for (int i = 0; i < rules.recipe_count; ++i) {
    ready_[i] = names.intern("ready." + rejoined(kRecipeNames[i], ' ', '_'));
  }
  for (int i = 0; i < rules.recipe_count; ++i) {
    served_[i] = names.intern("served." + rejoined(kRecipeNames[i], ' ', '_'));
    vocabulary.tasks.intern(names[served_[i]]);
  }
  // Commands do the walking, so to them the chef's place would be noise.
  if (!by_keys_) return;
  x_ = names.intern("chef.x");
  y_ = names.intern("chef.y");
  facing_ = names.intern("chef.facing");
  ahead_ = names.intern("chef.ahead");
}

void Display::facts(const State& state, Facts& facts) const {
  const auto say = [&](FactId id, const Phrase& phrase) {
    facts.set_text(id, phrase.text, phrase.value);
  };
  std::array<int, kRecipes + 1> ready{};
  const auto show_item = [&](FactId id, Item item) {
    say(id, items_[item]);
    if (item > kPlate) ++ready[recipe_of(rules_, item)];
  };

  say(layout_, layouts_[state.layout]);
  show_item(holding_, state.held);
  for (int i = 0; i < kSurfaces; ++i) show_item(on_[i], state.on[i]);
  for (const Tile board : {kBoard1, kBoard2}) {
    facts.set(cuts_[board], Value::integer(state.progress[board]));
  }
  facts.set(rack_, Value::integer(state.rack));
  say(sign_, signs_[state.sign]);
  for (int i = 0; i < rules_.recipe_count; ++i) facts.set(ready_[i], Value::integer(ready[i]));
  for (int i = 0; i < rules_.recipe_count; ++i) {
    facts.set(served_[i], Value::integer(state.served[i]));
  }
  if (!by_keys_) return;
  facts.set(x_, Value::integer(state.x));
  facts.set(y_, Value::integer(state.y));
  say(facing_, ways_[state.facing]);
  say(ahead_, tiles_[state.ahead]);
}

void Display::describe(const Event& event, std::string& text) const {
  const std::string& item = items_[event.item].text;
  const std::string_view place = kTileNames[event.place];
  const auto other = [&]() -> const std::string& { return items_[event.detail].text; };
  switch (event.verb) {
    case Verb::kTook:
      return append(text, "Took ", item, " from ", place);
    case Verb::kPut:
      return append(text, "Put ", item, " on ", place);
    case Verb::kSwapped:
      return append(text, "Swapped ", item, " for ", other(), " at ", place);
    case Verb::kPlated:
      return append(text, "Plated ", item, " at ", place, ", making ", other());
    case Verb::kCut:
      return append(text, "Cut ", item, " with knife at ", place);
    case Verb::kChopped:
      return append(text, "Chopped ", item, " into ", other(), " at ", place);
    case Verb::kSlipped:
      return append(text, "Lost ", item, " at ", place, ": knife slipped");
    case Verb::kCooked:
      return append(text, "Cooked ", item, " into ", other(), " at ", place);
    case Verb::kBurnt:
      return append(text, "Burnt ", item, " into ", other(), " at ", place);
    case Verb::kBinned:
      return append(text, "Threw ", item, " in ", place);
    case Verb::kServed:
      return append(text, "Served ", item, " as ", kRecipeNames[event.detail], " at ", place);
    case Verb::kRejected:
      return append(text, "Rejected ", item, " at ", place, ": ", kReasons[event.detail]);
    case Verb::kRefused:
      return append(text, "Cannot use ", place, ": ", kReasons[event.detail]);
  }
}

void Display::check(const State& state, std::vector<std::string>& broken) const {
  std::array<std::int16_t, kIngredients> present{};
  int plates = 0;
  bool overfull = false;
  const auto count = [&](Item item) {
    plates += int{is_plate(item)};
    overfull |= count_foods(item) > rules_.plate_capacity;
    for (Item pieces = foods(item); pieces != kNothing; pieces = rest(pieces)) {
      ++present[ingredient_of(top(pieces))];
    }
  };
  count(state.held);
  for (const Item item : state.on) count(item);

  const auto require = [&](bool holds, const char* law) {
    if (!holds) broken.emplace_back(law);
  };
  require(std::equal(present.begin(), present.end(), state.booked), "no food appears or vanishes");
  require(plates + state.rack == rules_.plates, "no plate appears or vanishes");
  require(state.rack >= 0 && *std::min_element(state.booked, std::end(state.booked)) >= 0,
          "no count is negative");
  require(!overfull, "no plate holds more than it can");
  require(rules_.layouts[state.layout].tiles[state.y][state.x] == kFloor,
          "the chef stands on the floor");
}

}  // namespace playprobe::kitchen
