// PPO's arithmetic against figures worked out by hand or by finite differences.
#include <gmock/gmock.h>

#include <numeric>

#include "playprobe/agents/ppo/update.h"
#include "playprobe/models/compute/compute.h"
#include "playprobe/models/networks/lexicon.h"

namespace playprobe::ppo {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatEq;
using ::testing::FloatNear;

// One instance: two steps, an ending, the reset, and one more step.
struct Stretch {
  explicit Stretch(Ending ending) : endings{kGoesOn, kGoesOn, ending, kGoesOn, kGoesOn} {
    const Rollout rollout{.size = 1,
                          .steps = 4,
                          .rewards = rewards,
                          .curiosity = curiosity,
                          .endings = endings,
                          .values = values,
                          .targets = targets,
                          .advantages = advantages};
    EstimateAdvantages{rollout, 1, /*discount=*/0.5F, 0.5F, /*lambda=*/0.5F, 0}(0, sums);
  }

  float rewards[5] = {0, 1, 2, 0, 3};
  float curiosity[5] = {0, 0, 0, 0, 64};
  std::uint8_t endings[5];
  float values[10] = {1, 0, 2, 0, 8, 0, 1, 0, 4, 0};
  float targets[10] = {};
  float advantages[4] = {};
  float sums[EstimateAdvantages::kSums] = {};
};

TEST(Advantages, CountNothingAfterTheEndOfTheGame) {
  EXPECT_THAT(Stretch(kOver).advantages, ElementsAre(1, 0, 0, 4));
}

TEST(Advantages, CountWhatTheLastStateWasWorthWhenTimeRanOut) {
  EXPECT_THAT(Stretch(kTimeUp).advantages, ElementsAre(2, 4, 0, 4));
}

TEST(Advantages, LeaveOutTheResetButCarryCuriosityThroughIt) {
  const Stretch stretch(kOver);
  EXPECT_EQ(stretch.sums[EstimateAdvantages::kCount], 3);
  EXPECT_EQ(stretch.targets[1], 1);  // 64 / 4 / 4 / 4
}

TEST(Advantages, CreditEachSeatWithWhatItEarnsUntilItsNextTurn) {
  // The first seat moves, the second moves twice, and the first's next move loses the game.
  std::uint8_t movers[] = {0, 1, 1, 0, 0};
  std::uint8_t endings[] = {kGoesOn, kGoesOn, kGoesOn, kGoesOn, kOver};
  float rewards[] = {0, 0, 0, 0, 2, 0, 0, 0, -4, 4};
  float zeros[10] = {};
  float targets[10] = {};
  float advantages[4] = {};
  float sums[EstimateAdvantages::kSums] = {};
  const Rollout rollout{.size = 1,
                        .steps = 4,
                        .seats = 2,
                        .rewards = rewards,
                        .movers = movers,
                        .curiosity = zeros,
                        .endings = endings,
                        .values = zeros,
                        .targets = targets,
                        .advantages = advantages};
  EstimateAdvantages{rollout, 1, /*discount=*/0.5F, 0.5F, /*lambda=*/1, 0}(0, sums);
  EXPECT_THAT(advantages, ElementsAre(0, 2, 4, -4));
}

TEST(ActionHeads, HaveTheSlopesOfTheirChancesAndEntropy) {
  const std::uint32_t choices[] = {2, 0, 3};
  const ActionHeads heads{7, 3, choices};
  float logits[] = {0.3F, -0.2F, 0.4F, -0.7F, 1, 0, -1};
  float slopes[7];
  float scratch[7];
  std::uint32_t action[3];
  const float sampled = heads.sample(logits, nullptr, scratch, 12345, false, action);
  EXPECT_FLOAT_EQ(sampled, heads.log_chance(logits, nullptr, scratch, action));
  heads.slopes(logits, nullptr, action, /*pull=*/1.5F, /*entropy_weight=*/0.3F, 1, slopes);
  const auto gain = [&](int i, float change) {
    const float before = std::exchange(logits[i], logits[i] + change);
    const float value = 1.5F * heads.log_chance(logits, nullptr, scratch, action) +
                        0.3F * heads.slopes(logits, nullptr, action, 0, 0, 1, scratch);
    logits[i] = before;
    return value;
  };
  for (int i = 0; i < 7; ++i)
    EXPECT_NEAR(slopes[i], (gain(i, -0.01F) - gain(i, 0.01F)) / 0.02F, 2e-3);
}

TEST(Loss, HasTheGradientOfWhatItReportsClippedOrNot) {
  for (float old_log_chance : {-2.0F, -0.6F, -0.1F}) {
    for (float advantage : {-1.5F, 2.0F}) {
      std::uint8_t ending = kGoesOn;
      std::uint8_t legal[] = {1, 0, 1, 1};
      std::uint32_t chosen = 2;
      const std::uint32_t row = 0;
      float targets[] = {1, -1};
      float outputs[] = {0.3F, 9, 1, -0.5F, 0.2F, 0.4F};
      float gradients[6];
      const Rollout rollout{.heads = {4},
                            .endings = &ending,
                            .legal = legal,
                            .chosen = &chosen,
                            .log_chances = &old_log_chance,
                            .targets = targets,
                            .advantages = &advantage};
      const auto loss = [&] {
        float sums[Loss::kSums] = {};
        Loss{rollout, &row, outputs, gradients, 1, 0, 1, 0.2F, 0.3F, 0.5F}(0, sums);
        return sums[Loss::kPolicy] - 0.3F * sums[Loss::kEntropy] + 0.5F * sums[Loss::kValue];
      };
      for (int i = 0; i < 6; ++i) {
        outputs[i] += 0.01F;
        const float above = loss();
        outputs[i] -= 0.02F;
        const float below = loss();
        outputs[i] += 0.01F;
        loss();
        EXPECT_NEAR(gradients[i], (above - below) / 0.02F, 1e-3) << i << " " << old_log_chance;
      }
    }
  }
}

TEST(MaskedSoftmax, SamplesLegalActionsByTheirChancesAndNoOthersEvenFromNaN) {
  const std::uint8_t legal[] = {0, 1, 1, 0};
  const float logits[] = {50, 0, std::log(3.0F), 50};
  const float broken[] = {NAN, NAN, NAN, NAN};
  float scratch[4];
  int counts[4] = {};
  for (std::uint32_t i = 0; i < 1000; ++i) {
    ++counts[MaskedSoftmax(logits, legal, 4, scratch).sample(i * (~0U / 1000) + 1000)];
    EXPECT_TRUE(legal[MaskedSoftmax(broken, legal, 4, scratch).sample(i * (~0U / 1000))]);
  }
  EXPECT_NEAR(counts[1], 250, 1);
  EXPECT_EQ(counts[1] + counts[2], 1000);
}

TEST(Shuffle, IsAPermutationOfAnySize) {
  for (const std::uint32_t count : {1, 2, 3, 64, 1000, 4097}) {
    std::vector<std::uint32_t> order(count);
    Compute().each(count, Shuffle{count, count, order.data()});
    EXPECT_TRUE(count < 64 || !std::ranges::is_sorted(order));
    std::ranges::sort(order);
    for (std::uint32_t i = 0; i < count; ++i) ASSERT_EQ(order[i], i);
  }
}

TEST(Shuffle, KeepsEachWindowWholeAndInOrder) {
  std::vector<std::uint32_t> order(3 * 8);
  Compute().each(6, Shuffle{6, 1, order.data(), /*window=*/4, /*instances=*/3});
  for (std::size_t i = 0; i < order.size(); ++i) {
    EXPECT_EQ(order[i] / 3 % 4, i % 4);
    EXPECT_EQ(order[i], order[i - i % 4] + 3 * (i % 4));
  }
  std::ranges::sort(order);
  EXPECT_EQ(std::ranges::adjacent_find(order), order.end());
}

TEST(Lexicon, StandardisesAmountsAndClipsThem) {
  Lexicon lexicon(10);
  Feature out[2];
  const auto value = [&](float amount, bool learning) {
    const Reading reading{1, 100, amount};
    return lexicon.encode({&reading, 1}, learning, out) == 2 ? out[1].value : 0;
  };
  for (int i = 0; i < 100; ++i) value(i % 2 == 0 ? 900 : 1100, true);
  EXPECT_THAT(value(1200, false), FloatNear(2, 1e-4));
  EXPECT_THAT(value(-1e30F, false), FloatEq(-5));
}

TEST(Lexicon, KeepsRoomWhenOneNameNeverRepeatsItsValue) {
  Lexicon lexicon(1000);
  for (std::uint32_t code = 0; code < 5000; ++code) lexicon.slot(1, code, true);
  EXPECT_EQ(lexicon.slot(2, 1, false), std::nullopt);
  EXPECT_EQ(lexicon.slot(2, 1, true), Lexicon::kMaxCodes);
}

}  // namespace
}  // namespace playprobe::ppo
