#include "playprobe/envs/core/episode.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

namespace playprobe {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class EpisodeFiles : public ::testing::Test {
 protected:
  void SetUp() override {
    Episode episode{.seed = 7, .fact_names = {"reward", "door"}};
    episode.functions = {{"step", "game.py"}, {"Door.open", "door.py"}};
    episode.call_paths = {{kNoCaller, 0}, {0, 1}};
    episode.steps.resize(2);
    episode.steps[1].action = "open";
    episode.steps[1].facts.set_text(1, "ajar");
    episode.steps[1].trace.calls = {0, 1};
    episode.crash = Fault{.summary = "KeyError"};
    save_episodes({"game.py", "v1", "archive", {episode}}, path_);
  }
  void TearDown() override { std::filesystem::remove(path_); }

  void expect_refusal(const std::string& words) {
    EXPECT_THAT([&] { load_episodes(path_); }, ThrowsMessage<Error>(HasSubstr(words)));
  }

  std::filesystem::path path_ = ::testing::TempDir() + std::to_string(getpid()) + ".episodes";
};

TEST_F(EpisodeFiles, KeepEverythingByName) {
  const EpisodeFile file = load_episodes(path_);
  const Episode& episode = file.episodes.at(0);
  EXPECT_EQ(file.version, "v1");
  EXPECT_EQ(episode.seed, 7U);
  EXPECT_EQ(named_facts(episode, 1), (NamedFacts{{"door", "ajar"}}));
  EXPECT_EQ(call_stack(episode, episode.steps[1].trace.calls[1]), episode.functions);
  EXPECT_EQ(episode.crash, Fault{.summary = "KeyError"});
}

TEST_F(EpisodeFiles, AreRefusedIfCutShortAnywhere) {
  for (auto size = std::filesystem::file_size(path_); size-- > 20;) {
    std::filesystem::resize_file(path_, size);
    expect_refusal("cut short");
  }
}

TEST_F(EpisodeFiles, AreRefusedIfFromALaterRelease) {
  std::ofstream(path_) << "playprobe episodes\n2\n0\n";
  expect_refusal("upgrade playprobe");
}

TEST_F(EpisodeFiles, AreNotMistakenForOtherFiles) {
  std::ofstream(path_) << "name: A scenario\ngame: game.py\n";
  expect_refusal("not a file of episodes");
}

}  // namespace
}  // namespace playprobe
