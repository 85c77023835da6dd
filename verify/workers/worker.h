// The interface through which a job plays one version, wherever that version runs.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "playprobe/agents/core/trainer.h"
#include "playprobe/envs/core/episode.h"
#include "playprobe/envs/core/script.h"
#include "playprobe/kg/graph/claim.h"
#include "playprobe/kg/rules/mined_rules.h"
#include "playprobe/verify/oracles/books.h"
#include "playprobe/verify/oracles/symptom.h"
#include "playprobe/verify/workers/coverage.h"
#include "playprobe/verify/workers/edit_lines.h"
#include "playprobe/verify/workers/matches.h"
#include "playprobe/verify/workers/recording.h"

namespace playprobe {

// Where the game runs, relative to the search that plays it.
enum class Isolation : std::uint8_t {
  kNone,        // In the same process: the fastest.
  kChild,       // In a child process, so that its death costs the search nothing.
  kEachEpisode  // In a new child for each episode, for a game that leaks state across resets.
};

struct Limits {
  double step_seconds = 5;    // A step that takes longer is a hang.
  double other_seconds = 60;  // The same for a reset, a snapshot or a restore.
  std::uint64_t memory_mb = 2048;
  // An action that has hung before is given up on much sooner, judging by the slowest step so far.
  std::set<std::string> hanging;
  double slowest_step_seconds = 0;

  void serialize(auto& archive) {
    archive(step_seconds, other_seconds, memory_mb, hanging, slowest_step_seconds);
  }
};

struct WorkerOptions {
  Side side = kNew;
  std::string agent = "archive";
  AgentSetup setup;
  std::uint64_t seed = 0;
  std::uint32_t max_episode_steps = 2000;
  std::uint64_t snapshot_bytes = 0;
  Isolation isolation = Isolation::kNone;
  Limits limits;
  // The worker speaks of actions and facts by the names these map to.
  std::map<std::string, std::string> renames;
  // Names or glob patterns of facts that the worker never shows.
  std::vector<std::string> masks;
  bool shapes = false;  // See Outcome.
  bool mining = false;
  std::optional<Aims> aims;  // With these, planned play takes turns with the agent's.
  std::vector<Guide> guides;
  // For a comparison:
  std::vector<EditLines> edits;
  std::set<std::string> lone_actions;         // Those that only one version lists.
  std::vector<std::string> recorded_actions;  // The new version's, which recordings speak of by id.

  void serialize(auto& archive) {
    archive(side, agent, setup, seed, max_episode_steps, snapshot_bytes, isolation, limits, renames,
            masks, shapes, mining, aims, guides, edits, lone_actions, recorded_actions);
  }
};

struct GameInfo {
  std::vector<std::string> actions;  // By id.
  bool free_text = false;
  bool automatic_snapshots = false;
  bool check_saves = false;
  std::string origin;
  std::vector<std::string> notices;
  ActionParts parts;

  bool takes(const std::string& action) const {
    return free_text || std::ranges::find(actions, action) != actions.end() || parts.read(action);
  }
  void serialize(auto& archive) {
    archive(actions, free_text, automatic_snapshots, check_saves, origin, notices, parts);
  }
};

struct PlayRequest {
  Script script;
  std::uint32_t random_steps = 0;  // Played after the script.
  bool skip_unavailable = false;   // Otherwise play stops at an action the game does not offer.
  bool reuse_reset = false;        // A snapshot of an earlier reset will do.
  bool detailed = false;           // With traces and legal actions.
  std::vector<std::uint32_t> save_after;  // Take snapshots after this many steps.
  std::optional<std::string> snapshot;    // Start from this instead of a reset.
  std::uint64_t policy_seed = 0;          // Mixed with the script's seed, for the random steps.
  std::string unmasked;                   // A mask that is lifted for this play.
  // The game's own saves. One is loaded after the reset; or is written at the end; or is written
  // after so many steps, and loaded after a reset with another seed.
  std::optional<std::string> saved;
  bool writes_save = false;
  std::optional<std::uint32_t> reload_after;
  // It is played so many times for the least time of each step, each time for `most_seconds`.
  std::uint32_t timings = 0;
  double most_seconds = 0;  // 0 for no limit.

  bool is_from_reset() const { return !snapshot && !saved && !reload_after; }

  void serialize(auto& archive) {
    archive(script, random_steps, skip_unavailable, reuse_reset, detailed, save_after, snapshot,
            policy_seed, unmasked, saved, writes_save, reload_after, timings, most_seconds);
  }
};

struct Played {
  Episode episode;
  std::map<std::uint32_t, std::string> snapshots;
  double reset_seconds = 0;
  double slowest_step_seconds = 0;
  Hash actions = 0;         // Stands for the game's list of them.
  std::vector<Hash> legal;  // By step; see MaskedGame::legal_digest.
  std::optional<std::string> saved;
  std::vector<double> seconds;  // By step, if it was timed.

  void serialize(auto& archive) {
    archive(episode, snapshots, reset_seconds, slowest_step_seconds, actions, legal, saved,
            seconds);
  }
};

// A state that one worker kept, for the others that run the same version.
struct SharedState {
  Script script;
  std::optional<std::string> snapshot;

  void serialize(auto& archive) { archive(script, snapshot); }
};

struct ExploreRequest {
  std::uint64_t steps = 0;       // No new stretch is begun after this many.
  std::uint64_t most_steps = 0;  // Nor is any step taken after this many.
  double seconds = 0;            // The same as `steps`, by the clock; 0 for no limit.
  std::vector<SharedState> adopt;
  std::vector<Script> follow;  // Played first, without the actions that are not legal.
  std::vector<std::uint32_t> aimed_edits;
  bool snapshots = false;         // The first request decides.
  bool record = false;            // For hybrids to replay.
  bool record_snapshots = false;  // From which they can take up play after a difference.
  bool share = false;             // With other workers of this version.
  bool slow_resets = false;
  bool tally_actions = false;
  bool tally_log = false;
  bool tally_stacks = false;

  void serialize(auto& archive) {
    archive(steps, most_steps, seconds, adopt, follow, aimed_edits, snapshots, record,
            record_snapshots, share, slow_resets, tally_actions, tally_log, tally_stacks);
  }
};

enum class ReplayMode : std::uint8_t {
  kFirstDifference,  // Play from the hybrid's own states, and leave a route where it first differs.
  kEveryDifference,  // Go on past a difference, from the new version's snapshots if need be.
  kFromSnapshots,    // The same, and begin at those too.
};

struct ReplayRequest {
  std::vector<Recording> recordings;
  std::map<Seed, std::string> resets;  // Snapshots that save the hybrid these.
  ReplayMode mode = ReplayMode::kFirstDifference;
  bool snapshots = false;  // The hybrid's own can be trusted.
  bool afresh = false;     // Forgets earlier replays, which may have been for another purpose.
  double seconds = 0;      // No branch is begun after this long; 0 for no limit.

  void serialize(auto& archive) { archive(recordings, resets, mode, snapshots, afresh, seconds); }
};

struct Replayed {
  // For each branch that was begun, in order: whether all of it was played and showed the same.
  std::vector<std::uint8_t> agreed;
  std::vector<Suspect> suspects;
  std::uint64_t steps = 0;
  std::uint64_t compared = 0;  // Not those that only regained a state.
  std::uint64_t differences = 0;

  void serialize(auto& archive) { archive(agreed, suspects, steps, compared, differences); }
};

// What a worker has to tell after exploring.
struct Round {
  std::uint64_t steps = 0;
  std::uint64_t sound_steps = 0;  // New ones that did not crash.
  std::uint64_t new_states = 0;   // Steps that led to facts not seen before.
  std::vector<Suspect> suspects;
  Coverage coverage;              // What is new.
  std::vector<Script> landmarks;  // Each reached some code or fact for the first time.
  Recording recording;
  std::vector<SharedState> states;

  void serialize(auto& archive) {
    archive(steps, sound_steps, new_states, suspects, coverage, landmarks, recording, states);
  }
};

// A search for ways to finish tasks from one state.
struct TaskSearchRequest {
  Script from;
  std::set<std::string> tasks;
  std::uint64_t steps = 0;
  double seconds = 0;  // 0 for no limit.

  void serialize(auto& archive) { archive(from, tasks, steps, seconds); }
};

struct TaskSearch {
  bool cut_short = false;  // The worker died, or time ran out on the way to the state.
  bool playable = false;   // The state could be reached, and the game went on from it.
  // For each task that was not done at the start and was finished: from a reset, and after how much
  // search.
  std::map<std::string, std::pair<Script, std::uint64_t>> finished;
  std::set<std::string> open;  // The others that were not done at the start.
  std::uint64_t steps = 0;
  std::uint64_t last_news = 0;  // When some fact last took a new value, in steps.
  std::uint64_t states = 0;     // As far as facts tell them apart.
  bool closed = false;          // Every action was played in each of those.
  bool proved = false;          // And snapshots show that the facts hide nothing that matters.
  // Play can go on for longer than it takes to get anywhere. Otherwise the game is lost, or its
  // time is up, which is no soft-lock.
  bool goes_on = false;

  void serialize(auto& archive) {
    archive(cut_short, playable, finished, open, steps, last_news, states, closed, proved, goes_on);
  }
};

// Random play, through as many episodes as it takes, for the memory that the game holds.
struct WeighRequest {
  Seed seed = 0;
  std::uint64_t steps = 0;
  double seconds = 0;  // 0 for no limit.

  void serialize(auto& archive) { archive(seed, steps, seconds); }
};

// What has been added since the first reset, in megabytes, after 1, 2, 4, 8 and so on steps.
using Weights = std::vector<double>;

struct TrainRequest {
  TrainingOptions options;  // The first request decides.
  bool stop = false;

  void serialize(auto& archive) { archive(options, stop); }
};

// What a worker has to tell after training for a moment.
struct TrainUpdate {
  TrainingProgress progress;
  std::vector<Suspect> suspects;

  void serialize(auto& archive) { archive(progress, suspects); }
};

// The game took its worker with it.
struct WorkerDied : std::runtime_error {
  WorkerDied(Fault cause, std::optional<Script> playing, bool stepping, std::uint64_t steps_taken)
      : std::runtime_error(cause.summary),
        fault(std::move(cause)),
        script(std::move(playing)),
        in_step(stepping),
        steps(steps_taken) {}

  Fault fault;
  std::optional<Script> script;  // Absent if the game was not running at that moment.
  bool in_step;                  // Not in a reset, a snapshot or a restore.
  std::uint64_t steps;           // Taken for the request that it did not finish.
};

// The job was told to give up at once.
struct Aborted : std::runtime_error {
  Aborted() : std::runtime_error("aborted") {}
};

// Any call may throw an Error, Aborted or WorkerDied. After the last two the worker is unusable.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  // Loads the game. Comes first, and only once.
  virtual void start(const WorkerOptions& options) = 0;
  // Complete only once the game has been reset.
  virtual GameInfo info() = 0;
  virtual Played play(const PlayRequest& request) = 0;
  virtual Round explore(const ExploreRequest& request) = 0;
  virtual Replayed replay(const ReplayRequest& request) = 0;
  virtual Block play_matches(const BlockRequest& request) = 0;
  virtual Weights weigh(const WeighRequest& request) = 0;
  // These need a search to have begun.
  virtual MinedRules mined() = 0;
  virtual Books books() = 0;
  virtual TaskSearch task_search(const TaskSearchRequest& request) = 0;
  virtual TrainUpdate train(const TrainRequest& request) = 0;
};

// One version of a game, as a job gets it.
struct Version {
  std::string name;
  // A worker that shares no state with any before it. Called from several threads.
  std::function<std::unique_ptr<Worker>()> make_worker;
};

}  // namespace playprobe
