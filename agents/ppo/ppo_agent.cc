#include <random>

#include "playprobe/agents/baselines/random.h"
#include "playprobe/agents/ppo/actor.h"
#include "playprobe/agents/ppo/checkpoint.h"
#include "playprobe/agents/ppo/ppo.h"
#include "playprobe/envs/batch/outcome_rows.h"

namespace playprobe::ppo {
namespace {

class PpoAgent final : public Agent {
 public:
  PpoAgent(std::uint64_t seed, const AgentSetup& setup)
      : random_(seed),
        model_(setup.model.empty() ? std::nullopt : std::optional(load_checkpoint(setup))),
        options_(read_options(model_ ? model_->settings : setup.settings, Pace::kAlone)) {}

  void play(Driver& driver) override {
    driver.watch({.sense = options_.sense()});
    const bool interrupted = bookmark_.placed();
    if (!bookmark_.resume(driver)) {
      if (interrupted) abandon_episode();
      if (!driver.go_to(random_start(random_))) return;
      if (!rows_) meet(driver);
      if (!choose(driver)) return;
    }
    while (!bookmark_.place(driver)) {
      driver.step(chosen(driver));
      if (!choose(driver)) return;
    }
  }

 private:
  // Takes in the present state, and says whether the episode goes on.
  bool choose(const Driver& driver) {
    const BatchBuffers& buffers = **buffers_;
    const OutcomeRows::Event event{!driver.stepped(), driver.crash().has_value(), !driver.alive()};
    const bool over = rows_->write(driver.now(), event, shape_, buffers, 0);
    if (!over && shape_.parts.empty()) avoid_risks(driver, buffers.legal);
    act();
    return !over;
  }

  void act() {
    if (learner_) {
      learner_->act(**buffers_);
    } else {
      actor_->act(**buffers_, /*steady=*/false);
    }
  }

  // A vocabulary keeps every action that was played. Once it is full, the nearest listed one
  // serves.
  ActionId chosen(Driver& driver) const {
    const std::uint32_t* const words = (*buffers_)->actions;
    if (shape_.parts.empty()) return words[0];
    const std::string name = shape_.parts.name({words, shape_.action_words()});
    const Names& actions = driver.vocabulary().actions;
    if (actions.size() < shape_.actions + kMaxActions || actions.find(name))
      return driver.intern(name);
    const std::vector<double> wanted = *shape_.parts.read(name);
    const auto distance = [&](const std::vector<double>& listed) {
      double sum = 0;
      for (std::size_t i = 0; i < listed.size(); ++i) {
        const ActionPart& part = shape_.parts.parts[i];
        if (part.high > part.low)
          sum += std::pow((listed[i] - wanted[i]) / (part.high - part.low), 2);
      }
      return sum;
    };
    return static_cast<ActionId>(std::ranges::min_element(listed_, {}, distance) - listed_.begin());
  }

  // To the learner, it is as if the last action did nothing and time ran out.
  void abandon_episode() {
    const BatchBuffers& buffers = **buffers_;
    std::fill_n(buffers.rewards, shape_.seats, 0.0F);
    buffers.truncated[0] = 1;
    act();
  }

  void meet(const Driver& driver) {
    const Vocabulary& vocabulary = driver.vocabulary();
    shape_ = shape_of(driver.now(), vocabulary, 1, model_ && !model_->policy().parts.empty());
    for (ActionId action = 0; !shape_.parts.empty() && action < shape_.actions; ++action) {
      listed_.push_back(shape_.parts.read(vocabulary.actions[action]).value());
    }
    shape_.max_calls = 0;
    if (model_) {
      check_fit(*model_, listed_actions(vocabulary), shape_, driver.now().observation);
      actor_.emplace(compute_, model_->policy(), options_.network, shape_, random_());
    } else {
      const LearnerState start{
          new_policy(options_, shape_, random_(), vocabulary, driver.now().observation)};
      learner_.emplace(compute_, options_, shape_, start, random_());
    }
    buffers_.emplace(shape_);
    rows_.emplace(vocabulary);
  }

  // Unless nothing else is left.
  void avoid_risks(const Driver& driver, std::uint8_t* legal) {
    risky_.clear();
    std::uint32_t allowed = 0;
    for (ActionId action = 0; action < shape_.actions; ++action) {
      if (legal[action] == 0) continue;
      ++allowed;
      if (driver.risky(action)) risky_.push_back(action);
    }
    if (risky_.size() == allowed) return;
    for (const ActionId action : risky_) legal[action] = 0;
  }

  std::mt19937_64 random_;
  const std::optional<Checkpoint> model_;
  const Options options_;
  Bookmark bookmark_;
  Compute compute_;
  BatchShape shape_;
  std::optional<HostBuffers> buffers_;
  std::optional<OutcomeRows> rows_;
  std::optional<Learner> learner_;
  std::optional<Actor> actor_;
  std::vector<ActionId> risky_;
  std::vector<std::vector<double>> listed_;  // The numbers of each listed action, if it has parts.
};

}  // namespace

std::unique_ptr<Agent> new_agent(std::uint64_t seed, const AgentSetup& setup) {
  return std::make_unique<PpoAgent>(seed, setup);
}

}  // namespace playprobe::ppo
