// From play to batches: shrinking, the dataset on disk, hindsight, and the evaluation's marks.
#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "playprobe/agents/ca2/demonstration_maker.h"
#include "playprobe/agents/ca2/evaluation.h"
#include "playprobe/agents/ca2/hindsight.h"
#include "playprobe/envs/batch/step.h"

namespace playprobe::ca2 {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// Each action enters the function of its name. At height 3, `ring` also enters `bell`.
class Tower final : public Game {
 public:
  explicit Tower(Vocabulary& vocabulary) : vocabulary_(vocabulary) {
    for (const char* name : {"up", "down", "ring"}) vocabulary.actions.intern(name);
    vocabulary.listed_actions = 3;
  }
  void reset(Seed /*seed*/, Outcome& outcome) override { restore("0", outcome); }
  void step(ActionId action, Outcome& outcome) override {
    restore(std::to_string(height_ + (action == 0 ? 1 : action == 1 ? -1 : 0)), outcome);
    const CallPathId outer = enter(kNoCaller, vocabulary_.actions[action], outcome);
    if (action == 2 && height_ == 3) enter(outer, "bell", outcome);
  }
  std::optional<std::string> snapshot() override { return std::to_string(height_); }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    height_ = std::stoi(std::string(snapshot));
    outcome = {};
    outcome.facts.set(vocabulary_.facts.intern("height"), Value::integer(height_));
  }

 private:
  CallPathId enter(CallPathId caller, const std::string& name, Outcome& outcome) {
    CodeMap& code = vocabulary_.code;
    outcome.trace.add_call(code.intern_call_path(caller, code.intern_function(name, "t")));
    return outcome.trace.calls.back();
  }

  Vocabulary& vocabulary_;
  int height_ = 0;
};

class Ca2Data : public ::testing::Test {
 protected:
  ~Ca2Data() override { std::filesystem::remove_all(folder_); }

  Demonstration demonstrate(std::vector<std::string> actions, const std::string& goal,
                            std::uint32_t effort = 0, std::uint32_t start = 0) {
    const Way way{{1, std::move(actions)}, "t:" + goal, start};
    return maker_.edit(way, effort, model_.shape, [] { return false; }).value_or(Demonstration());
  }
  GoalBatch draw(const Dataset& data, Model& model, std::uint32_t steps) {
    Hindsight hindsight(data);
    hindsight.catch_up(model);
    Random random(1);
    GoalBatch batch;
    hindsight.draw(model, options_, steps, random, batch);
    return batch;
  }

  const std::filesystem::path folder_ =
      std::filesystem::path(::testing::TempDir()) / ("ca2-" + std::to_string(getpid()));
  const Provenance provenance_{"tower", "1", "state"};
  const std::vector<std::string> bell_{"up", "up", "up", "ring"};
  Options options_;
  TrainingOptions training_{.snapshots = true};
  InstanceGroup group_{{[](Vocabulary& vocabulary) { return std::make_unique<Tower>(vocabulary); }},
                       training_};
  DemonstrationMaker maker_{group_, options_};
  Model model_ = new_model({}, {});
};

TEST_F(Ca2Data, WanderingIsShrunkAwayButTheSceneStays) {
  const std::vector<std::string> wandering{"down", "ring", "up", "up",   "ring", "down", "up",
                                           "up",   "up",   "up", "down", "ring", "down"};
  EXPECT_EQ(demonstrate(wandering, "bell", 100).way.script.actions, bell_);
  EXPECT_THAT(demonstrate(wandering, "bell", 100, 2).way.script.actions,
              ElementsAre("down", "ring", "up", "up", "up", "up", "ring"));
  EXPECT_TRUE(demonstrate({"up", "ring"}, "bell", 100).moves.empty());
}

// The goal and the steps to go are hindsight by design. All else has to be from before the step.
TEST_F(Ca2Data, NoInputCarriesTheResultOfItsOwnStep) {
  Dataset data(folder_, provenance_);
  data.add(demonstrate(bell_, "bell"));
  const GoalBatch batch = draw(data, model_, 256);
  const Moments& moments = batch.moments;
  const auto row = [&](const char* name) { return Model::row_of(model_.functions, name); };
  int rings = 0;
  for (std::size_t i = 0; i < moments.size(); ++i) {
    if (moments.goals[i] != row("t:bell")) continue;
    const auto height = static_cast<std::uint32_t>(4 - batch.steps_to_go[i]);
    rings += height == 3 ? 1 : 0;
    EXPECT_EQ(batch.actions[i], Model::row_of(model_.actions, bell_[height]));
    Moments::Rows stack;
    for (std::size_t call = 0; call < moments.calls.stacks.size(); ++call) {
      if (moments.calls.stacks[call] == moments.stacks[i])
        stack.push_back(moments.calls.functions[call]);
    }
    EXPECT_EQ(stack, Moments::Rows(height == 0 ? 0 : 1, row("t:up")));
    EXPECT_EQ(moments.last_actions[i], height == 0 ? 0 : Model::row_of(model_.actions, "up"));
    const std::size_t end =
        i + 1 < moments.size() ? moments.feature_starts[i + 1] : moments.features.size();
    ASSERT_EQ(end - moments.feature_starts[i], height == 0 ? 0 : 2);
    if (height == 0) continue;
    const auto name = static_cast<std::uint32_t>(mix(hash_text("height"), 0));
    EXPECT_EQ(moments.features[moments.feature_starts[i]], model_.features.find(name, height));
  }
  EXPECT_GT(rings, 5);
}

TEST_F(Ca2Data, ARareGoalIsDrawnFarBeyondItsShareOfTheData) {
  Dataset data(folder_, provenance_);
  data.add(demonstrate(bell_, "bell"));
  for (int i = 0; i < 1000; ++i) data.add(demonstrate({"down"}, "down"));
  const GoalBatch batch = draw(data, model_, 1024);
  EXPECT_GT(std::ranges::count(batch.moments.goals, Model::row_of(model_.functions, "t:bell")),
            300);
}

TEST_F(Ca2Data, TheStacksStandInsSayNothingOfTheTrace) {
  Dataset data(folder_, provenance_);
  data.add(demonstrate(bell_, "bell"));
  EXPECT_EQ(draw(data, model_, 64).moments.stack_count, 2);
  options_.stack = "zeros";
  EXPECT_EQ(draw(data, model_, 64).moments.stack_count, 1);
  options_.stack = "noise";
  EXPECT_EQ(draw(data, model_, 64).moments.stack_count, 64);
}

TEST_F(Ca2Data, WhatWasCommittedOutlivesAKillAndTheRestIsCutOff) {
  {
    Dataset data(folder_, provenance_);
    data.add(demonstrate(bell_, "bell"));
    data.commit();
    data.add(demonstrate({"down"}, "down"));
  }
  Dataset data(folder_, provenance_);
  data.add(demonstrate({"ring"}, "ring"));
  ASSERT_EQ(data.episodes().size(), 2);
  EXPECT_EQ(data.way(data.episodes()[0]).script.actions, bell_);
  EXPECT_THAT(data.way(data.episodes()[1]).script.actions, ElementsAre("ring"));
}

TEST_F(Ca2Data, DamageIsRefused) {
  {
    Dataset data(folder_, provenance_);
    data.add(demonstrate(bell_, "bell"));
    data.commit();
  }
  const auto open = [&] { const Dataset data(folder_); };
  std::fstream(folder_ / "steps.bin") << "not a step";
  EXPECT_THAT(open, ThrowsMessage<Error>(HasSubstr("damaged")));
  std::filesystem::resize_file(folder_ / "calls.bin", 5);
  EXPECT_THAT(open, ThrowsMessage<Error>(HasSubstr("cut short")));
  std::ofstream(folder_ / "index.json") << R"({"schema": 2})";
  EXPECT_THAT(open, ThrowsMessage<Error>(HasSubstr("later release")));
}

TEST(Ca2Exam, LeavesOutEasyFunctionsAndCountsThoseTheModelLacks) {
  Model model;
  model.standings = {{"easy", {}}, {"hard", {}}};
  std::vector<std::vector<Attempt>> papers;
  for (std::uint32_t number = 0; number < 10; ++number) {
    auto& paper = papers.emplace_back(set_paper(model, number));
    paper[0].entered = {{"easy", 1}, {"unknown", 1}};
    paper[1].entered = {{"easy", 1}};
    for (Attempt& attempt : paper) {
      EXPECT_GE(attempt.seed, kFirstUnseenSeed);
      if (!attempt.goals.empty() && (attempt.goals[0] == "easy" || number < 6))
        attempt.arrivals = {7};
    }
  }
  Metrics marks = mark(papers);
  EXPECT_EQ(marks["hard_functions"], 2);
  EXPECT_EQ(marks["steps/hard"], 7);
  EXPECT_NEAR(marks["success_rate"], 0.3, 1e-9);
  EXPECT_NEAR(marks["success_rate_all"], 1.6 / 3, 1e-9);
  EXPECT_NEAR(marks["random_rate"], 0.125, 1e-9);
  EXPECT_NEAR(marks["success_rate_low"], 0.115, 0.002);   // Student's, over seeds.
  EXPECT_NEAR(marks["success_rate_high"], 0.519, 0.002);  // Wilson's, for 6 of 20.
}

}  // namespace
}  // namespace playprobe::ca2
