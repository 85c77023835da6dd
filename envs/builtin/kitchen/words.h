// What the things in a kitchen are called, in commands, facts and the log alike.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/builtin/kitchen/state.h"
#include "playprobe/envs/builtin/phrase.h"

namespace playprobe::kitchen {

inline constexpr std::string_view kIngredientNames[kIngredients] = {"tomato", "lettuce", "onion",
                                                                    "meat",   "fish",    "bun"};
inline constexpr std::string_view kRecipeNames[kRecipes] = {
    "salad", "salsa", "tomato soup", "onion soup", "steak", "sashimi", "burger"};
inline constexpr std::string_view kLayoutNames[kLayouts] = {"diner", "galley", "island", "corner"};
inline constexpr std::string_view kKeyNames[kKeyCount] = {"up",  "down", "left", "right",
                                                          "use", "cut",  "wait"};
inline constexpr std::string_view kTileNames[kFloor + 1] = {
    "board 1",   "board 2",      "stove 1",       "stove 2",        "counter 1",  "counter 2",
    "counter 3", "tomato crate", "lettuce crate", "onion crate",    "meat crate", "fish crate",
    "bun crate", "plate rack",   "bin",           "serving window", "wall",       "floor"};

// "nothing", "raw tomato", "plate" or "plate of chopped lettuce + chopped tomato".
class ItemNames {
 public:
  // The table has a few thousand entries, so every game shares one.
  static const ItemNames& get();
  const Phrase& operator[](Item item) const { return phrases_[places_[index(item)]]; }

 private:
  ItemNames();
  void add(Item item);
  // A piece of food fits in five bits.
  static std::size_t index(Item item) {
    return (item & 0x1fU) | ((item >> 3U) & 0x3e0U) | ((item >> 6U) & 0x7c00U) |
           ((item >> 9U) & 0x8000U);
  }

  std::vector<std::uint16_t> places_;
  std::vector<Phrase> phrases_;
};

}  // namespace playprobe::kitchen
