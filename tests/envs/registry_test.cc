// Finding built-in games by name, and what they do with input that is not theirs.
#include "playprobe/envs/registry.h"

#include <gmock/gmock.h>

namespace playprobe {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Registry, ListsGamesAndVersions) {
  EXPECT_THAT(builtin_names(), ::testing::IsSupersetOf({"kitchen", "kitchen:keys"}));
  EXPECT_THAT(builtin_versions("kitchen:keys"), ElementsAre("1", "2", "3", "4"));
}

TEST(Registry, AnUnknownNameOrVersionGetsTheChoices) {
  EXPECT_THAT([] { builtin_game("kichen", "1"); },
              ThrowsMessage<Error>(HasSubstr("kitchen, kitchen:keys")));
  for (const char* version : {"5", "0", "", "-clean", "02", "2-clean-clean"}) {
    EXPECT_THAT([&] { builtin_game("kitchen", version); },
                ThrowsMessage<Error>(HasSubstr("1, 2, 3, 4, 1-clean, 2-clean, 3-clean, 4-clean")));
  }
}

TEST(BuiltinGame, RestoresAnyVersionsSnapshotButNoneDamagedOrOfAnotherGame) {
  Vocabulary first;
  Vocabulary second;
  Vocabulary third;
  const auto game = builtin_game("kitchen", "2")(first);
  Outcome outcome;
  game->reset(1, outcome);
  std::string snapshot = game->snapshot().value_or("");
  const auto later = builtin_game("kitchen", "3")(second);
  later->restore(snapshot, outcome);
  EXPECT_EQ(later->snapshot(), snapshot);
  EXPECT_THROW(builtin_game("blockworld", "2")(third)->restore(snapshot, outcome), Error);
  EXPECT_THROW(game->restore(snapshot.substr(1), outcome), Error);
  snapshot[3] ^= 1;
  EXPECT_THROW(game->restore(snapshot, outcome), Error);
}

TEST(BuiltinGame, RefusesAnActionThatItDoesNotHave) {
  Vocabulary vocabulary;
  const auto game = builtin_game("kitchen:keys", "1")(vocabulary);
  Outcome outcome;
  game->reset(1, outcome);
  EXPECT_THROW(game->step(vocabulary.listed_actions, outcome), Error);
}

TEST(BuiltinGame, SharesAVocabularyOnlyWithItsOwnVersion) {
  Vocabulary vocabulary;
  builtin_game("kitchen", "1")(vocabulary);
  EXPECT_NO_THROW(builtin_game("kitchen", "1")(vocabulary));
  EXPECT_THROW(builtin_game("kitchen", "2")(vocabulary), Error);
}

}  // namespace
}  // namespace playprobe
