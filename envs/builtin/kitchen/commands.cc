#include "playprobe/envs/builtin/kitchen/commands.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "playprobe/envs/builtin/kitchen/words.h"

namespace playprobe::kitchen {
namespace {

constexpr int kWaitTicks = 10;

// The first of the stations `from` to `to` whose item passes the test, or kWall. The first rather
// than the nearest, so that what a command does follows from the facts alone.
Tile first(const State& state, Tile from, Tile to, auto test) {
  for (int tile = from; tile <= to; ++tile) {
    if (test(state.on[tile])) return static_cast<Tile>(tile);
  }
  return kWall;
}

bool is_free(Item item) { return item == kNothing; }
Tile free_board(const State& state) { return first(state, kBoard1, kBoard2, is_free); }
Tile loaded_board(const State& state) { return first(state, kBoard1, kBoard2, is_food); }
Tile free_stove(const State& state) { return first(state, kStove1, kStove2, is_free); }
Tile free_counter(const State& state) { return first(state, kCounter1, kCounter3, is_free); }
Tile plate_counter(const State& state) { return first(state, kCounter1, kCounter3, is_plate); }

// The key presses that commands are made of. Each routine gives up where the kitchen refuses.
class Chef {
 public:
  Chef(const Rules& rules, const Routes& routes, Keyboard<State>& keyboard)
      : rules_(rules), routes_(routes), keyboard_(keyboard), state_(keyboard.state()) {}

  // With no such station there is nothing to do but lose a tick.
  void press_at(Tile station, Key key) {
    if (station == kWall) return wait(1);
    while (state_.ahead != station) {
      if (!keyboard_.press(routes_.towards(station, state_))) return;
    }
    keyboard_.press(key);
  }
  void use(Tile station) { press_at(station, kUse); }

  void wait(int ticks) {
    for (int i = 0; i < ticks; ++i) keyboard_.press(kWait);
  }

  void chop() {
    const Tile board = free_board(state_);
    if (!leave_at(board)) return;
    while (keyboard_.press(kCut) && state_.progress[board] != 0) {
    }
    if (state_.on[board] != kNothing) use(board);
  }

  void cook() {
    const Tile stove = free_stove(state_);
    if (!leave_at(stove)) return;
    wait(rules_.cook_ticks - 1);  // Putting it down took the first tick.
    use(stove);
  }

  void plate_up() {
    if (plate_counter(state_) != kWall) return use(plate_counter(state_));
    use(kRack);
    if (is_plate(state_.held)) use(free_counter(state_));
  }

 private:
  bool leave_at(Tile station) {
    use(station);
    return station != kWall && state_.held == kNothing;
  }

  const Rules& rules_;
  const Routes& routes_;
  Keyboard<State>& keyboard_;
  const State& state_;
};

}  // namespace

Commands::Commands(const Rules& rules) : rules_(rules), routes_(rules) {
  const auto add_each = [&](Kind kind, const char* verb, const std::string_view* objects, int n) {
    for (int i = 0; i < n; ++i) add(kind, i, verb + std::string(objects[i]));
  };
  add_each(kTake, "take ", kIngredientNames, rules.ingredient_count);
  add_each(kChop, "chop ", kIngredientNames, rules.ingredient_count);
  add_each(kCook, "cook ", kIngredientNames, rules.ingredient_count);
  add_each(kPlateUp, "plate ", kIngredientNames, rules.ingredient_count);
  add_each(kServe, "serve ", kRecipeNames, rules.recipe_count);
  add(kServe, rules.recipe_count, "serve leftovers");
  add_each(kPutOn, "put on ", kTileNames, kSurfaces);
  add_each(kTakeFrom, "take from ", kTileNames, kSurfaces);
  add(kTakePlate, 0, "take plate");
  add(kReturnPlate, 0, "return plate");
  add(kUseKnife, 0, "use knife");
  add(kUseBin, 0, "use bin");
  add(kStandBy, 0, "wait");
}

void Commands::add(Kind kind, int object, std::string name) {
  if (object == 0) first_[kind] = static_cast<ActionId>(commands_.size());
  commands_.push_back({kind, object});
  names_.push_back(std::move(name));
}

int Commands::serving(Item plate) const {
  return std::min<int>(recipe_of(rules_, plate), rules_.recipe_count);
}

void Commands::legal(const State& state, std::vector<ActionId>& commands) const {
  static_assert(4 * kIngredients + kRecipes + 2 * kSurfaces + kKinds <= 64);
  std::uint64_t allowed = 0;
  const auto allow = [&](Kind kind, int object, bool when) {
    allowed |= std::uint64_t{when} << (first_[kind] + object);
  };
  const Item held = state.held;

  if (is_food(held)) {
    const Ingredient ingredient = ingredient_of(held);
    allow(kChop, ingredient, free_board(state) != kWall);
    allow(kCook, ingredient, free_stove(state) != kWall);
    allow(kPlateUp, ingredient, plate_counter(state) != kWall || free_counter(state) != kWall);
  } else {
    for (int i = 0; i < rules_.ingredient_count; ++i) allow(kTake, i, true);
  }
  if (held > kPlate) allow(kServe, serving(held), true);
  for (int surface = 0; surface < kSurfaces; ++surface) {
    const Item item = state.on[surface];
    const bool takes = held == kNothing ? item != kNothing : is_plate(held) && is_food(item);
    allow(kTakeFrom, surface, takes);
    allow(kPutOn, surface, held != kNothing && !takes);
    if (held == kNothing && item > kPlate) allow(kServe, serving(item), true);
  }
  allow(kTakePlate, 0, !is_plate(held));
  allow(kReturnPlate, 0, is_plate(held));
  allow(kUseKnife, 0, loaded_board(state) != kWall);
  allow(kUseBin, 0, held != kNothing);
  allow(kStandBy, 0, true);

  for (; allowed != 0; allowed &= allowed - 1) commands.push_back(std::countr_zero(allowed));
}

void Commands::perform(ActionId command, Keyboard<State>& keyboard) const {
  const State& state = keyboard.state();
  const int object = commands_[command].object;
  Chef chef(rules_, routes_, keyboard);
  switch (commands_[command].kind) {
    case kTake:
      return chef.use(crate_of(static_cast<Ingredient>(object)));
    case kChop:
      return chef.chop();
    case kCook:
      return chef.cook();
    case kPlateUp:
      return chef.plate_up();
    case kServe:
      if (state.held == kNothing) {
        chef.use(first(state, kCounter1, kCounter3,
                       [&](Item item) { return item > kPlate && serving(item) == object; }));
      }
      return chef.use(kWindow);
    case kPutOn:
    case kTakeFrom:
      return chef.use(static_cast<Tile>(object));
    case kTakePlate:
    case kReturnPlate:
      return chef.use(kRack);
    case kUseKnife:
      return chef.press_at(loaded_board(state), kCut);
    case kUseBin:
      return chef.use(kBin);
    default:
      return chef.wait(kWaitTicks);
  }
}

}  // namespace playprobe::kitchen
