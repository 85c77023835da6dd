#include "playprobe/verify/oracles/text_masks.h"

#include <gmock/gmock.h>

namespace playprobe {
namespace {

using testing::ElementsAre;

std::string under_masks(const std::set<std::string>& masks, std::string text) {
  TextMasks({masks.begin(), masks.end()}).apply(text);
  return text;
}

TEST(TextMasks, HideTheNumberThatVariesAndNoOther) {
  const auto masks = masks_to_equate("Hit.\nturn 3 took 0.25 ms", "Hit.\nturn 3 took 3e-05 ms");
  EXPECT_THAT(masks, ElementsAre("<text> turn # took *"));
  EXPECT_EQ(under_masks(masks, "turn 9 took 7 ms\nIt took 2 hits"),
            "turn 9 took * ms\nIt took 2 hits");
}

TEST(TextMasks, OneDoesForAClockBeforeAnyMessage) {
  const auto masks = masks_to_equate("[12:30:05] You dig.", "[12:30:06] You dig.");
  EXPECT_EQ(under_masks(masks, "[09:00:00] You find 3 coins."), "[*:*:*] You find 3 coins.");
}

TEST(TextMasks, ANumberThatComesFirstIsKnownByTheNextWord) {
  const auto masks = masks_to_equate("59 fps", "61 fps");
  EXPECT_EQ(under_masks(masks, "60 fps\n3 coins"), "* fps\n3 coins");
}

TEST(TextMasks, HideTheWordsBetweenACommonStartAndEnd) {
  const auto masks = masks_to_equate("Tip: eat well !", "Tip: run !");
  EXPECT_EQ(under_masks(masks, "Tip: hide from wolves !\nTip: none"), "Tip: ... !\nTip: none");
}

TEST(TextMasks, WithoutGapsHideJustTheLinesThatWereSeen) {
  const auto masks = masks_to_equate("You hear thunder.", "You feel cold.", /*gaps=*/false);
  EXPECT_EQ(under_masks(masks, "You feel cold.\nYou deal 5 damage"), "You deal 5 damage");
  EXPECT_TRUE(covers("<text> You ...", *masks.begin()));
  EXPECT_FALSE(covers("<text> Tip: ...", *masks.begin()));
}

TEST(TextMasks, LeaveOutALineThatComesByChance) {
  const auto masks = masks_to_equate("You dig.\nA bird sings.", "You dig.");
  EXPECT_EQ(under_masks(masks, "A bird sings.\nA bird sings. Loudly."), "A bird sings. Loudly.");
}

TEST(TextMasks, CoverAllTextOnlyIfNoLineIsToBlame) {
  EXPECT_THAT(masks_to_equate("a\nb", "b\na"), ElementsAre("<text>"));
}

}  // namespace
}  // namespace playprobe
