#include "playprobe/verify/local_worker.h"

#include <spdlog/spdlog.h>

#include <limits>
#include <map>
#include <utility>

#include "playprobe/agents/agent.h"
#include "playprobe/verify/aimer.h"
#include "playprobe/verify/child_game.h"
#include "playprobe/verify/onlooker.h"
#include "playprobe/verify/oracles.h"
#include "playprobe/verify/player.h"
#include "playprobe/verify/quest.h"
#include "playprobe/verify/replayer.h"
#include "playprobe/verify/survey.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxRecordingBytes = std::size_t{8} << 20U;
constexpr std::size_t kMaxSharedBytes = std::size_t{16} << 20U;
constexpr std::size_t kMaxSharedStates = 512;
// An agent that takes no step this many times running has nothing left to play.
constexpr int kMaxIdleStretches = 100;
constexpr double kGuideShare = 0.4;

Driver::Clock::time_point deadline_in(double seconds) {
  if (seconds <= 0) return Driver::Clock::time_point::max();
  return Driver::Clock::now() + std::chrono::duration_cast<Driver::Clock::duration>(
                                    std::chrono::duration<double>(seconds));
}

// All that exists once the game is loaded.
class Search final : Driver::Listener {
 public:
  Search(Lens& game, Vocabulary& vocabulary, const WorkerOptions& options, bool snapshots,
         Journal* journal)
      : options_(options),
        game_(game),
        driver_(game, vocabulary,
                {options.max_episode_steps, snapshots, options.snapshot_bytes, journal}),
        agent_(make_agent(options.agent, options.seed, options.setup)),
        survey_(game, options.aims && options.aims->pioneering),
        replayer_(options.side, game, driver_, suspects_, [this] { replayed(); }),
        naming_{vocabulary, game.fact_names(),
                [&game](ActionId id) -> const std::string& { return game.action_name(id); }} {
    if (options_.aims) aimer_.emplace(*options_.aims, game, experience_, naming_, options.seed);
    if (options.guide)
      guide_ = make_agent(options.guide->agent, options.seed, options.guide->setup);
  }

  const std::string* snapshot_of_reset(Seed seed) { return driver_.snapshot_of(Route(seed)); }
  Lore lore() { return lore_of(experience_, naming_); }
  Quest quest(const QuestRequest& request) {
    driver_.set_limit(driver_.steps() + request.from.actions.size() + request.steps,
                      deadline_in(request.seconds));
    return seek_tasks(request, game_, driver_, aimer_ ? &*aimer_ : nullptr, options_.seed);
  }

  Round explore(const ExploreRequest& request) {
    const std::uint64_t start = driver_.steps();
    const auto deadline = deadline_in(request.seconds);
    // A stretch may run over, or one that takes longer than a round would never be played.
    driver_.set_limit(start + request.most_steps, deadline_in(request.seconds * 4));
    Round round;
    adopt(request.adopt, start + request.steps / 2);

    recording_ = request.record ? &round.recording : nullptr;
    sharing_ = request.share;
    survey_.tally_log(request.tally_log);
    survey_.tally_stacks(request.tally_stacks);
    driver_.set_listener(this);
    const bool steer = request.steer && steered_has_seen_;
    Agent& agent = steer ? *steered_ : *agent_;
    driver_.shun(steer ? replayer_.ours_alone() : std::vector<bool>());
    for (int idle = 0; idle < kMaxIdleStretches && !driver_.exhausted();) {
      const std::uint64_t before = driver_.steps();
      take_turn(agent, request.seconds > 0);
      idle = driver_.steps() == before ? idle + 1 : 0;
      if (driver_.steps() - start >= request.steps || Driver::Clock::now() >= deadline ||
          round.recording.size() > kMaxRecordingBytes) {
        break;
      }
    }
    driver_.set_listener(nullptr);
    driver_.shun({});

    if (request.record) {
      const Vocabulary& vocabulary = game_.vocabulary();
      round.recording.fact_names = game_.fact_names();
      round.recording.unlisted_actions.assign(
          vocabulary.actions.all().begin() + vocabulary.listed_actions,
          vocabulary.actions.all().end());
    }
    share(round);
    finish(round, start);
    if (request.tally_actions) survey_.report_actions(round.coverage);
    return round;
  }

  Round replay(const ReplayRequest& request) {
    const std::uint64_t start = driver_.steps();
    driver_.set_limit(std::numeric_limits<std::uint64_t>::max(), deadline_in(request.seconds));
    Round round;
    replayer_.replay(request, round);
    if (!steered_ && round.replayed[kApart] + round.replayed[kLost] > 0) {
      steered_ = make_agent(options_.agent, ~options_.seed, options_.setup);
    }
    finish(round, start);
    return round;
  }

 private:
  // Each is charged for an empty turn too, or one with nothing to play would keep the turn. Under a
  // clock the charge is time, since in a fast game planning costs far more than its steps.
  void take_turn(Agent& agent, bool timed) {
    const std::uint64_t before = driver_.steps();
    const auto began = Driver::Clock::now();
    const bool guided = guide_ && owed_to_guide_ >= 0;
    const bool planned = !guided && aimer_ && owed_to_aimer_ > 0;
    if (guided) {
      follow_guide();
    } else {
      planned ? aimer_->play(driver_) : agent.play(driver_);
    }
    const auto taken = timed ? std::chrono::duration<double>(Driver::Clock::now() - began).count()
                             : static_cast<double>(driver_.steps() - before + 1);
    owed_to_guide_ += taken * (kGuideShare - (guided ? 1 : 0));
    if (aimer_ && !guided) owed_to_aimer_ += taken * (aimer_->share() - (planned ? 1 : 0));
    if (guided && driver_.steps() == before && !driver_.exhausted()) guide_.reset();
  }

  // Search can do without a model that no longer fits the game.
  void follow_guide() {
    try {
      guide_->play(driver_);
    } catch (const Error& error) {
      spdlog::warn("The model was left out: {}", error.what());
      driver_.watch({});
      guide_.reset();
    }
  }

  void arrived(Driver& /*driver*/) override {
    const auto faults = observe();
    if (recording_ != nullptr) recording_->begin_branch(driver_, faults);
    agent_->observe(driver_);
  }

  void stepped(Driver& /*driver*/) override {
    const auto faults = observe();
    if (recording_ != nullptr) recording_->add_move(driver_, faults);
    agent_->observe(driver_);
  }

  void kept(const Route& route) override {
    if (recording_ != nullptr) recording_->mark_kept(route);
    if (sharing_ && unshared_.size() < kMaxSharedStates) unshared_.emplace(route.key, route);
  }

  void released(const Route& route) override { unshared_.erase(route.key); }

  std::vector<Fault> observe() {
    survey_.observe(driver_);
    if (options_.mining && driver_.stepped() && !driver_.crash()) {
      experience_.add(driver_.route(), driver_.before(), driver_.now(), driver_.changes(),
                      driver_.vocabulary().code);
    }
    if (aimer_) aimer_->observe(driver_);
    std::vector<Fault> faults = faults_of(driver_);
    for (const Fault& fault : faults) {
      Symptom symptom{
          .kind = Symptom::Kind::kFault, .side = options_.side, .fault = fault, .apart = true};
      if (fault.kind == FaultKind::kInvariant && options_.mining && !driver_.crash()) {
        const CodeMap& code = driver_.vocabulary().code;
        for (const FunctionId id : experience_.seldom_run(driver_.now().trace, code)) {
          symptom.context.push_back(code.functions()[id].name);
        }
      }
      suspects_.add(symptom, driver_.route().actions.size(),
                    [&] { return game_.script(driver_.route()); });
    }
    return faults;
  }

  // Only a replay shows whether the versions agree on a state, so the steered agent sees nothing
  // else. It is not needed before they have first disagreed.
  void replayed() {
    observe();
    agent_->observe(driver_);
    const auto alignment = static_cast<Alignment>(driver_.route().mark);
    if (steered_ && alignment <= (replayer_.starts_apart() ? kApart : kTogether)) {
      steered_->observe(driver_);
      steered_has_seen_ = true;
    }
  }

  void adopt(const std::vector<SharedState>& states, std::uint64_t step_limit) {
    for (const SharedState& state : states) {
      auto route = game_.route(state.script);
      if (!route || driver_.exhausted()) continue;
      if (state.snapshot) {
        driver_.adopt(*route, *state.snapshot);
      } else if (driver_.steps() > step_limit) {
        continue;
      }
      route->mark = state.mark;
      if (driver_.go_to(*route)) agent_->observe(driver_);
    }
  }

  void share(Round& round) {
    std::size_t bytes = 0;
    for (const auto& [key, route] : std::exchange(unshared_, {})) {
      if (bytes > kMaxSharedBytes) break;
      SharedState& state = round.states.emplace_back();
      state.script = game_.script(route);
      state.mark = route.mark;
      if (const std::string* snapshot = driver_.snapshot_of(route)) {
        state.snapshot = *snapshot;
        bytes += snapshot->size();
      }
    }
  }

  void finish(Round& round, std::uint64_t start) {
    round.steps = driver_.steps() - start;
    round.suspects = suspects_.take_news();
    survey_.report(round);
  }

  WorkerOptions options_;
  Lens& game_;
  Driver driver_;
  std::unique_ptr<Agent> agent_;
  std::unique_ptr<Agent> steered_;
  Survey survey_;
  Suspects suspects_;
  Replayer replayer_;
  Naming naming_;
  Experience experience_;
  std::optional<Aimer> aimer_;
  std::unique_ptr<Agent> guide_;
  // In seconds, or under a budget of steps, in steps.
  double owed_to_aimer_ = 0;
  double owed_to_guide_ = 0;
  Recording* recording_ = nullptr;
  bool sharing_ = false;
  bool steered_has_seen_ = false;
  std::map<Hash, Route> unshared_;
};

class LocalWorker final : public Worker {
 public:
  LocalWorker(std::function<Host()> load, Journal* journal)
      : load_(std::move(load)), journal_(journal) {}

  void start(const WorkerOptions& options) override {
    options_ = options;
    host_ = load_();
    std::unique_ptr<Game> game;
    try {
      if (options.isolation == Isolation::kNone) {
        game = host_.make_game(vocabulary_);
      } else {
        journal_ = nullptr;
        game = make_child_game(host_, vocabulary_, options.isolation, options.limits);
      }
    } catch (const GameCrash& crash) {
      throw Error("the game cannot be created: " + crash.fault().summary + "\n" +
                  crash.fault().detail);
    }
    game_ = std::make_unique<Lens>(std::move(game), vocabulary_, options.renames, options.masks);
    player_ = std::make_unique<Player>(*game_, journal_);
  }

  Played play(const PlayRequest& request) override {
    const bool spared = request.reuse_reset && !request.snapshot && search_;
    const std::string* start = spared ? search_->snapshot_of_reset(request.script.seed) : nullptr;
    if (start == nullptr) return player_->play(request);
    PlayRequest quicker = request;
    quicker.snapshot = *start;
    return player_->play(quicker);
  }
  Round explore(const ExploreRequest& request) override {
    return search(request.snapshots).explore(request);
  }
  Round replay(const ReplayRequest& request) override { return search_->replay(request); }
  Lore lore() override { return search_ ? search_->lore() : Lore(); }
  Quest quest(const QuestRequest& request) override {
    return search(/*snapshots=*/false).quest(request);
  }

  Lesson train(const TrainRequest& request) override {
    if (!trainer_) {
      host_.load_agent(options_.agent, options_.setup);
      const auto make_game = [this](Vocabulary& vocabulary) {
        return game_to_train_on(vocabulary);
      };
      trainer_ = make_trainer(options_.agent, {make_game, host_.make_batch, host_.built_in},
                              request.options);
    }
    return {request.stop ? trainer_->stop() : trainer_->advance(), onlooker_.take_news()};
  }

  GameInfo info() override {
    GameInfo info{{},
                  vocabulary_.free_text,
                  vocabulary_.automatic_snapshots,
                  vocabulary_.origin,
                  vocabulary_.notices};
    for (ActionId action = 0; action < vocabulary_.listed_actions; ++action) {
      info.actions.push_back(game_->action_name(action));
    }
    return info;
  }

 private:
  // With a process each, instances share no globals, use every core, and may die or hang.
  std::unique_ptr<Game> game_to_train_on(Vocabulary& vocabulary) {
    Host host = host_;
    host.wipe = [] {};  // The other instances are still using those folders.
    auto game = host.built_in
                    ? host.make_game(vocabulary)
                    : make_child_game(host, vocabulary, options_.isolation, options_.limits);
    if (!options_.masks.empty()) {
      game = std::make_unique<Lens>(std::move(game), vocabulary, options_.renames, options_.masks);
    }
    return onlooker_.watch(std::move(game), vocabulary);
  }

  Search& search(bool snapshots) {
    if (!search_) {
      host_.load_agent(options_.agent, options_.setup);
      if (options_.guide) host_.load_agent(options_.guide->agent, options_.guide->setup);
      search_ = std::make_unique<Search>(*game_, vocabulary_, options_, snapshots, journal_);
    }
    return *search_;
  }

  std::function<Host()> load_;
  Host host_;
  Journal* journal_;
  WorkerOptions options_;
  Vocabulary vocabulary_;
  std::unique_ptr<Lens> game_;
  std::unique_ptr<Player> player_;
  std::unique_ptr<Search> search_;
  Onlooker onlooker_;
  std::unique_ptr<Trainer> trainer_;
};

}  // namespace

std::unique_ptr<Worker> make_local_worker(std::function<Host()> load, Journal* journal) {
  return std::make_unique<LocalWorker>(std::move(load), journal);
}

}  // namespace playprobe
