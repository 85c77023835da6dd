// Draws kitchen's sprites.
#include "playprobe/envs/builtin/kitchen/picture.h"
#include "playprobe/envs/builtin/sprites.h"

namespace playprobe::kitchen {
namespace {

constexpr Colour kWhite = 0xfafafa;
constexpr Colour kBlack = 0x202024;
constexpr Colour kSteel = 0x9ca4b0;
constexpr Colour kWorktop = 0xb8a088;
constexpr Colour kOak = 0x7c5430;

struct Look {
  Shape whole;
  Colour main;
  Colour trim;
};

// clang-format off
constexpr Look kLooks[kIngredients] = {
    {"..22.. .1121. 111111 111111 .1111.", 0xe03828, 0x38a030},
    {".1.11. 112111 121121 112211 .1111.", 0x58c840, 0xc0f090},
    {"..2... ..11.. .1211. 112111 .1111.", 0xb868c8, 0xf0d0f4},
    {".1111. 112111 121121 111111 .111..", 0xe87888, 0xffe0e0},
    {"...... 1.111. 111121 111111 1.111.", 0x58a0e8, 0x102040},
    {".1111. 121121 111211 111111 222222", 0xe8a848, 0xfae0a8}};
constexpr Shape kSlices = "11..11 12..12 ..11.. ..12.. 11..11 12..12";
constexpr Shape kRoast  = ".1111. 121211 112121 121211 .1111.";
constexpr Shape kChefShapes[] = {
    ".111111. .111111. ..1111.. ..5555.. 2.4444.2 .444444. ..4444.. ..3..3..",
    ".111111. .111111. ..3223.. ..2222.. .441144. 2.4114.2 ..4114.. ..3..3..",
    "..11111. ..11111. ..3255.. ..2225.. ..1444.. 224444.. ..1444.. ..3.3...",
    ".11111.. .11111.. ..5523.. ..5222.. ..4441.. ..444422 ..4441.. ...3.3.."};

Colour browned(Colour colour) { return ((colour & 0xfefefeU) >> 1U) + 0x402000U; }

void draw_food(Atlas& atlas, Ingredient ingredient, Stage stage) {
  const auto& [whole, fresh, trim] = kLooks[ingredient];
  const Colour main = stage == kBurnt ? kBlack : stage == kCooked ? browned(fresh) : fresh;
  const Colour second = stage == kBurnt ? fresh : stage == kCooked ? kOak : trim;
  const int sprite = kFoodSprites + static_cast<int>(food(ingredient, stage)) - 1;
  const Shape shape = stage == kRaw ? whole : stage == kChopped ? kSlices : kRoast;
  const Shape morsel = stage == kRaw ? "111 111 222" : "111 121 111";
  Brush(atlas, sprite).draw(shape, {main, second}, 1, 1);
  Brush(atlas, sprite + kFoods).draw(morsel, {main, second}, 1, 2);
  Brush(atlas, sprite + 2 * kFoods).draw(morsel, {main, second}, 4, 1);
  Brush(atlas, sprite + 3 * kFoods).draw(morsel, {main, second}, 3, 4);
}

void draw_tiles(Atlas& atlas) {
  const auto tile = [&](int which) { return Brush(atlas, kTileSprites + which); };
  for (int i = 0; i < kStations; ++i) tile(i).fill(kWorktop).draw("11111111", {0x988068}, 0, 7);
  for (const Tile board : {kBoard1, kBoard2}) {
    tile(board).draw("1111112 1111112 1111112 1111112 1111113 1111113", {0xecd0a0, kWhite, kBlack}, 0, 1);
  }
  for (const Tile stove : {kStove1, kStove2}) {
    tile(stove).fill(0x484c54).draw(".1111. 1....1 1.11.1 1.11.1 1....1 .1111.", {0xf06030}, 1, 1);
  }
  for (int i = 0; i < kIngredients; ++i) {
    tile(kFirstCrate + i).fill(kOak).draw(kLooks[i].whole, {kLooks[i].main, kLooks[i].trim}, 1, 1);
  }
  tile(kRack).draw("11111 .222. 11111 .222. 11111 .222.", {kWhite, kSteel}, 0, 1);
  tile(kBin).draw("..11.. 111111 .2121. .2121. .2121. .2222.", {0x306040, 0x489060}, 1, 1);
  tile(kWindow).fill(kSteel).draw("12121212 12121212 ........ .333333. .333333. .333333.", {0xe03828, kWhite, kBlack});
  tile(kWall).fill(0x50483f).draw("...1.... ...1.... ...1.... 11111111 .......1 .......1 .......1 11111111", {0x423b34});
  tile(kFloor).fill(0xdce4e0).draw("1111.... 1111.... 1111.... 1111.... ....1111 ....1111 ....1111 ....1111", {0xc8d4d0});
}

Atlas draw_all() {
  Atlas atlas = basic_atlas();
  draw_tiles(atlas);
  for (int way = 0; way < 4; ++way) {
    Brush(atlas, kChefSprites + way).draw(kChefShapes[way], {kWhite, 0xe8b488, kBlack, 0x3860c0, kOak});
  }
  Brush(atlas, kSignSprites + int{kAccepted}).draw("...1 1.1. .1..", {0x60f060}, 2, 3);
  Brush(atlas, kSignSprites + int{kRejected}).draw("1.1 .1. 1.1", {0xff5040}, 2, 3);
  for (int i = 0; i < kFoods; ++i) {
    draw_food(atlas, static_cast<Ingredient>(i / kStages), static_cast<Stage>(i % kStages));
  }
  Brush(atlas, kPlateSprite).draw("..1111.. .111111. 11111111 11111111 11111111 11111111 .111111. ..1111..", {kWhite});
  Brush(atlas, kSlotSprite).fill(0x2c2c36);
  Brush(atlas, kHandsSprite).fill(0x3860c0);
  return atlas;
}
// clang-format on

}  // namespace

const Atlas& Picture::atlas() {
  static const Atlas atlas = draw_all();
  return atlas;
}

}  // namespace playprobe::kitchen
