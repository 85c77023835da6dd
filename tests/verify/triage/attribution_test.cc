#include <gmock/gmock.h>

#include "tests/verify/generated_update.h"

namespace playprobe::testing {
namespace {

using enum PlantedEdit::Kind;

class AnyUpdate : public ::testing::TestWithParam<int> {
 protected:
  const Plan plan_ = random_plan(GetParam());
  const JobResult result_ = check_plan(plan_, GetParam());
};

TEST_P(AnyUpdate, HasEveryCauseNamedAndNothingElse) {
  std::set<std::uint32_t> named;
  for (const Finding& finding : result_.findings) {
    ASSERT_EQ(finding.edits.size(), 1) << finding.summary;
    const std::uint32_t edit = finding.edits.front();
    EXPECT_EQ(finding.kind, plan_[edit].kind == kCrash ? "crash" : "change") << finding.summary;
    named.insert(edit);
  }
  for (std::uint32_t edit = 0; edit < plan_.size(); ++edit) {
    EXPECT_EQ(named.contains(edit), plan_[edit].changes_play()) << kOres[edit];
    EXPECT_EQ(result_.edits[edit], plan_[edit].changes_play()      ? "changes_play"
                                   : plan_[edit].kind == kHarmless ? "no_effect"
                                                                   : "not_reached");
  }
  EXPECT_EQ(result_.unjudged, 0);
}

TEST_P(AnyUpdate, HasEachCauseShownInTheFewestSteps) {
  std::map<std::uint32_t, std::size_t> fewest;
  for (const Finding& finding : result_.findings) {
    const std::size_t steps = finding.script.actions.size();
    std::size_t& least = fewest.try_emplace(finding.edits.at(0), steps).first->second;
    least = std::min(least, steps);
  }
  for (const auto& [edit, steps] : fewest) {
    const PlantedEdit::Kind kind = plan_[edit].kind;
    EXPECT_EQ(steps, kind == kYield ? 1 : kind == kCrash ? 2 : 3) << kOres[edit];
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyUpdate, ::testing::Range(0, 20));

}  // namespace
}  // namespace playprobe::testing
