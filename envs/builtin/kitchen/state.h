// The whole state of a kitchen, and the events that a key press can cause in it.
#pragma once

#include <cstdint>

#include "playprobe/envs/builtin/kitchen/rules.h"

namespace playprobe::kitchen {

// What the serving window says of the last dish.
enum Sign : std::uint8_t { kWaiting, kAccepted, kRejected };

// What a player can see. Its bytes are the observation.
struct View {
  Item held;
  Item on[kSurfaces];
  std::uint8_t progress[kWorkplaces];  // Cuts made on a board, or ticks spent on a stove.
  std::uint8_t layout;
  std::uint8_t x;
  std::uint8_t y;
  Key facing;
  Tile ahead;
  std::int8_t rack;  // Plates on it.
  Sign sign;
  std::uint8_t served[kRecipes];  // Each dish is ordered once.
  std::uint8_t dishes;            // The sum of those.
  std::uint8_t clock;             // Ticks gone, divided by eight.
};

struct State : View {
  std::uint32_t seed;
  std::uint16_t ticks;
  std::uint16_t chops;                // Counts the knife's random draws.
  std::int16_t booked[kIngredients];  // Taken from the crate, and not yet served or binned.
  std::uint16_t scorched[2];          // How often burnt food was scraped off each stove.
};

enum class Verb : std::uint8_t {
  kTook,
  kPut,
  kSwapped,
  kPlated,
  kCut,
  kChopped,
  kSlipped,
  kCooked,
  kBurnt,
  kBinned,
  kServed,
  kRejected,
  kRefused,
};

enum Reason : std::uint8_t {
  kHandsFull,
  kHandsEmpty,
  kNothingThere,
  kOccupied,
  kFoodOnly,
  kCannotChop,
  kCannotCook,
  kNotPrepared,
  kPlateFull,
  kPlateEmpty,
  kPlateInUse,
  kNeedsPlate,
  kNotOnMenu,
  kAlreadyServed,
  kBurntFood,
};

struct Event {
  Verb verb;
  Tile place;
  Item item;
  std::uint32_t detail;  // A second Item, a Recipe or a Reason, as the verb requires.
};

}  // namespace playprobe::kitchen
