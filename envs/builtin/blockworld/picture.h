// Lays out a frame from the observation alone: the view or the crafting screen, and below it the
// player's health, hunger and inventory. The sprites are drawn in art.cc.
#pragma once

#include "playprobe/envs/batch/canvas.h"
#include "playprobe/envs/builtin/blockworld/crafting.h"

namespace playprobe::blockworld {

// Each run of sprites is in the order of its enumeration.
enum Sprite : std::uint8_t {
  kBlockSprites = kFirstGameSprite,
  kItemSprites = kBlockSprites + kBlocks,
  kMobSprites = kItemSprites + int{kItems},
  kPlayerSprites = kMobSprites + kMobs,
  kHeartSprite = kPlayerSprites + kWays,
  kHamSprite,
  kCracksSprite,
  kFlameSprite,
  kSlotSprite,
  kChosenSprite,
};

struct Picture {
  static constexpr int kViewRows = 2 * kSightY + 1;
  static constexpr int kColumns = kViewColumns;
  static constexpr int kRows = kViewRows + 3;

  static const Atlas& atlas();

  PLAYPROBE_HD static Patch patch(const Rules& rules, const View& view, int column, int row) {
    if (row >= kViewRows) return slot(rules, view, (row - kViewRows) * kColumns + column);
    const Square on_screen = {column - 1, row - 1};
    const bool covered = view.crafting && on_screen.x >= 0 && on_screen.x < kScreenColumns &&
                         on_screen.y >= 0 && on_screen.y < kScreenRows;
    if (covered) return result(rules, view, on_screen.y * kScreenColumns + on_screen.x);
    return square(view, {column - kSightX, row - kSightY});
  }

 private:
  PLAYPROBE_HD static Patch square(const View& view, Square offset) {
    const Block block = seen_at(view, offset);
    const int lair = lair_at(view, offset);
    int top = 0;
    if (offset == Square{}) {
      top = kPlayerSprites + int{view.facing};
    } else if (lair != kLairs) {
      top = kMobSprites + static_cast<int>(view.creatures[lair].kind);
    } else if (offset == ahead_of(view) && view.cracks != 0) {
      top = kCracksSprite;
    } else if (block == Block::kFurnace && view.home.furnace.fuel != 0) {
      top = kFlameSprite;
    }
    const bool dark = view.night && view.realm == kOverworld && block != Block::kTorch;
    return Patch(kBlockSprites + static_cast<int>(floor_of(view.realm)),
                 kBlockSprites + static_cast<int>(block), top)
        .dim(dark ? 170 - 12 * steps_in(offset) : Patch::kLit);
  }

  // What cannot be afforded is dim.
  PLAYPROBE_HD static Patch result(const Rules& rules, const View& view, int place) {
    const Recipe& recipe = rules.recipes[place];
    const bool bright = place == view.cursor || first_lacking(view, recipe) < 0;
    return Patch(place == view.cursor ? kChosenSprite : kSlotSprite,
                 kItemSprites + int{recipe.result.item})
        .dim(bright ? Patch::kLit : 120);
  }

  // The item in the hand is always shown, in the last slot if there is no room for it before.
  PLAYPROBE_HD static Patch slot(const Rules& rules, const View& view, int place) {
    if (place == 0)
      return Patch(kSlotSprite, kHeartSprite, gauge_sprite(view.health, rules.full_health));
    if (place == 1)
      return Patch(kSlotSprite, kHamSprite, gauge_sprite(view.hunger, rules.full_hunger));
    int item = kHand;
    for (int skip = place - 1; skip > 0 && ++item < kItems;) skip -= int{view.inventory[item] > 0};
    if (item == kItems) return Patch(kSlotSprite);
    if (place == (kRows - kViewRows) * kColumns - 1 && view.held > item) item = view.held;
    return Patch(item == view.held ? kChosenSprite : kSlotSprite, kItemSprites + item,
                 view.inventory[item] > 1 ? digit_sprite(view.inventory[item]) : 0);
  }
};

}  // namespace playprobe::blockworld
