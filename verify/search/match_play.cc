#include "playprobe/verify/search/match_play.h"

#include <algorithm>
#include <cmath>

#include "playprobe/agents/core/playing.h"
#include "playprobe/agents/tree/tree_search.h"
#include "playprobe/runtime/stopwatch.h"
#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/search/untraced.h"

namespace playprobe {
namespace {

class Scorekeeper final : public Driver::Listener {
 public:
  Scorekeeper(const MaskedGame& game, Block& block)
      : game_(game), block_(block), seats_(game.vocabulary()) {}

  // While search plays for itself, only its faults are noted.
  bool counting = true;

  void arrived(Driver& driver) override {
    note_faults(driver);
    if (!counting) return;
    rewards_ = 0;
    openings_.clear();
    task_steps_.clear();
  }

  void stepped(Driver& driver) override {
    note_faults(driver);
    if (!counting) return;
    const ActionId action = driver.route().actions.back();
    openings_.try_emplace(seats_.to_move(driver.before().facts), action);
    ++picks_[action];
    rewards_ += Seats::number_in(driver.now().facts, kReward);
    const Vocabulary& vocabulary = game_.vocabulary();
    while (tasks_.size() < vocabulary.tasks.size())
      tasks_.push_back(*vocabulary.facts.find(vocabulary.tasks[tasks_.size()]));
    for (const FactId task : tasks_) {
      if (driver.now().facts[task]) task_steps_.try_emplace(task, driver.route().actions.size());
    }
  }

  void end_match(const Driver& driver) {
    const std::size_t length = driver.route().actions.size();
    if (block_.matches++ == 0) block_.first_match = game_.script(driver.route());
    block_.moves += length;
    count({Kind::kLength}, static_cast<double>(length));
    for (const auto& [task, steps] : task_steps_) {
      count({Kind::kTaskDone, 0, game_.fact_names()[task]}, 1);
      count({Kind::kTaskSteps, 0, game_.fact_names()[task]}, static_cast<double>(steps));
    }
    const std::vector<double> returns = seats_.returns(driver.now().facts, rewards_);
    const double most = std::ranges::max(returns);
    const bool drawn = std::ranges::count(returns, most) != 1;
    for (std::uint32_t seat = 0; seat < returns.size(); ++seat) {
      count_return(seat, returns[seat]);
      if (returns.size() == 1) return;
      const double won = !drawn && returns[seat] == most ? 1 : 0;
      count({Kind::kWins, seat}, won);
      if (openings_.contains(seat))
        count({Kind::kOpeningWins, seat, game_.action_name(openings_[seat])}, won);
    }
    count({Kind::kDraws}, drawn ? 1 : 0);
  }

  void end_block() {
    for (const auto& [action, times] : picks_)
      count({Kind::kPicks, 0, game_.action_name(action)}, static_cast<double>(times));
  }

 private:
  using Kind = Statistic::Kind;

  void count(const Statistic& statistic, double value) { block_.ratios[statistic] += {value, 1}; }

  void count_return(std::uint32_t seat, double earned) {
    if (!std::isfinite(earned)) return;
    count({Kind::kReturn, seat}, earned);
    double& smallest = block_.smallest_return;
    if (earned != 0 && (smallest == 0 || std::abs(earned) < smallest)) smallest = std::abs(earned);
  }

  void note_faults(Driver& driver) {
    // A hang or a death takes too long to be gone through again and again.
    if (driver.crash() && driver.crash()->fatal) driver.set_limit(0);
    for (const Fault& fault : faults_of(driver)) {
      if (!signatures_.insert(fault.signature).second) continue;
      block_.faults.push_back(
          {{.kind = Symptom::Kind::kFault, .fault = fault}, game_.script(driver.route()), 1});
    }
  }

  const MaskedGame& game_;
  Block& block_;
  Seats seats_;
  std::vector<FactId> tasks_;
  std::map<ActionId, std::uint64_t> picks_;
  std::set<std::string> signatures_;
  // Of the present match:
  double rewards_ = 0;
  std::map<std::uint32_t, ActionId> openings_;  // By seat.
  std::map<FactId, std::size_t> task_steps_;
};

void play_match(Driver& driver, Scorekeeper& keeper, const Lineup& lineup, TreeSearch& search,
                Hash seed) {
  Random random(seed);
  search.begin(seed);
  driver.go_to(Route(static_cast<Seed>(seed)));
  while (driver.can_step()) {
    keeper.counting = false;
    if (lineup.simulations > 0) search.look_ahead(lineup.simulations);
    keeper.counting = true;
    if (!driver.can_step()) return;
    driver.step(lineup.skill == Skill::kSearch ? search.best() : *any_legal_action(driver, random));
  }
}

}  // namespace

Block play_matches(MaskedGame& game, Vocabulary& vocabulary, const WorkerOptions& options,
                   Journal* journal, const BlockRequest& request) {
  const Stopwatch stopwatch;
  const Lineup& lineup = request.lineup;
  const Hash seed = mix(mix(lineup.seed, static_cast<Hash>(lineup.skill)), request.number);
  Block block;
  Scorekeeper keeper(game, block);
  // Matches that can be searched move by move are short, so replay costs little beside a snapshot.
  UntracedDriver driver(game, vocabulary, {options.max_episode_steps, false, 0, journal},
                        request.seconds);
  TreeSearch search(driver, seed);
  driver.set_listener(&keeper);
  keeper.counting = false;
  search.practise(lineup.practice);
  keeper.counting = true;
  std::unique_ptr<Agent> agent;
  if (lineup.skill == Skill::kAgent) {
    agent = make_agent(options.agent, seed, options.setup);
    game.foresee({}, /*traces_read=*/false);
  }
  while (block.matches < lineup.matches) {
    agent ? agent->play(driver)
          : play_match(driver, keeper, lineup, search, mix(seed, block.matches));
    if (driver.exhausted()) break;
    keeper.end_match(driver);
  }
  keeper.end_block();
  game.foresee({}, /*traces_read=*/true);
  driver.trace_again();
  block.whole = block.matches == lineup.matches;
  block.steps = driver.steps();
  block.seconds = stopwatch.seconds();
  return block;
}

}  // namespace playprobe
