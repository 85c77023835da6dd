#include "playprobe/verify/local_worker.h"

#include <mutex>
#include <utility>

#include "playprobe/agents/core/agent.h"
#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/search/fault_watcher.h"
#include "playprobe/verify/search/match_play.h"
#include "playprobe/verify/search/player.h"
#include "playprobe/verify/search/replayer.h"
#include "playprobe/verify/search/search.h"
#include "playprobe/verify/search/weighing.h"
#include "playprobe/verify/workers/child_batch.h"
#include "playprobe/verify/workers/child_game.h"

namespace playprobe {
namespace {

class LocalWorker final : public Worker {
 public:
  LocalWorker(std::function<Host()> load, Journal* journal)
      : load_(std::move(load)), journal_(journal) {}

  void start(const WorkerOptions& options) override {
    options_ = options;
    host_ = load_();
    vocabulary_.trace_queries = !options.edits.empty();
    vocabulary_.shapes = options.shapes;
    vocabulary_.comparisons = options.aims && options.aims->planning;
    if (options.aims) vocabulary_.watched = watched_lines(options.aims->targets);
    std::unique_ptr<Game> game;
    try {
      if (options.isolation == Isolation::kNone) {
        game = host_.make_game(vocabulary_);
      } else {
        journal_ = nullptr;
        game = make_child_game(host_, vocabulary_, options.isolation, options.limits);
      }
    } catch (const GameCrash& crash) {
      throw CreationError("the game did not start: " + crash.fault().summary + "\n" +
                          crash.fault().detail);
    }
    game_ = std::make_unique<MaskedGame>(std::move(game), vocabulary_, options.renames,
                                         options.masks, options.lone_actions);
    player_ = std::make_unique<Player>(*game_, journal_);
  }

  Played play(const PlayRequest& request) override {
    const bool spared = request.reuse_reset && !request.snapshot && search_;
    const std::string* start = spared ? search_->snapshot_of_reset(request.script.seed) : nullptr;
    if (start == nullptr && request.reuse_reset && !request.snapshot && replayer_) {
      start = replayer_->snapshot_of_reset(request.script.seed);
    }
    if (start == nullptr) return player_->play(request);
    PlayRequest quicker = request;
    quicker.snapshot = *start;
    return player_->play(quicker);
  }
  Round explore(const ExploreRequest& request) override {
    return search(request.snapshots).explore(request);
  }
  Replayed replay(const ReplayRequest& request) override {
    if (!replayer_ || request.afresh) {
      // Some games list their actions only once reset.
      if (vocabulary_.listed_actions == 0) player_->play({});
      replayer_ = std::make_unique<Replayer>(*game_, *player_, options_, journal_);
    }
    return replayer_->replay(request);
  }
  Block play_matches(const BlockRequest& request) override {
    if (request.lineup.skill == Skill::kAgent) host_.load_agent(options_.agent, options_.setup);
    return playprobe::play_matches(*game_, vocabulary_, options_, journal_, request);
  }
  Weights weigh(const WeighRequest& request) override {
    return playprobe::weigh(*game_, vocabulary_, options_, journal_, request);
  }
  MinedRules mined() override { return search_ ? search_->mined() : MinedRules(); }
  Books books() override { return search_ ? search_->books() : Books(); }

  TaskSearch task_search(const TaskSearchRequest& request) override {
    return search(/*snapshots=*/false).task_search(request);
  }

  TrainUpdate train(const TrainRequest& request) override {
    if (!trainer_) {
      host_.load_agent(options_.agent, options_.setup);
      trainer_ = make_trainer(options_.agent, training_game(), request.options);
    }
    TrainUpdate update{request.stop ? trainer_->stop() : trainer_->advance(),
                       fault_watcher_.take_news()};
    std::ranges::move(std::exchange(batch_suspects_, {}), std::back_inserter(update.suspects));
    return update;
  }

  GameInfo info() override {
    GameInfo info{{},
                  vocabulary_.free_text,
                  vocabulary_.automatic_snapshots,
                  vocabulary_.check_saves,
                  vocabulary_.origin,
                  vocabulary_.notices,
                  vocabulary_.parts};
    for (ActionId action = 0; action < vocabulary_.listed_actions; ++action) {
      info.actions.push_back(game_->action_name(action));
    }
    return info;
  }

 private:
  TrainingGame training_game() {
    const auto inside = [this](Vocabulary& names) {
      return watched(host_.make_game(names), names);
    };
    if (host_.built_in) return {inside, host_.make_batch, true};
    Host host = host_;
    host.wipe = [] {};  // The other instances are still using those folders.
    // With a process each, instances share no globals, use every core, and may die or hang.
    const auto apart = [this, host](Vocabulary& names) {
      return watched(make_child_game(host, names, options_.isolation, options_.limits), names);
    };
    if (options_.isolation == Isolation::kEachEpisode) return {apart};
    const auto add = [this](std::vector<Suspect> suspects) {
      const std::scoped_lock lock(batch_mutex_);
      std::ranges::move(suspects, std::back_inserter(batch_suspects_));
    };
    const auto take = [this] { return fault_watcher_.take_news(); };
    return {apart, std::bind_front(make_child_batch,
                                   BatchHost{host, options_.limits, inside, apart, take, add})};
  }

  std::unique_ptr<Game> watched(std::unique_ptr<Game> game, Vocabulary& vocabulary) {
    if (!options_.masks.empty()) {
      game = std::make_unique<MaskedGame>(std::move(game), vocabulary, options_.renames,
                                          options_.masks);
    }
    return fault_watcher_.watch(std::move(game), vocabulary);
  }

  Search& search(bool snapshots) {
    if (!search_) {
      host_.load_agent(options_.agent, options_.setup);
      for (const Guide& guide : options_.guides) host_.load_agent(guide.agent, guide.setup);
      search_ = std::make_unique<Search>(*game_, vocabulary_, options_, snapshots, journal_);
    }
    return *search_;
  }

  std::function<Host()> load_;
  Host host_;
  Journal* journal_;
  WorkerOptions options_;
  Vocabulary vocabulary_;
  std::unique_ptr<MaskedGame> game_;
  std::unique_ptr<Player> player_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<Replayer> replayer_;
  FaultWatcher fault_watcher_;
  std::mutex batch_mutex_;
  std::vector<Suspect> batch_suspects_;  // From the children of a batch.
  std::unique_ptr<Trainer> trainer_;
};

}  // namespace

std::unique_ptr<Worker> make_local_worker(std::function<Host()> load, Journal* journal) {
  return std::make_unique<LocalWorker>(std::move(load), journal);
}

}  // namespace playprobe
