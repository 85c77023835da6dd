// The things a chef can carry: a piece of food, or a plate with up to three on it.
#pragma once

#include <cstdint>

#include "playprobe/runtime/host_device.h"

namespace playprobe::kitchen {

enum Ingredient : std::uint8_t { kTomato, kLettuce, kOnion, kMeat, kFish, kBun, kIngredients };
enum Stage : std::uint8_t { kRaw, kChopped, kCooked, kBurnt, kStages };

// One word. Each of its low three bytes is a piece of food or zero, in falling order, so that
// equal dishes are equal numbers. Its top byte is 1 for a plate.
using Item = std::uint32_t;

inline constexpr Item kNothing = 0;
inline constexpr Item kPlate = Item{1} << 24U;
inline constexpr int kMostOnPlate = 3;

PLAYPROBE_HD constexpr Item food(Ingredient ingredient, Stage stage) {
  return 1U + Item{ingredient} * kStages + stage;
}
PLAYPROBE_HD constexpr bool is_plate(Item item) { return item >= kPlate; }
PLAYPROBE_HD constexpr bool is_food(Item item) { return item != kNothing && item < kPlate; }

// These two take one piece of food.
PLAYPROBE_HD constexpr Ingredient ingredient_of(Item piece) {
  return static_cast<Ingredient>((piece - 1) / kStages);
}
PLAYPROBE_HD constexpr Stage stage_of(Item piece) {
  return static_cast<Stage>((piece - 1) % kStages);
}

// The food in an item without its plate, to be read with `top` and `rest`.
PLAYPROBE_HD constexpr Item foods(Item item) { return item & (kPlate - 1); }
PLAYPROBE_HD constexpr Item top(Item pieces) { return pieces & 0xffU; }
PLAYPROBE_HD constexpr Item rest(Item pieces) { return foods(pieces) >> 8U; }

PLAYPROBE_HD constexpr int count_foods(Item item) {
  return int{foods(item) > 0} + int{foods(item) > 0xffU} + int{foods(item) > 0xffffU};
}

// The plate, which must have room, with one more piece on it.
PLAYPROBE_HD constexpr Item with(Item plate, Item piece) {
  const Item first = top(plate);
  const Item second = top(rest(plate));
  if (piece >= first) return kPlate | piece | (first << 8U) | (second << 16U);
  if (piece >= second) return kPlate | first | (piece << 8U) | (second << 16U);
  return kPlate | first | (second << 8U) | (piece << 16U);
}

}  // namespace playprobe::kitchen
