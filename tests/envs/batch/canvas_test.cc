#include "playprobe/envs/batch/canvas.h"

#include <gmock/gmock.h>

#include <set>

#include "playprobe/envs/builtin/sprites.h"
#include "playprobe/envs/builtins.h"
#include "playprobe/envs/registry.h"
#include "tests/envs/builtin/blockworld/adventure.h"

namespace playprobe {
namespace {

using Pixels = std::array<std::uint8_t, kSpriteSize * kSpriteSize * 3>;

Pixels painted(const Atlas& atlas, const Patch& patch) {
  alignas(AnyWord) Pixels pixels{};
  patch.paint(atlas, pixels.data(), kSpriteSize * 3);
  return pixels;
}

TEST(Frame, ALaterSpriteCoversAnEarlierWhereItIsNotSeeThrough) {
  Atlas atlas{};
  Brush(atlas, 1).fill(0x102030);
  Brush(atlas, 2).draw(".1.2...1", {0xa0b0c0, 0x000000});
  const Pixels pixels = painted(atlas, Patch(1, 0, 2));
  EXPECT_THAT(std::span(pixels).first(12), ::testing::ElementsAre(0x10, 0x20, 0x30, 0xa0, 0xb0,
                                                                  0xc0, 0x10, 0x20, 0x30, 0, 0, 0));
  EXPECT_THAT(std::span(pixels).subspan(21, 4), ::testing::ElementsAre(0xa0, 0xb0, 0xc0, 0x10));
  const Pixels dim = painted(atlas, Patch(1).dim(128));
  EXPECT_THAT(std::span(dim).first(3), ::testing::ElementsAre(0x08, 0x10, 0x18));
}

// How many different pictures a run of sprites has.
std::size_t looks(const Atlas& atlas, int first, int count) {
  std::set<Pixels> all;
  for (int i = 0; i < count; ++i) all.insert(painted(atlas, Patch(first + i)));
  return all.size();
}

TEST(Frame, EveryBlockItemMobAndFoodLooksDifferent) {
  using namespace blockworld;
  const Atlas& atlas = Picture::atlas();
  EXPECT_EQ(looks(atlas, kBlockSprites, kBlocks), kBlocks);
  EXPECT_EQ(looks(atlas, kItemSprites, kItems), kItems);
  EXPECT_EQ(looks(atlas, kMobSprites, kMobs + kWays), kMobs + kWays);
  EXPECT_EQ(looks(kitchen::Picture::atlas(), kitchen::kFoodSprites, 4 * kitchen::kFoods),
            4 * kitchen::kFoods);
}

TEST(Frame, AGameIsFilmedAtEveryKeyPressOfACommand) {
  Trial<Blockworld> play(4);
  std::vector<Frame> frames;
  play.game->film(&frames);
  play.reset(9);
  play.play("mine tree");
  ASSERT_EQ(frames.size(), play.ticks() + 1);
  EXPECT_NE(frames.front().pixels, frames.back().pixels);

  const auto batch = builtin_batch("blockworld:keys", "4", {.size = 2, .frames = true});
  batch->reset(8);
  const std::size_t bytes = batch->shape().frame_bytes();
  const std::uint8_t* second = batch->buffers().frames + bytes;
  EXPECT_EQ(std::vector(second, second + bytes), frames.front().pixels);
}

}  // namespace
}  // namespace playprobe
