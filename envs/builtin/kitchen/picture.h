// Lays out a frame from the observation alone: the kitchen, and below it what the chef holds and
// the dishes still to serve. The sprites are drawn in art.cc.
#pragma once

#include "playprobe/envs/batch/canvas.h"
#include "playprobe/envs/builtin/kitchen/state.h"

namespace playprobe::kitchen {

inline constexpr int kFoods = kIngredients * int{kStages};

// Each run of sprites is in the order of its enumeration.
enum Sprite : std::uint8_t {
  kTileSprites = kFirstGameSprite,
  kChefSprites = kTileSprites + kFloor + 1,
  kSignSprites = kChefSprites + 4,
  kFoodSprites = kSignSprites + 3,  // Then the same again for each place on a plate.
  kPlateSprite = kFoodSprites + (1 + kMostOnPlate) * kFoods,
  kSlotSprite,
  kHandsSprite,
};

struct Picture {
  static constexpr int kColumns = kGridSize;
  static constexpr int kRows = kGridSize;  // No layout reaches the last.

  static const Atlas& atlas();

  PLAYPROBE_HD static Patch patch(const Rules& rules, const View& view, int column, int row) {
    if (row == kRows - 1) {
      if (column == 0) return with_item(Patch(kHandsSprite), view.held);
      const Item dish = view.served[column - 1] == 0 ? rules.dishes[column - 1] : kNothing;
      return with_item(Patch(kSlotSprite), dish);
    }
    const Tile tile = rules.layouts[view.layout].tiles[row][column];
    Patch patch(kTileSprites + int{tile});
    if (column == view.x && row == view.y) patch.add(kChefSprites + int{view.facing});
    if (tile == kWindow) patch.add(kSignSprites + int{view.sign});
    if (tile == kRack) patch.add(digit_sprite(view.rack > 0 ? view.rack : 0));
    if (tile >= kSurfaces || view.on[tile] == kNothing) return patch;
    patch = with_item(patch, view.on[tile]);
    if (tile < kWorkplaces && view.progress[tile] != 0) {
      patch.add(gauge_sprite(view.progress[tile], work_needed(rules, tile, view.on[tile])));
    }
    return patch;
  }

 private:
  PLAYPROBE_HD static int work_needed(const Rules& rules, Tile tile, Item piece) {
    if (tile <= kBoard2) return rules.ingredients[ingredient_of(piece)].cuts;
    return stage_of(piece) >= kCooked ? rules.burn_ticks : rules.cook_ticks;
  }

  PLAYPROBE_HD static Patch with_item(Patch patch, Item item) {
    int sprites = kFoodSprites;
    if (is_plate(item)) patch.add(kPlateSprite);
    for (Item pieces = foods(item); pieces != kNothing; pieces = rest(pieces)) {
      sprites += is_plate(item) ? kFoods : 0;
      patch.add(sprites + static_cast<int>(top(pieces)) - 1);
    }
    return patch;
  }
};

}  // namespace playprobe::kitchen
