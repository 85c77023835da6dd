#include "playprobe/verify/search/task_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

namespace playprobe {
namespace {

constexpr std::size_t kMaxStates = 4000;
constexpr std::uint32_t kStretch = 8;

// Keeps each state that is the first to show some value of a fact, or some two things at once.
class TaskSearcher final : Driver::Listener {
 public:
  TaskSearcher(const TaskSearchRequest& request, MaskedGame& game, Driver& driver,
               std::uint64_t seed)
      : game_(game), driver_(driver), random_(seed), start_(driver.steps()), root_(driver.save()) {
    for (const std::string& task : request.tasks) {
      const auto& names = game.fact_names();
      const auto id = static_cast<FactId>(std::ranges::find(names, task) - names.begin());
      if (id < names.size() && !driver.now().facts[id]) open_.push_back(id);
    }
    states_.push_back(root_);
    is_new(driver.now().facts);
    driver.set_listener(this);
  }
  TaskSearcher(const TaskSearcher&) = delete;
  TaskSearcher& operator=(const TaskSearcher&) = delete;
  ~TaskSearcher() override { driver_.set_listener(nullptr); }

  TaskSearch run(PlanningAgent* planning_agent) {
    for (std::uint32_t turn = 0; !open_.empty() && !driver_.exhausted(); ++turn) {
      // The latest states are the likeliest to lead on.
      const std::size_t place =
          std::max(random_.below(states_.size()), random_.below(states_.size()));
      if (!driver_.go_to(turn % 4 == 0 ? root_ : states_[place]) || !driver_.can_step()) break;
      const std::uint64_t before = driver_.steps();
      if (planning_agent != nullptr && (turn < 2 * open_.size() || turn % 8 == 1)) {
        planning_agent->pursue({{open_[turn % open_.size()], Test::kAtLeast, Value::integer(1)}},
                               driver_);
      }
      for (std::uint32_t left = kStretch; left > 0 && driver_.can_step(); --left) {
        const Outcome& now = driver_.now();
        const ActionId action = now.all_legal ? random_.below(driver_.vocabulary().listed_actions)
                                              : random_.one_of(now.legal);
        if (!driver_.risky(action)) driver_.step(action);
      }
      if (driver_.steps() == before) break;
    }
    quest_.playable = true;
    quest_.steps = driver_.steps() - start_;
    return quest_;
  }

 private:
  bool is_new(const Facts& facts) {
    bool fresh = false;
    for (const auto& [id, value] : facts.all()) {
      if (id <= kTruncated) continue;
      // Small numbers exactly and others by their size, or a clock would be news for ever.
      const Hash level = value.is_text() || std::abs(value.number()) <= 12
                             ? value.hash()
                             : static_cast<Hash>(std::ilogb(value.number()));
      if (!seen_.insert(mix(id, level)).second) continue;
      fresh = true;
      quest_.last_news = driver_.steps() - start_;
    }
    for (const FactChange& change : driver_.changes()) {
      if (change.id <= kTruncated || !change.after) continue;
      fresh |= is_record(change);
      for (const auto& [id, value] : facts.all()) {
        const Hash pair = mix(mix(change.id, change.after.is_text() ? change.after.bits : 0),
                              mix(id, value.is_text() ? value.bits : 0));
        if (id > kTruncated && states_.size() < kMaxStates) fresh |= seen_.insert(pair).second;
      }
    }
    return fresh;
  }

  // Saving up for a price is progress for as long as it lasts. A clock's ticking is not.
  bool is_record(const FactChange& change) {
    if (change.after.is_text()) return false;
    auto& [changes, highest] = records_[change.id];
    ++changes;
    if (change.after.number() <= highest || changes * 10 > moves_ * 9) return false;
    highest = change.after.number();
    quest_.last_news = driver_.steps() - start_;
    return true;
  }

  void stepped(Driver& driver) override {
    ++moves_;
    if (driver.crash()) return;
    quest_.longest = std::max<std::uint64_t>(quest_.longest,
                                             driver.route().actions.size() - root_.actions.size());
    std::erase_if(open_, [&](FactId task) {
      if (!driver.now().facts[task]) return false;
      quest_.finished[game_.fact_names()[task]] = {game_.script(driver.route()),
                                                   driver.steps() - start_};
      return true;
    });
    if (is_new(driver.now().facts) && driver.alive()) states_.push_back(driver.save());
  }

  MaskedGame& game_;
  Driver& driver_;
  Random random_;
  std::uint64_t start_;
  Route root_;
  std::vector<FactId> open_;
  std::vector<Route> states_;
  std::unordered_set<Hash> seen_;
  std::map<FactId, std::pair<std::uint64_t, double>> records_;  // Changes, and the highest value.
  std::uint64_t moves_ = 0;
  TaskSearch quest_;
};

}  // namespace

TaskSearch seek_tasks(const TaskSearchRequest& request, MaskedGame& game, Driver& driver,
                      PlanningAgent* planning_agent, std::uint64_t seed) {
  const auto route = game.route(request.from);
  if (!route || !driver.go_to(*route) || !driver.alive()) return {};
  return TaskSearcher(request, game, driver, seed).run(planning_agent);
}

}  // namespace playprobe
