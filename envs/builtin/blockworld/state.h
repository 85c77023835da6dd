// The whole state of a blockworld, and the events that a key press can cause in it.
#pragma once

#include <cstdint>

#include "playprobe/envs/builtin/blockworld/rules.h"

namespace playprobe::blockworld {

inline constexpr int kMapSize = 48;  // Of each realm. Its edge is bedrock.
// The player sees this many squares to each side, and up and down.
inline constexpr int kSightX = 4;
inline constexpr int kSightY = 3;
inline constexpr int kViewColumns = 2 * kSightX + 1;
inline constexpr int kViewSquares = kViewColumns * (2 * kSightY + 1);

struct Creature {
  PLAYPROBE_HD Square offset() const { return {dx, dy}; }
  PLAYPROBE_HD void put(Square to) {
    dx = static_cast<std::int8_t>(to.x);
    dy = static_cast<std::int8_t>(to.y);
  }

  Mob kind;
  std::int8_t dx;  // From the player.
  std::int8_t dy;
  std::uint8_t health;
};

struct Furnace {
  Stack input;
  Stack output;
  std::uint8_t fuel;  // In ticks. It burns only while something smelts.
  std::uint8_t progress;
};

// What the player has made in one realm, which has room for one furnace.
struct Homestead {
  Furnace furnace;
  std::uint8_t fixtures[kFixtures];
  bool portal;
};

// What a player can see. Its bytes are the observation.
struct View {
  Block around[kViewSquares];  // By row, with the player in the middle.
  Realm realm;
  std::int8_t inventory[kItems];
  std::uint8_t wear[kWearing];  // Uses made of the one at the top of each stack.
  Item held;
  std::uint8_t health;
  std::uint8_t hunger;  // Full is high.
  std::uint8_t x;
  std::uint8_t y;
  Key facing;
  std::uint8_t cracks;  // The hardness taken off the block ahead.
  bool crafting;        // The crafting screen is open.
  std::uint8_t cursor;
  bool night;
  std::uint8_t hour;   // Ticks of the day gone, divided by four.
  std::uint8_t clock;  // Ticks of the episode gone, divided by 32.
  Homestead home;      // That of this realm.
  bool done[kTasks];
  std::uint8_t tasks_done;
  Creature creatures[kLairs];
};

// One bit for each item. Two words, so that the state needs no more than a word's alignment.
struct ItemSet {
  PLAYPROBE_HD bool has(Item item) const { return ((words[item / 32] >> (item % 32)) & 1U) != 0; }
  PLAYPROBE_HD void add(Item item) { words[item / 32] |= 1U << (item % 32); }
  PLAYPROBE_HD void remove(Item item) { words[item / 32] &= ~(1U << (item % 32)); }
  PLAYPROBE_HD std::uint64_t all() const { return (std::uint64_t{words[1]} << 32U) | words[0]; }

  std::uint32_t words[2];
};
static_assert(kItems <= 64);

struct State : View {
  std::uint32_t luck;           // The seed, scrambled.
  std::uint32_t ledger;         // The `weight` of all items gained, less that of all used up.
  std::uint32_t changed_plots;  // Where World may hold a change. Elsewhere it is not read.
  ItemSet owned;
  ItemSet seen;
  std::uint16_t ticks;
  std::uint16_t time;   // Of day.
  std::uint16_t finds;  // Counts the random draws of mining.
  std::uint8_t appetite;
  std::uint8_t pulse;
  // Turns until an empty lair is filled, or until its mob attacks, explodes or has wool again.
  std::uint8_t timers[kLairs];
  std::uint8_t portal_x;
  std::uint8_t portal_y;
  std::uint16_t casts;  // Counts the random draws of fishing.
};

// The map is a function of the seed (terrain.h), so only what has changed since is kept.
struct alignas(16) World {
  Block changes[kRealms][kMapSize][kMapSize];  // By row. kNone where the terrain is untouched.
  Homestead homes[kRealms];                    // As the player left them.
};

// The kinds of chance, for `draw`. Each lair has its own.
enum Chance : std::uint8_t { kWorldChance, kFindChance, kCastChance, kGrowthChance, kLairChance };

// The subject and object of each verb are in log.cc.
// clang-format off
enum class Verb : std::uint8_t {
  kAcquired, kDiscovered, kWoreOut, kCompleted, kMined, kTooHard, kPlaced, kGrew, kOpened,
  kClicked, kCrafted, kLacking, kLoaded, kFuelled, kSmelted, kAte, kSlept, kNightFell, kDayBroke,
  kEntered, kLitPortal, kClosedPortal, kUsedOnBlock, kUsedOnMob, kStruck, kUnharmed, kKilled,
  kHurt, kBlocked, kExploded, kDied, kRefused,
};

enum Reason : std::uint8_t {
  kInventoryFull, kNoRoom, kNeedsGrass, kSecondFurnace, kNoTable, kFurnaceBusy, kFurnaceFull,
  kNotForFurnace, kNotHungry, kNotNight, kMonstersNear, kNoFrame, kNoArrows, kShorn, kFuseBurning,
};
// clang-format on

// What can hurt the player: any Mob, or one of these.
enum Harm : std::uint8_t { kByLava = kMobs, kByHunger };

struct Event {
  Verb verb;
  std::uint8_t subject;
  std::uint8_t object;
  std::uint8_t amount;
};

PLAYPROBE_HD void report(auto& turn, Verb verb, auto... parts) {
  turn.log.add(Event{verb, static_cast<std::uint8_t>(parts)...});
}

PLAYPROBE_HD void refuse(auto& turn, Reason reason) { report(turn, Verb::kRefused, reason); }

}  // namespace playprobe::blockworld
