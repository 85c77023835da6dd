#include "playprobe/envs/builtin/kitchen/words.h"

namespace playprobe::kitchen {
namespace {

constexpr Item kLastFood = food(static_cast<Ingredient>(kIngredients - 1), kBurnt);
static_assert(kLastFood < 32, "ItemNames::index gives a piece of food five bits.");

std::string spell(Item item) {
  constexpr std::string_view kStageNames[kStages] = {"raw ", "chopped ", "cooked ", "burnt "};
  if (item == kNothing) return "nothing";
  if (item == kPlate) return "plate";
  std::string text = is_plate(item) ? "plate of " : "";
  for (Item pieces = foods(item); pieces != kNothing; pieces = rest(pieces)) {
    const Ingredient ingredient = ingredient_of(top(pieces));
    if (top(pieces) != food(kBun, kRaw)) text += kStageNames[stage_of(top(pieces))];
    text += kIngredientNames[ingredient];
    if (rest(pieces) != kNothing) text += " + ";
  }
  return text;
}

}  // namespace

const ItemNames& ItemNames::get() {
  static const ItemNames names;
  return names;
}

ItemNames::ItemNames() : places_(index(~kNothing) + 1) {
  for (Item first = 0; first <= kLastFood; ++first) {
    add(first);
    for (Item second = 0; second <= first; ++second) {
      for (Item third = 0; third <= second; ++third) {
        add(kPlate | first | (second << 8U) | (third << 16U));
      }
    }
  }
}

void ItemNames::add(Item item) {
  places_[index(item)] = static_cast<std::uint16_t>(phrases_.size());
  phrases_.emplace_back(spell(item));
}

}  // namespace playprobe::kitchen
