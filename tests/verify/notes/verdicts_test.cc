#include <gmock/gmock.h>

#include "playprobe/verify/notes/claimed_number.h"
#include "tests/verify/generated_update.h"

namespace playprobe::testing {
namespace {

// "Mining ORE now gives IS instead of WAS", with the edit that Python would have matched to it.
Note note_on(std::uint32_t edit, double was, double is) {
  const std::string ore = kOres[edit];
  return {ore,
          {{.kind = Claim::Kind::kNumber,
            .text = "mine " + ore,
            .subject = ore,
            .object = ore,
            .measure = Claim::Measure::kGain,
            .was = was,
            .is = is,
            .edits = {edit}}}};
}

class AnyNotes : public ::testing::TestWithParam<int> {};

TEST_P(AnyNotes, AreConfirmedIfTrueAndNeverIfFalse) {
  using enum Verdict::Kind;
  const Plan plan = random_plan(GetParam());
  std::vector<Note> notes;
  for (std::uint32_t edit = 0; edit < plan.size(); ++edit) {
    notes.push_back(note_on(edit, plan[edit].old_yield, plan[edit].new_yield));
    notes.push_back(note_on(edit, plan[edit].old_yield, plan[edit].new_yield + 1));
  }
  const std::vector<Verdict> verdicts = check_plan(plan, GetParam(), notes).verdicts;
  ASSERT_EQ(verdicts.size(), notes.size());
  for (std::size_t edit = 0; edit < plan.size(); ++edit) {
    const Verdict& as_written = verdicts[2 * edit];
    const Verdict& too_high = verdicts[2 * edit + 1];
    EXPECT_NE(too_high.kind, kConfirmed) << too_high.reason;
    if (plan[edit].kind == PlantedEdit::Kind::kYield) {
      EXPECT_EQ(as_written.kind, kConfirmed) << as_written.reason;
      EXPECT_EQ(too_high.kind, kContradicted) << too_high.reason;
    } else if (plan[edit].kind != PlantedEdit::Kind::kLateYield) {
      EXPECT_NE(as_written.kind, kConfirmed) << as_written.reason;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, AnyNotes, ::testing::Range(100, 115));

TEST(ClaimedNumber, FitsEveryTrueWayToTellAChangeAndNoOppositeOne) {
  Random random(1);
  for (int i = 0; i < 1000; ++i) {
    const double was = 1 + random.below(100);
    const double is = was + 1 + random.below(100);
    for (const Claim& claim : {Claim{.is = is}, Claim{.was = was, .is = is}, Claim{.direction = 1},
                               Claim{.by = is - was}, Claim{.times = is / was}}) {
      EXPECT_EQ(fit_of(claim, was, is), Fit::kRight);
      EXPECT_EQ(fit_of(claim, is, was), Fit::kWrong);
    }
  }
}

}  // namespace
}  // namespace playprobe::testing
