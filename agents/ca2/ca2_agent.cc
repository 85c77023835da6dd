// Plays by a trained model: toward the functions that it is given, or else those least reached.
#include "playprobe/agents/ca2/ca2.h"
#include "playprobe/agents/ca2/policy.h"
#include "playprobe/agents/core/bookmark.h"
#include "playprobe/models/compute/compute.h"

namespace playprobe::ca2 {
namespace {

constexpr std::uint32_t kMostGoals = 4;  // Of one episode.
constexpr std::uint32_t kMostWandering = 16;
constexpr std::uint32_t kEnoughArrivals = 2;
constexpr std::uint32_t kEpisodesPerSlowReset = 8;
constexpr Seed kSeeds = 1000;

bool is_meant(const std::string& key, const Function& goal) {
  if (!goal.file.empty()) return key == key_of(goal);
  return key.ends_with(':' + goal.name) || key.ends_with('.' + goal.name);
}

class Ca2Agent final : public Agent {
 public:
  Ca2Agent(std::uint64_t seed, const AgentSetup& setup)
      : random_(seed), model_(load_model(setup)), options_(read_options(model_.settings)) {
    for (const auto& [function, standing] : model_.standings) {
      const std::string& key = function;
      const bool given = std::ranges::any_of(
          setup.goals, [&](const Function& goal) { return is_meant(key, goal); });
      goals_.emplace(function, Goal{standing.success, given});
    }
  }

  void play(Driver& driver) override {
    if (!policy_) {
      use_torch_threads(1);
      policy_.emplace(model_, options_, 1);
      reader_.emplace(driver.vocabulary().code);
    }
    driver.watch({.sense = options_.sense()});
    if (bookmark_.resume(driver) || begin(driver)) {
      while (!bookmark_.place(driver) && step(driver)) {
      }
    }
    driver.watch({});
  }

 private:
  struct Goal {
    float success = 0;
    bool given = false;
    std::uint32_t attempts = 0;
    std::uint32_t episodes = 0;  // Those that entered it, the last of which is the next.
    std::uint64_t last_episode = 0;
  };

  bool begin(Driver& driver) {
    if (driver.exhausted() || !aim()) return false;
    if (model_.cheap_steps || episodes_ % kEpisodesPerSlowReset == 0) seed_ = random_.below(kSeeds);
    ++episodes_;
    goals_left_ = 1 + random_.below(kMostGoals);
    wandering_ = 0;
    if (!driver.go_to(Route(seed_))) return false;
    if (episodes_ == 1) check_actions(driver.vocabulary());
    driver.save();
    return true;
  }

  // Two games may well have adapters of one name.
  void check_actions(const Vocabulary& vocabulary) const {
    const auto known = [&](const std::string& name) {
      return model_.actions.find(name).has_value();
    };
    if (vocabulary.listed_actions > 0 && std::ranges::none_of(vocabulary.actions.all(), known)) {
      throw Error(
          "the model knows none of this game's actions, so it is of another game: train one here");
    }
  }

  // Says whether there is anything left to aim at.
  bool aim() {
    float highest = 0;
    aim_ = nullptr;
    for (auto& entry : goals_) {
      const Goal& goal = entry.second;
      const bool open = goal.attempts < options_.attempts && goal.episodes < kEnoughArrivals;
      if (options_.attempts != 0 && !(goal.given && open)) continue;
      const auto tired = static_cast<float>((1 + goal.attempts) * (1 + 8 * goal.episodes));
      const float score =
          (goal.given ? 1000.0F : 1.0F) * (goal.success + 0.1F) * (1 + random_.fraction()) / tired;
      if (score > highest) {
        highest = score;
        aim_ = &entry;
      }
    }
    if (aim_ == nullptr) return false;
    ++aim_->second.attempts;
    steps_left_ = options_.limit;
    policy_->aim(0, aim_->first);
    return true;
  }

  // Says whether the episode goes on. What lies just past a goal may be new, so it wanders there.
  bool step(Driver& driver) {
    if (!driver.can_step()) return false;
    Policy::Turn turn{0, &driver, &*reader_, &random_};
    if (wandering_ > 0) {
      turn.action = any_action(driver, random_);
    } else {
      policy_->choose({&turn, 1});
    }
    if (!turn.action) return false;
    driver.step(*turn.action);
    const bool arrived = count_entries(driver);
    if (wandering_ > 0) return --wandering_ > 0 || (--goals_left_ > 0 && aim());
    if (arrived) wandering_ = 1 + random_.below(kMostWandering);
    return arrived || --steps_left_ > 0;
  }

  // Says whether the step entered the present goal.
  bool count_entries(const Driver& driver) {
    bool arrived = false;
    for (const Call& call : reader_->read(driver.now().trace)) {
      const auto found = goals_.find(reader_->keys()[call.function]);
      if (found == goals_.end()) continue;
      arrived |= &*found == aim_;
      if (std::exchange(found->second.last_episode, episodes_) != episodes_)
        ++found->second.episodes;
    }
    return arrived;
  }

  Random random_;
  const Model model_;
  const Options options_;
  std::map<std::string, Goal> goals_;
  std::optional<Policy> policy_;
  std::optional<CallReader> reader_;
  Bookmark bookmark_;

  std::uint64_t episodes_ = 0;
  Seed seed_ = 0;
  std::pair<const std::string, Goal>* aim_ = nullptr;
  std::uint32_t goals_left_ = 0;
  std::uint32_t steps_left_ = 0;
  std::uint32_t wandering_ = 0;
};

class Untrained final : public Agent {
 public:
  explicit Untrained(const AgentSetup& setup) { read_options(setup.settings); }
  void play(Driver& /*driver*/) override { throw Error("ca2 needs a model: train one first"); }
};

}  // namespace

std::unique_ptr<Agent> new_agent(std::uint64_t seed, const AgentSetup& setup) {
  if (setup.model.empty()) return std::make_unique<Untrained>(setup);
  return std::make_unique<Ca2Agent>(seed, setup);
}

}  // namespace playprobe::ca2
