// Draws blockworld's sprites.
#include "playprobe/envs/builtin/blockworld/picture.h"
#include "playprobe/envs/builtin/sprites.h"

namespace playprobe::blockworld {
namespace {

constexpr Colour kWood = 0xb8874c;
constexpr Colour kBark = 0x6b4423;
constexpr Colour kRock = 0x8c8c90;
constexpr Colour kIron = 0xe2e2e6;
constexpr Colour kRust = 0xd8a384;
constexpr Colour kGold = 0xf7cf3c;
constexpr Colour kGem = 0x55e8e0;
constexpr Colour kSoot = 0x1c1c20;
constexpr Colour kSnow = 0xf6f4ec;
constexpr Colour kLeaf = 0x26702c;
constexpr Colour kShoot = 0xa6e05a;
constexpr Colour kRed = 0xd63434;
constexpr Colour kFire = 0xff8a1e;
constexpr Colour kSea = 0x3870d8;
constexpr Colour kHide = 0x94552c;
constexpr Colour kPink = 0xf2a0a8;
constexpr Colour kDune = 0xe6d698;
constexpr Colour kBrick = 0x8a2e2e;
constexpr Colour kVoid = 0x2a1a44;
constexpr Colour kPane = 0xc4e8f4;

// clang-format off
constexpr Shape kPickaxeShape = "..1111.. .....11. ....2.11 ...2...1 ..2....1 .2.....1 2.......";
constexpr Shape kAxeShape     = "...111.. ..11112. ..1112.. ....2... ...2.... ..2..... .2......";
constexpr Shape kSwordShape   = "......11 .....111 ....111. .2.111.. ..211... ..22.... .2..2... 2.......";
constexpr Shape kArmorShape   = "........ 111..111 11111111 .111111. ..1111.. ..1111.. ..1111..";
constexpr Shape kLumpShape    = "........ ...11... ..1211.. .111121. .121111. ..1111..";
constexpr Shape kHeapShape    = "........ ........ ...11... ..1211.. .111121. 11211111";
constexpr Shape kIngotShape   = "........ ........ ..22222. .222221. .111111. .11111..";
constexpr Shape kCubeShape    = "........ .111211. .211111. .111121. .121111. .111211. .211111.";
constexpr Shape kRodShape     = "......1. .....11. ....11.. ...11... ..11.... .11..... .1......";
constexpr Shape kMeatShape    = "........ ...111.. ..11211. .111111. .12111.. 3.111... .3......";
constexpr Shape kFishShape    = "........ ........ 1..111.. 1111121. 1111111. 1..111..";
constexpr Shape kAppleShape   = "....2... ...2.... .11.11.. 1111111. 1111111. .11111.. ..1.1...";
constexpr Shape kBucketShape  = "........ 12222221 11222211 .111111. .111111. ..1111..";
constexpr Shape kOreShape     = "........ .11...1. .1...11. ........ ...11... .1.11... ......1.";
constexpr Shape kTableShape   = "22222222 21212112 22222222 .313313. .131131. .311113. .3....3. .3....3.";
constexpr Shape kFurnaceShape = "22222222 21111112 21333312 21111112 21333312 21333312 21333312 22222222";
constexpr Shape kTorchShape   = "...2.... ..232... ..232... ...1.... ...1.... ...1.... ...1....";
constexpr Shape kBedShape     = "........ ........ 3....... 32211113 32211113 33333333 3......3";
constexpr Shape kTntShape     = "...33... 11111111 11111111 22222222 23232332 22222222 11111111 11111111";
constexpr Shape kSaplingShape = "........ ...11... ..1111.. ..121... ...2.... ...2....";
constexpr Shape kWheatShape   = ".1..1... .1..1..1 11.11..1 .1..1.11 .2..2..1 .2..2..2 .2..2..2";
constexpr Shape kBeastShape   = "........ .....111 11211131 12111114 11112111 111111.. 4.4.4.4. 4.4.4.4.";
constexpr Shape kBipedShape   = "..1111.. ..4114.. ..1111.. .222222. 1.2222.1 ..3333.. ..3..3.. ..3..3..";
constexpr Shape kPlayerShapes[] = {
    "..5555.. ..5555.. ..1551.. .222222. 1.2222.1 ..3333.. ..3..3.. ..3..3..",
    "..5555.. ..4114.. ..1111.. .222222. 1.2222.1 ..3333.. ..3..3.. ..3..3..",
    "..5555.. ..4155.. ..1115.. ..2222.. 112222.. ..3333.. ..3.3... .33.33..",
    "..5555.. ..5514.. ..5111.. ..2222.. ..222211 ..3333.. ...3.3.. ..33.33."};

void draw_blocks(Atlas& atlas) {
  const auto block = [&](Block b) { return Brush(atlas, kBlockSprites + static_cast<int>(b)); };
  const auto rock = [&](Block b) { return block(b).fill(kRock).speckle(0x727278, 4); };
  const auto brick = [&](Block b) { return block(b).fill(kBrick).speckle(0xa84440, 4); };
  block(Block::kGrass).fill(0x5cac48).speckle(0x509c40, 5);
  block(Block::kCaveFloor).fill(0x3c3834).speckle(0x48423c, 5);
  block(Block::kAsh).fill(0x3e2426).speckle(0x4e2e2c, 5);
  block(Block::kShaft).fill(kSoot).draw("1....1 111111 1....1 111111 1....1 111111 1....1 111111", {kWood}, 1);
  block(Block::kPortal).fill(0x8a30d8).speckle(0xd090ff, 3);
  block(Block::kWater).fill(kSea).draw("........ .11..... ........ ....11.. ........ ..11....", {0x78a8f0});
  block(Block::kLava).fill(0xf05810).speckle(kGold, 4);
  block(Block::kBedrock).fill(kSoot).speckle(0x505058, 3);
  block(Block::kTree).draw("..1111.. .112111. 11111121 12111111 .111211. ...33... ...33... ..3333..", {kLeaf, 0x38903c, kBark});
  block(Block::kBush).draw("........ ........ ...1.... .1.2..1. .212.12. ..21212. ..2222..", {kShoot, kLeaf});
  block(Block::kSand).fill(kDune).speckle(0xd2c080, 4);
  block(Block::kGravel).fill(0xa89c94).speckle(0x6c625c, 3).speckle(0xd0c8c0, 5);
  rock(Block::kStone);
  rock(Block::kCoalOre).draw(kOreShape, {kSoot});
  rock(Block::kIronOre).draw(kOreShape, {0xf0b48c});
  rock(Block::kGoldOre).draw(kOreShape, {kGold});
  rock(Block::kDiamondOre).draw(kOreShape, {kGem});
  brick(Block::kNetherrack);
  brick(Block::kQuartzOre).draw(kOreShape, {kSnow});
  block(Block::kPlanks).fill(kWood).draw("..1..... ..1..... 11111111 .....1.. .....1.. 11111111 .1......", {kBark});
  block(Block::kGlass).draw("11111111 1......1 1.1....1 11.....1 1......1 1....1.1 1......1 11111111", {kPane});
  block(Block::kObsidian).fill(kVoid).speckle(0x58388c, 5);
  block(Block::kCraftingTable).draw(kTableShape, {kDune, kWood, kBark});
  block(Block::kFurnace).draw(kFurnaceShape, {kRock, 0x58585c, kSoot});
  block(Block::kTorch).draw(kTorchShape, {kWood, kFire, kGold});
  block(Block::kBed).draw(kBedShape, {kRed, kSnow, kBark});
  block(Block::kSapling).draw(kSaplingShape, {kLeaf, kBark});
  block(Block::kSprouts).draw(".1..1..1 .1..1..1 22222222", {kShoot, kBark}, 0, 4);
  block(Block::kWheat).draw(kWheatShape, {kGold, kWood});
  block(Block::kTnt).draw(kTntShape, {kRed, kSnow, kSoot});
}

void draw_items(Atlas& atlas) {
  const auto item = [&](Item i, Shape shape, Palette colours) {
    Brush(atlas, kItemSprites + int{i}).draw(shape, colours);
  };
  constexpr Colour kTiers[] = {kWood, kRock, kIron, kGem};
  for (int tier = 0; tier < 4; ++tier) {
    item(static_cast<Item>(kWoodenPickaxe + tier), kPickaxeShape, {kTiers[tier], kHide});
    item(static_cast<Item>(kWoodenSword + tier), kSwordShape, {kTiers[tier], kHide});
  }
  item(kWoodenAxe, kAxeShape, {kWood, kHide});
  item(kStoneAxe, kAxeShape, {kRock, kHide});
  item(kBow, "..11.... .1.2.... 1..2.... 1..2.... 1..2.... .1.2.... ..11....", {kWood, kSnow});
  item(kFishingRod, ".....11. ....1.2. ...1..2. ..1...2. .1....2. 1....33.", {kWood, kSnow, kRock});
  item(kShears, ".1...1.. .1...1.. ..1.1... ...1.... ..2.2... .22.22.. .22.22..", {kIron, kRed});
  item(kFlintAndSteel, ".111.... 1...1... 1....... .11..22. ....2222 ....222.", {kIron, 0x606068});
  item(kShield, "2222222. 2112112. 2112112. 2222222. .21212.. ..222... ...2....", {kWood, kIron});
  item(kLeatherArmor, kArmorShape, {kHide});
  item(kIronArmor, kArmorShape, {kIron});

  item(kLog, "........ .222222. .211112. .212212. .212212. .211112. .222222.", {kWood, kBark});
  item(kPlanks, "........ .111111. .111111. .222222. .111111. .111111.", {kWood, kBark});
  item(kStick, kRodShape, {kWood});
  item(kSapling, kSaplingShape, {kShoot, kWood});
  item(kSeeds, kOreShape, {kShoot});
  item(kWheat, kWheatShape, {kGold, kWood});
  item(kSand, kHeapShape, {kDune, kWood});
  item(kGravel, kHeapShape, {0xa89c94, kSnow});
  item(kFlint, "........ ...1.... ..121... ..1211.. .11121.. .1111...", {0x707078, kPane});
  item(kCobblestone, kCubeShape, {kRock, 0x58585c});
  item(kCoal, kLumpShape, {kSoot, kRock});
  item(kCharcoal, kLumpShape, {kSoot, kHide});
  item(kIronOre, kLumpShape, {kRust, kRock});
  item(kIronIngot, kIngotShape, {0xb0b0b8, kIron});
  item(kGoldOre, kLumpShape, {kGold, kRock});
  item(kGoldIngot, kIngotShape, {0xd0a020, kGold});
  item(kDiamond, "........ ..1211.. .121111. .111111. ..1111.. ...11...", {kGem, kSnow});
  item(kObsidian, kCubeShape, {kVoid, 0x8a30d8});
  item(kGlass, kCubeShape, {kPane, kSnow});
  item(kNetherrack, kCubeShape, {kBrick, kRed});
  item(kQuartz, kLumpShape, {kSnow, kPink});
  item(kWool, kCubeShape, {kSnow, kDune});
  item(kLeather, "........ .1.11.1. .111111. ..1111.. .111111. .1....1.", {kHide});
  item(kBone, ".....11. .....111 ....1.11 ...1.... 11.1.... 111..... .11.....", {kSnow});
  item(kString, "........ ..111... .1...1.. ..11.1.. ....1... ...1.... ....111.", {kSnow});
  item(kGunpowder, kHeapShape, {0x787880, kSoot});
  item(kBlazeRod, kRodShape, {kFire});

  item(kApple, kAppleShape, {kRed, kShoot});
  item(kGoldenApple, kAppleShape, {kGold, kShoot});
  item(kBread, "........ ........ .111111. 11212121 11111111 .111111.", {kWood, kDune});
  item(kRottenFlesh, kMeatShape, {0x7c8c3c, kBrick, kSnow});
  item(kRawPorkchop, kMeatShape, {kPink, kSnow, kSnow});
  item(kCookedPorkchop, kMeatShape, {kWood, kDune, kSnow});
  item(kRawBeef, kMeatShape, {kRed, kPink, kSnow});
  item(kSteak, kMeatShape, {kHide, kBark, kSnow});
  item(kRawFish, kFishShape, {0x78a8f0, kSoot});
  item(kCookedFish, kFishShape, {kRust, kSoot});

  item(kCraftingTable, kTableShape, {kDune, kWood, kBark});
  item(kFurnace, kFurnaceShape, {kRock, 0x58585c, kSoot});
  item(kTorch, kTorchShape, {kWood, kFire, kGold});
  item(kBed, kBedShape, {kRed, kSnow, kWood});
  item(kTnt, kTntShape, {kRed, kSnow, kSoot});
  item(kBucket, kBucketShape, {0xb0b0b8, kSoot});
  item(kWaterBucket, kBucketShape, {0xb0b0b8, kSea});
  item(kMilkBucket, kBucketShape, {0xb0b0b8, kSnow});
  item(kArrow, ".....222 ......22 .....1.2 ....1... ...1.... .31..... 333..... .3......", {kWood, kRock, kSnow});
}

void draw_creatures(Atlas& atlas) {
  const auto mob = [&](Mob m, Shape shape, Palette colours) {
    Brush(atlas, kMobSprites + static_cast<int>(m)).draw(shape, colours);
  };
  mob(Mob::kPig, kBeastShape, {kPink, kPink, kSoot, 0xd87080});
  mob(Mob::kCow, kBeastShape, {kBark, kSnow, kSnow, kSoot});
  mob(Mob::kSheep, kBeastShape, {kSnow, kIron, kSoot, kRust});
  mob(Mob::kZombie, kBipedShape, {0x2c6c30, 0x20a0a0, 0x403890, kRed});
  mob(Mob::kSkeleton, "..1111.. ..2112.. ..1111.3 .1.11.13 ..1111.3 ...11... ..1..1.. ..1..1..", {kSnow, kSoot, kWood});
  mob(Mob::kSpider, "........ 1......1 .111111. 1.2112.1 .111111. 1.1111.1 1......1", {0x0c0c10, kRed});
  mob(Mob::kCreeper, ".111111. .221122. .221122. .112211. .122221. .121121. ..1111.. .11..11.", {kShoot, kSoot});
  mob(Mob::kMagmaCube, "........ .111111. .222222. .131131. .222222. .111111. .222222.", {kBrick, kFire, kGold});
  mob(Mob::kBlaze, "..1111.. 2.3113.2 2.1111.2 2......2 ..2..2.. ..2..2.. ..2..2..", {kGold, kFire, kSoot});
  mob(Mob::kLitTnt, kTntShape, {kSnow, kFire, kGold});
  for (int way = 0; way < kWays; ++way) {
    Brush(atlas, kPlayerSprites + way).draw(kPlayerShapes[way], {0xf4c8a0, kRed, 0x2848a8, kSoot, kBark});
  }
}

Atlas draw_all() {
  Atlas atlas = basic_atlas();
  draw_blocks(atlas);
  draw_items(atlas);
  draw_creatures(atlas);
  Brush(atlas, kHeartSprite).draw(".11.11.. 1111111. 1111111. .11111.. ..111... ...1....", {kRed});
  Brush(atlas, kHamSprite).draw(kMeatShape, {kFire, kGold, kSnow});
  Brush(atlas, kCracksSprite).draw("........ ..1...1. ...1.1.. ...11... .11.1... ....1... .....1..", {kSoot});
  Brush(atlas, kFlameSprite).draw(".1.. 1211 1221", {kFire, kGold}, 2, 4);
  Brush(atlas, kSlotSprite).fill(0x3a3a46);
  Brush(atlas, kChosenSprite).fill(0x6a64a8);
  return atlas;
}
// clang-format on

}  // namespace

const Atlas& Picture::atlas() {
  static const Atlas atlas = draw_all();
  return atlas;
}

}  // namespace playprobe::blockworld
