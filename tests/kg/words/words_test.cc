#include "playprobe/kg/words/words.h"

#include <gmock/gmock.h>

#include "playprobe/kg/graph/glossary.h"

namespace playprobe {
namespace {

TEST(Words, AKeyIgnoresCaseSpacingNumberAndTense) {
  for (const char* form : {"Stone Swords", "stoneSword", "STONE-SWORD", "stonesword"}) {
    EXPECT_EQ(key_of(form), key_of("stone_sword")) << form;
  }
  EXPECT_EQ(key_of("wolves"), key_of("wolf"));
  EXPECT_EQ(key_of("berries"), key_of("berry"));
  EXPECT_EQ(key_of("chopping"), key_of("chopped"));
  EXPECT_EQ(key_of("wooden pickaxe"), key_of("wood_pickaxe"));
  EXPECT_NE(key_of("glass"), key_of("grass"));
}

TEST(Words, AWordingSeparatesALinesNumbers) {
  const Wording wording = wording_of("Hit for 6, 2.5 left.");
  EXPECT_EQ(wording.form, "Hit for #, # left.");
  EXPECT_THAT(wording.numbers, testing::ElementsAre(6, 2.5));
}

TEST(Glossary, TheLongestNameWins) {
  Glossary glossary;
  for (const char* fact : {"bag.iron", "bag.iron_ore"}) glossary.add_fact(fact);
  EXPECT_EQ(glossary.read("Iron ores are now rarer"), Keys{key_of("iron ore")});
  EXPECT_FALSE(glossary.knows_all("red iron"));
}

}  // namespace
}  // namespace playprobe
