#include "playprobe/verify/search/task_search.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "playprobe/agents/archive/words.h"
#include "playprobe/agents/core/playing.h"
#include "playprobe/agents/planning/state_graph.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxStates = 4000;
constexpr std::uint32_t kStretch = 8;
constexpr std::uint64_t kGraphStepsPerOther = 2;
constexpr std::uint32_t kGoesOn = 8;  // Steps.
// Where the facts hide a clock, so many steps of waiting and wandering must bring nothing new.
constexpr std::uint64_t kStepsToOutwait = 1000;

// Keeps each state that is the first to show some value of a fact, or some two things at once.
class TaskSearcher final : Driver::Listener {
 public:
  TaskSearcher(const TaskSearchRequest& request, MaskedGame& game, Driver& driver,
               const FactProfiles& profiles, std::uint64_t seed)
      : game_(game),
        driver_(driver),
        profiles_(profiles),
        random_(seed),
        start_(driver.steps()),
        root_(driver.save()) {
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
    const bool can_exhaust =
        driver_.vocabulary().listed_actions <= kFewActions && !driver_.vocabulary().free_text;
    std::uint64_t graph_steps = 0;
    for (std::uint32_t turn = 0; !open_.empty() && !driver_.exhausted() && !quest_.proved;) {
      const std::uint64_t before = driver_.steps();
      if (can_exhaust && !graph_.is_spent() &&
          graph_steps <= kGraphStepsPerOther * (before - start_ - graph_steps)) {
        graph_.expand(driver_, /*nearest=*/false);
        graph_steps += driver_.steps() - before;
        if (graph_.is_closed()) prove();
      } else {
        roam(turn++, planning_agent);
        if (driver_.steps() == before) break;
      }
    }
    quest_.playable = true;
    quest_.steps = driver_.steps() - start_;
    quest_.states = graph_.size();
    quest_.closed = is_closed();
    quest_.goes_on = longest_ >= (quest_.closed ? graph_.depth() : 0) + kGoesOn;
    for (const FactId task : open_) quest_.open.insert(game_.fact_names()[task]);
    return quest_;
  }

 private:
  bool is_closed() const {
    return graph_.is_closed() &&
           std::ranges::all_of(met_, [&](Hash key) { return graph_.has(key); });
  }

  void prove() {
    outlast(graph_.depth() + kGoesOn);
    if (!graph_.is_exact() && graph_.is_exact_but_for_time()) {
      for (const std::uint64_t end = driver_.steps() + kStepsToOutwait;
           driver_.steps() < end && !open_.empty();) {
        if (!outlast(kStepsToOutwait)) break;
      }
    }
    quest_.proved = graph_.is_exact_but_for_time() && is_closed() && !driver_.exhausted();
  }

  // Plays at random, taking back each step that ends the game. Says whether it took any.
  bool outlast(std::uint64_t steps) {
    constexpr int kMostEndings = 16;  // In a row.
    if (!driver_.go_to(root_)) return false;
    const std::uint64_t before = driver_.steps();
    for (int endings = 0;
         steps > 0 && endings < kMostEndings && driver_.can_step() && !open_.empty();) {
      const auto action = any_legal_action(driver_, random_);
      const bool played = action && try_step(driver_, *action);
      if (played && !driver_.alive())
        go_along(driver_, Route(driver_.route()), driver_.route().actions.size() - 1);
      const bool survived = played && driver_.stepped() && driver_.alive();
      endings = survived ? 0 : endings + 1;
      steps -= survived ? 1 : 0;
    }
    return driver_.steps() > before;
  }

  void roam(std::uint32_t turn, PlanningAgent* planning_agent) {
    // The latest states are the likeliest to lead on.
    const std::size_t place =
        std::max(random_.below(states_.size()), random_.below(states_.size()));
    if (!driver_.go_to(turn % 4 == 0 ? root_ : states_[place]) || !driver_.can_step()) return;
    if (planning_agent != nullptr && (turn < 2 * open_.size() || turn % 8 == 1))
      planning_agent->pursue({{open_[turn % open_.size()], Test::kAtLeast, Value::integer(1)}},
                             driver_);
    for (std::uint32_t left = kStretch; left > 0 && driver_.can_step(); --left) {
      if (const auto action = any_legal_action(driver_, random_)) try_step(driver_, *action);
    }
  }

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
    if (driver.alive()) {
      longest_ = std::max(longest_, driver.route().actions.size() - root_.actions.size());
      met_.insert(state_key(driver, profiles_));
    }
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
  const FactProfiles& profiles_;
  Random random_;
  std::uint64_t start_;
  Route root_;
  StateGraph graph_{
      root_, {[this](Driver& at) { return state_key(at, profiles_); }, {}, /*checked=*/true}};
  std::unordered_set<Hash> met_;  // The keys of all states that play has been in.
  std::size_t longest_ = 0;
  std::vector<FactId> open_;
  std::vector<Route> states_;
  std::unordered_set<Hash> seen_;
  std::map<FactId, std::pair<std::uint64_t, double>> records_;  // Changes, and the highest value.
  std::uint64_t moves_ = 0;
  TaskSearch quest_;
};

}  // namespace

TaskSearch seek_tasks(const TaskSearchRequest& request, MaskedGame& game, Driver& driver,
                      const FactProfiles& profiles, PlanningAgent* planning_agent,
                      std::uint64_t seed) {
  const auto route = game.route(request.from);
  if (!route || !driver.go_to(*route) || !driver.alive()) return {.cut_short = driver.exhausted()};
  return TaskSearcher(request, game, driver, profiles, seed).run(planning_agent);
}

}  // namespace playprobe
