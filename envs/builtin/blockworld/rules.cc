// The base version's tables, and what each update changes in them. CHANGELOG.md says the same in
// words.
#include "playprobe/envs/builtin/blockworld/rules.h"

#include <array>
#include <initializer_list>

namespace playprobe::blockworld {
namespace {

void add(Rules& rules, Item item, ItemRules how = {}) {
  how.exists = true;
  if (how.damage == 0) how.damage = 1;
  rules.items[item] = how;
}

void add(Rules& rules, Mob mob, MobRules how) {
  how.exists = true;
  rules.mobs[mob] = how;
}

void add(Rules& rules, const Recipe& recipe) { rules.recipes[rules.recipe_count++] = recipe; }

Recipe& recipe_for(Rules& rules, Item result) {
  Recipe* recipe = rules.recipes;
  while (recipe->result.item != result) ++recipe;
  return *recipe;
}

void plant(Rules& rules, std::initializer_list<Bug> bugs) {
  for (const Bug bug : bugs) rules.bugs |= bit_of(bug);
}

constexpr bool kAnywhere = false;
constexpr bool kAtTable = true;
constexpr bool kAlways = false;
constexpr bool kByNight = true;

// clang-format off
void add_base_items(Rules& r) {
  add(r, kHand);
  add(r, kWoodenPickaxe, {.tool = Tool::kPickaxe, .tier = 1, .speed = 2, .uses = 20});
  add(r, kStonePickaxe,  {.tool = Tool::kPickaxe, .tier = 2, .speed = 3, .uses = 50});
  add(r, kIronPickaxe,   {.tool = Tool::kPickaxe, .tier = 3, .speed = 4, .uses = 120});
  add(r, kWoodenAxe,     {.tool = Tool::kAxe, .tier = 1, .speed = 2, .damage = 2, .uses = 20});
  add(r, kWoodenSword,   {.tool = Tool::kSword, .tier = 1, .damage = 3, .uses = 20});
  add(r, kStoneSword,    {.tool = Tool::kSword, .tier = 2, .damage = 4, .uses = 50});
  add(r, kIronSword,     {.tool = Tool::kSword, .tier = 3, .damage = 5, .uses = 120});
  add(r, kDiamondSword,  {.tool = Tool::kSword, .tier = 4, .damage = 8, .uses = 250});
  add(r, kFlintAndSteel, {.uses = 8});
  add(r, kLeatherArmor,  {.armor = 1, .uses = 20});
  add(r, kIronArmor,     {.armor = 2, .uses = 60});

  add(r, kLog,         {.smelts_to = kCharcoal});
  add(r, kPlanks,      {.fuel_ticks = 15, .places = Block::kPlanks});
  add(r, kStick,       {.fuel_ticks = 5});
  add(r, kCoal,        {.fuel_ticks = 60});
  add(r, kCharcoal,    {.fuel_ticks = 60});
  add(r, kBlazeRod,    {.fuel_ticks = 120});
  add(r, kSand,        {.smelts_to = kGlass, .places = Block::kSand});
  add(r, kIronOre,     {.smelts_to = kIronIngot});
  add(r, kGoldOre,     {.smelts_to = kGoldIngot});
  add(r, kSapling,     {.places = Block::kSapling});
  add(r, kSeeds,       {.places = Block::kSprouts});
  add(r, kGravel,      {.places = Block::kGravel});
  add(r, kCobblestone, {.places = Block::kStone});
  add(r, kObsidian,    {.places = Block::kObsidian});
  add(r, kGlass,       {.places = Block::kGlass});
  add(r, kNetherrack,  {.places = Block::kNetherrack});
  add(r, kCraftingTable, {.places = Block::kCraftingTable});
  add(r, kFurnace,     {.places = Block::kFurnace});
  add(r, kTorch,       {.places = Block::kTorch});
  add(r, kBed,         {.places = Block::kBed});

  add(r, kApple,          {.nourishment = 4});
  add(r, kBread,          {.nourishment = 5});
  add(r, kRottenFlesh,    {.nourishment = 2});
  add(r, kRawPorkchop,    {.nourishment = 3, .smelts_to = kCookedPorkchop});
  add(r, kCookedPorkchop, {.nourishment = 6});
  add(r, kRawBeef,        {.nourishment = 3, .smelts_to = kSteak});
  add(r, kSteak,          {.nourishment = 8});

  for (const Item item : {kWheat, kFlint, kIronIngot, kGoldIngot, kDiamond, kQuartz, kWool,
                          kLeather, kBone, kBucket, kWaterBucket}) {
    add(r, item);
  }
  for (const Item item : {kPlanks, kStick, kCraftingTable, kWoodenPickaxe, kCobblestone,
                          kStonePickaxe, kCoal, kFurnace, kIronIngot, kWool, kBucket,
                          kWaterBucket, kObsidian, kFlint, kFlintAndSteel}) {
    r.items[item].key_component = true;
  }
}

void add_blocks(Rules& r) {
  // The columns: hardness, tool, tier needed, drop, finds, what it grows to.
  r.blocks[Block::kTree]       = {4,  Tool::kAxe,     0, kLog, {{kSapling, 3}, {kApple, 4}}};
  r.blocks[Block::kBush]       = {1,  Tool::kNone,    0, kSeeds};
  r.blocks[Block::kSand]       = {2,  Tool::kNone,    0, kSand};
  r.blocks[Block::kGravel]     = {2,  Tool::kNone,    0, kGravel, {{kFlint, 5}}};
  r.blocks[Block::kStone]      = {6,  Tool::kPickaxe, 1, kCobblestone};
  r.blocks[Block::kCoalOre]    = {6,  Tool::kPickaxe, 1, kCoal};
  r.blocks[Block::kIronOre]    = {8,  Tool::kPickaxe, 2, kIronOre};
  r.blocks[Block::kGoldOre]    = {8,  Tool::kPickaxe, 3, kGoldOre};
  r.blocks[Block::kDiamondOre] = {12, Tool::kPickaxe, 3, kDiamond};
  r.blocks[Block::kObsidian]   = {24, Tool::kPickaxe, 3, kObsidian};
  r.blocks[Block::kNetherrack] = {3,  Tool::kPickaxe, 1, kNetherrack};
  r.blocks[Block::kQuartzOre]  = {6,  Tool::kPickaxe, 2, kQuartz};
  r.blocks[Block::kPlanks]     = {3,  Tool::kAxe,     0, kPlanks};
  r.blocks[Block::kGlass]      = {1,  Tool::kNone,    0, kHand};
  r.blocks[Block::kCraftingTable] = {3, Tool::kAxe,   0, kCraftingTable};
  r.blocks[Block::kFurnace]    = {8,  Tool::kPickaxe, 1, kFurnace};
  r.blocks[Block::kTorch]      = {1,  Tool::kNone,    0, kTorch};
  r.blocks[Block::kBed]        = {2,  Tool::kNone,    0, kBed};
  r.blocks[Block::kSapling]    = {1,  Tool::kNone,    0, kSapling, {}, Block::kTree};
  r.blocks[Block::kSprouts]    = {1,  Tool::kNone,    0, kSeeds, {}, Block::kWheat};
  r.blocks[Block::kWheat]      = {1,  Tool::kNone,    0, kWheat, {{kSeeds, 1}, {kSeeds, 2}}};
  r.blocks[Block::kTnt]        = {1,  Tool::kNone,    0, kTnt};
}

void add_base_recipes(Rules& r) {
  add(r, {{kPlanks, 3},        kAnywhere, {{kLog, 1}}});
  add(r, {{kStick, 4},         kAnywhere, {{kPlanks, 2}}});
  add(r, {{kCraftingTable, 1}, kAnywhere, {{kPlanks, 4}}});
  add(r, {{kTorch, 4},         kAnywhere, {{kCoal, 1}, {kStick, 1}}});
  add(r, {{kFurnace, 1},       kAtTable,  {{kCobblestone, 8}}});
  add(r, {{kBed, 1},           kAtTable,  {{kWool, 3}, {kPlanks, 3}}});
  add(r, {{kBread, 1},         kAtTable,  {{kWheat, 3}}});
  add(r, {{kWoodenPickaxe, 1}, kAtTable,  {{kPlanks, 3}, {kStick, 2}}});
  add(r, {{kStonePickaxe, 1},  kAtTable,  {{kCobblestone, 3}, {kStick, 2}}});
  add(r, {{kIronPickaxe, 1},   kAtTable,  {{kIronIngot, 3}, {kStick, 2}}});
  add(r, {{kWoodenAxe, 1},     kAtTable,  {{kPlanks, 3}, {kStick, 2}}});
  add(r, {{kBucket, 1},        kAtTable,  {{kIronIngot, 3}}});
  add(r, {{kFlintAndSteel, 1}, kAnywhere, {{kIronIngot, 1}, {kFlint, 1}}});
  add(r, {{kLeatherArmor, 1},  kAtTable,  {{kLeather, 4}}});
  add(r, {{kWoodenSword, 1},   kAtTable,  {{kPlanks, 2}, {kStick, 1}}});
  add(r, {{kStoneSword, 1},    kAtTable,  {{kCobblestone, 2}, {kStick, 1}}});
  add(r, {{kIronSword, 1},     kAtTable,  {{kIronIngot, 2}, {kStick, 1}}});
  add(r, {{kDiamondSword, 1},  kAtTable,  {{kDiamond, 2}, {kStick, 1}}});
  add(r, {{kIronArmor, 1},     kAtTable,  {{kIronIngot, 5}}});
}

void add_base_mobs(Rules& r) {
  // After `exists`, the columns: temper, health, damage, pause, drops.
  add(r, Mob::kPig,       {{}, Temper::kGrazes, 6,  0, 0, {{kRawPorkchop, 2}}});
  add(r, Mob::kCow,       {{}, Temper::kGrazes, 6,  0, 0, {{kRawBeef, 1}, {kLeather, 2}}});
  add(r, Mob::kSheep,     {{}, Temper::kGrazes, 5,  0, 0, {{kWool, 1}}});
  add(r, Mob::kZombie,    {{}, Temper::kBites,  10, 2, 4, {{kRottenFlesh, 1}}});
  add(r, Mob::kSkeleton,  {{}, Temper::kShoots, 10, 2, 7, {{kBone, 2}}});
  add(r, Mob::kMagmaCube, {{}, Temper::kBites,  12, 3, 2, {}});
  add(r, Mob::kBlaze,     {{}, Temper::kShoots, 20, 4, 6, {{kBlazeRod, 1}}});

  r.lairs[kOverworld][0] = {Mob::kPig, kAlways};
  r.lairs[kOverworld][1] = {Mob::kCow, kAlways};
  r.lairs[kOverworld][2] = {Mob::kSheep, kAlways};
  r.lairs[kOverworld][3] = {Mob::kZombie, kByNight};
  r.lairs[kOverworld][4] = {Mob::kZombie, kByNight};
  r.lairs[kCaves][0] = {Mob::kZombie, kAlways};
  r.lairs[kCaves][4] = {Mob::kSkeleton, kAlways};
  r.lairs[kNether][0] = {Mob::kMagmaCube, kAlways};
  r.lairs[kNether][1] = {Mob::kMagmaCube, kAlways};
  r.lairs[kNether][4] = {Mob::kBlaze, kAlways};
}

void add_tasks(Rules& r) {
  Task* next = r.tasks;
  for (const Item item : {kLog, kIronOre, kDiamond}) *next++ = {Deed::kCollect, item};
  for (const Item item : {kStoneSword, kBed, kIronPickaxe}) *next++ = {Deed::kCraft, item};
  for (const Mob mob : {Mob::kZombie, Mob::kSkeleton, Mob::kBlaze}) {
    *next++ = {Deed::kFight, static_cast<std::uint8_t>(mob)};
  }
}

void version_1(Rules& r) {
  r.key_reward = -1;
  r.component_reward = 100;
  r.task_reward = 2000;
  r.episode_ticks = 8000;
  r.day_ticks = 800;
  r.dusk = 600;
  r.hunger_ticks = 80;
  r.pulse_ticks = 16;
  r.smelt_ticks = 10;
  r.respawn_turns = 60;
  r.regrow_turns = 60;
  r.full_health = 20;
  r.full_hunger = 20;
  r.heals_from_hunger = 10;
  r.stack_limit = 64;
  r.lava_damage = 5;
  r.blast_strength = 6;
  r.bite_one_in = 6;
  add_base_items(r);
  add_blocks(r);
  add_base_recipes(r);
  add_base_mobs(r);
  add_tasks(r);
  plant(r, {Bug::kSandInFurnace});
}

void version_2(Rules& r) {
  add(r, kDiamondPickaxe,
      {.tool = Tool::kPickaxe, .tier = 4, .speed = 12, .fast_on_all = true, .uses = 250});
  add(r, {{kDiamondPickaxe, 1}, kAtTable, {{kDiamond, 3}, {kStick, 2}}});
  add(r, kString);
  add(r, Mob::kSpider, {{}, Temper::kBites, 8, 1, 4, {{kString, 2}}, /*needs_sword=*/true});
  r.lairs[kCaves][5] = {Mob::kSpider, kAlways};
  r.blocks[Block::kIronOre].tier = 1;
  r.bugs &= ~bit_of(Bug::kSandInFurnace);
  plant(r, {Bug::kWoodMinesGold, Bug::kLastOreLost, Bug::kSandStays, Bug::kSpiderUnarmed,
            Bug::kDiamondOnObsidian});
}

void version_3(Rules& r) {
  add(r, kStoneAxe,    {.tool = Tool::kAxe, .tier = 2, .speed = 4, .damage = 3, .uses = 50});
  add(r, kBow,         {.uses = 40});
  add(r, kArrow,       {.damage = 5});
  add(r, kFishingRod,  {.uses = 10});
  add(r, kRawFish,     {.nourishment = 2, .smelts_to = kCookedFish});
  add(r, kCookedFish,  {.nourishment = 5});
  add(r, kGoldenApple, {.nourishment = 4, .healing = 10});
  add(r, {{kStoneAxe, 1},    kAtTable,  {{kCobblestone, 3}, {kStick, 2}}});
  add(r, {{kBow, 1},         kAtTable,  {{kStick, 3}, {kString, 2}}});
  add(r, {{kArrow, 4},       kAnywhere, {{kFlint, 1}, {kStick, 1}}});
  add(r, {{kFishingRod, 1},  kAtTable,  {{kStick, 2}, {kString, 2}}});
  add(r, {{kGoldenApple, 1}, kAtTable,  {{kApple, 1}, {kGoldIngot, 2}}});
  recipe_for(r, kPlanks).result.count = 4;
  r.items[kCoal].fuel_ticks = 80;
  r.items[kCookedPorkchop].nourishment = 8;
  r.blocks[Block::kGravel].finds[0].one_in = 2;
  r.sleep_heals = true;
  plant(r, {Bug::kFiveSticks, Bug::kColdCharcoal, Bug::kBorrowedArrow, Bug::kFishInFurnace,
            Bug::kGoldenOverdose});
}

void version_4(Rules& r) {
  add(r, kShield, {.uses = 6});
  add(r, kShears, {.uses = 30});
  add(r, kGunpowder);
  add(r, kTnt, {.places = Block::kTnt});
  add(r, kMilkBucket, {.nourishment = 2, .healing = 4});
  add(r, {{kShield, 1}, kAtTable,  {{kPlanks, 4}, {kIronIngot, 1}}});
  add(r, {{kShears, 1}, kAnywhere, {{kIronIngot, 2}}});
  add(r, {{kTnt, 1},    kAtTable,  {{kGunpowder, 2}, {kSand, 2}}});
  add(r, Mob::kCreeper, {{}, Temper::kExplodes, 8, 6, 5, {{kGunpowder, 2}}});
  add(r, Mob::kLitTnt,  {{}, Temper::kExplodes, 1, 8, 4, {}});
  r.lairs[kOverworld][5] = {Mob::kCreeper, kByNight};
  r.items[kIronSword].damage = 6;
  recipe_for(r, kBread).needs[0].count = 2;
  r.mobs[Mob::kBlaze].health = 16;
  r.pouring_keeps_bucket = true;
  r.portal_needs_frame = true;
  plant(r, {Bug::kMilkTakesBucket, Bug::kEndlessWool, Bug::kEverlastingShield,
            Bug::kBlastInCaves, Bug::kBlazeUncounted});
}
// clang-format on

}  // namespace

Rules make_rules(int version, BugSet bugs) {
  constexpr std::array<void (*)(Rules&), kLastVersion> kHistory = {version_1, version_2, version_3,
                                                                   version_4};
  Rules rules{};
  for (int i = 0; i < version; ++i) kHistory.at(i)(rules);
  rules.bugs &= bugs;
  return rules;
}

}  // namespace playprobe::blockworld
