#include "playprobe/verify/comparison.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

namespace playprobe {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Values = std::map<std::string, int>;

// The two versions number their facts differently, and only the new one has mana.
class Comparisons : public ::testing::Test {
 protected:
  Comparisons() {
    for (const Side side : {kOld, kNew}) comparison_.set_names(side, names_[side]);
    comparison_.begin({}, kTogether);
  }

  // The families that are reported to differ.
  std::vector<std::string> step(const Both<Values>& values, Both<Hash> calls = {}) {
    Both<std::vector<Fact>> changes;
    for (const Side side : {kOld, kNew}) {
      for (const auto& [name, value] : values[side]) {
        const auto id =
            std::find(names_[side].begin(), names_[side].end(), name) - names_[side].begin();
        changes[side].push_back({static_cast<FactId>(id), Value::integer(value)});
      }
    }
    std::vector<std::string> families;
    const Both<StepView> views{{{changes[kOld], 0, calls[kOld]}, {changes[kNew], 0, calls[kNew]}}};
    for (const Symptom& symptom : comparison_.step("act", views)) {
      for (const Gap& gap : symptom.gaps) families.push_back(gap.family);
    }
    return families;
  }

  Both<std::vector<std::string>> names_{
      {{"reward", "done", "truncated", "wood", "table", "coal"},
       {"reward", "done", "truncated", "mana", "coal", "table", "wood"}}};
  Comparison comparison_;
};

TEST_F(Comparisons, MeetByNamesAndNotByIds) {
  EXPECT_THAT(step({{{{"wood", 1}}, {{"wood", 1}}}}), IsEmpty());
  EXPECT_EQ(comparison_.alignment(), kTogether);
}

TEST_F(Comparisons, ReportADifferenceOnceAndGoOnPastIt) {
  EXPECT_THAT(step({{{{"wood", 1}}, {{"wood", 2}}}}), ElementsAre("wood"));
  EXPECT_THAT(step({}), IsEmpty());
  EXPECT_THAT(step({{{{"wood", 0}, {"coal", 1}}, {{"wood", 1}, {"coal", 2}}}}),
              ElementsAre("coal"));
  EXPECT_EQ(comparison_.alignment(), kApart);
}

TEST_F(Comparisons, KeepQuietAboutWhatAnEarlierDifferenceExplains) {
  step({{{{"wood", 1}}, {{"wood", 2}}}});
  EXPECT_THAT(step({{{}, {{"wood", 0}, {"table", 1}}}}), IsEmpty());
  EXPECT_EQ(comparison_.alignment(), kLost);
}

TEST_F(Comparisons, StayTogetherOverAFactThatOneVersionLacks) {
  EXPECT_THAT(step({{{}, {{"mana", 5}}}}), ElementsAre("mana"));
  EXPECT_EQ(comparison_.alignment(), kTogether);
}

TEST_F(Comparisons, PartOverARewardOnlyIfOtherCodePaidIt) {
  EXPECT_THAT(step({{{{"reward", 1}}, {{"reward", 2}}}}), ElementsAre("reward"));
  EXPECT_EQ(comparison_.alignment(), kTogether);
  EXPECT_THAT(step({}, {1, 2}), ElementsAre("reward"));
  EXPECT_EQ(comparison_.alignment(), kApart);
}

TEST(Families, BlankIndicesButNotDigitsInWords) {
  EXPECT_EQ(family_of("obs.image.3.14"), "obs.image.#.#");
  EXPECT_EQ(family_of("door_2[7]"), "door_#[#]");
  EXPECT_EQ(family_of("co2.2nd"), "co2.2nd");
}

}  // namespace
}  // namespace playprobe
