// Runs a Learner on a batch for a budget: evaluates it, keeps its best, and knows when to stop.
#include <spdlog/fmt/fmt.h>

#include "playprobe/agents/ppo/checkpoint.h"
#include "playprobe/agents/ppo/evaluation.h"
#include "playprobe/agents/ppo/ppo.h"

namespace playprobe::ppo {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Why = TrainingProgress::Ending;

constexpr Seconds kReportTime{0.25};
constexpr Seconds kSaveTime{10};
// An evaluation waits until training has taken this many times the steps and the time of the last
// one.
constexpr double kTrainingPerExam = 10;
// A run that stops early goes on for this share of its length while the learning rate and curiosity
// fade. Without that, it would end on a policy that is still being shaken.
constexpr double kCooling = 0.3;
constexpr double kSmallShare = 0.05;  // Of all that was gained.

Pace pace_of(const TrainingGame& training_game, const TrainingOptions& options) {
  if (options.device == Device::kCuda) return Pace::kGpu;
  return training_game.cheap_steps ? Pace::kCheap : Pace::kCostly;
}

Checkpoint open_checkpoint(const AgentSetup& setup, Pace pace) {
  if (std::filesystem::exists(setup.model)) return load_checkpoint(setup);
  Checkpoint checkpoint{.game = setup.game, .settings = setup.settings};
  // A built-in game's facts say more than its bytes, which are all that a GPU can be shown.
  if (pace == Pace::kCheap && setup.game.ends_with(":keys"))
    checkpoint.settings.emplace("observe", "facts");
  return checkpoint;
}

std::unique_ptr<Batch> make_batch(const TrainingGame& training_game,
                                  const TrainingOptions& training, const Options& options,
                                  bool by_parts) {
  BatchOptions batch{.size = options.instances,
                     .threads = std::min(training.threads, options.instances),
                     .tracing = false,
                     .max_episode_steps = training.max_episode_steps,
                     .frames = options.sense() == Sense::kFrames,
                     .device = training.device,
                     .stagger = true,
                     .by_parts = by_parts};
  const bool apart = options.share == 0 && !training_game.cheap_steps;
  if (!training_game.make_batch || apart || options.sense() == Sense::kFacts) {
    return wrap_in_batch(training_game.make_game, batch, options.sense(),
                         training_game.cheap_steps ? Vocabularies::kShared : Vocabularies::kApart);
  }
  if (training_game.cheap_steps)
    batch.threads = 1;  // Its step is over before another thread would wake.
  return training_game.make_batch(batch);
}

class PpoTrainer final : public Trainer {
 public:
  PpoTrainer(const TrainingGame& training_game, const TrainingOptions& training)
      : training_(training),
        checkpoint_(open_checkpoint(training.setup, pace_of(training_game, training))),
        options_(
            read_options(checkpoint_.settings, pace_of(training_game, training), training.steps)),
        batch_(make_batch(training_game, training, options_, by_parts())),
        evaluation_(
            training_game, training, options_, by_parts(),
            std::min(options_.episodes, training_game.cheap_steps ? 32U : 2 * training.threads)),
        compute_(training.device, training.threads) {
    const std::uint64_t seed = mix(training.seed, checkpoint_.steps);
    if (!checkpoint_.settings.contains("curiosity")) fit_curiosity(training_game);
    checkpoint_.settings.erase("network");  // A model holds no code, and names none.
    const std::vector<std::string> actions = listed_actions(evaluation_.vocabulary());
    if (checkpoint_.actions.empty()) {
      checkpoint_.actions = actions;
      checkpoint_.latest.policy = new_policy(options_, batch_->shape(), seed,
                                             evaluation_.vocabulary(), evaluation_.observation());
    }
    check_fit(checkpoint_, actions, batch_->shape(), evaluation_.observation());
    learner_.emplace(compute_, options_, batch_->shape(), checkpoint_.latest, mix(seed, 1));
    progress_.steps = checkpoint_.steps;
    batch_->reset(static_cast<Seed>(mix(seed, 2) % (kFirstUnseenSeed - kMaxBatchSize)));
    learner_->act(batch_->buffers());
    // The game, or how long it may be played, need not be what the stored score was earned on.
    if (checkpoint_.best) checkpoint_.best_score = doctor(*checkpoint_.best).second;
    save();
    if (compute_.on_gpu()) start_ = Clock::now();  // Loading CUDA can outlast a small budget.
  }

  TrainingProgress advance() override {
    progress_.metrics.clear();
    const Clock::time_point pause =
        Clock::now() + std::chrono::duration_cast<Clock::duration>(kReportTime);
    try {
      while (progress_.ending == Why::kNotYet && Clock::now() < pause) step();
      if (progress_.ending != Why::kNotYet) finish();
      if (Clock::now() - saved_ > kSaveTime) save();
    } catch (const Diverged& error) {
      throw Error(fmt::format("training stopped at step {}: {}. The checkpoint of step {} is kept",
                              progress_.steps, error.what(), checkpoint_.steps));
    }
    return report();
  }

  TrainingProgress stop() override {
    progress_.metrics.clear();
    progress_.ending = Why::kStopped;
    save();
    return report();
  }

 private:
  void fit_curiosity(const TrainingGame& training_game) {
    if (batch_->shape().seats > 1) {
      // Seats that were all curious would agree to put off the end, and none would learn to win.
      options_.curiosity.clear();
    } else if (!training_game.cheap_steps &&
               evaluation_.observation().kind == Observation::Kind::kNone) {
      // A few facts have all been counted soon, and what is new then is their combinations.
      options_.curiosity = {"count", "rnd"};
    }
  }

  bool by_parts() const {
    return checkpoint_.actions.empty() ? options_.by_parts()
                                       : !checkpoint_.latest.policy.parts.empty();
  }
  double seconds() const { return Seconds(Clock::now() - start_).count(); }

  void step() {
    batch_->step();
    progress_.steps += options_.instances;
    progress_.new_steps += options_.instances;
    // With a clock, the end leaves time for the last evaluation and the final test.
    const double exams = 1 + static_cast<double>(options_.episodes) / choosing_episodes();
    progress_.spent =
        training_.steps
            ? static_cast<double>(progress_.new_steps) / static_cast<double>(*training_.steps)
            : seconds() /
                  std::max(training_.seconds - exams * exam_seconds_, 0.7 * training_.seconds);
    const double end = stalled_at_ ? std::min(*stalled_at_ * (1 + kCooling), 1.0) : 1;
    const double from = stalled_at_.value_or(0);
    const double left = (1 - from) * (end - progress_.spent) / (end - from);
    learner_->anneal(static_cast<float>(std::max(left, 0.0)));
    const bool updated = learner_->act(batch_->buffers());
    if (progress_.spent >= end) {
      progress_.ending = end < 1 ? Why::kNoProgress : Why::kBudget;
    } else if (updated && !stalled_at_ && exam_is_due()) {
      evaluate();
      if (options_.patience != 0 && without_progress_ >= options_.patience) {
        stalled_at_ = progress_.spent;
      }
    }
  }

  std::uint32_t choosing_episodes() const {
    return std::max(options_.episodes / 2, evaluation_.shape().size);
  }

  bool exam_is_due() const {
    return progress_.spent >= exam_spent_ + 1.0 / options_.evaluations &&
           static_cast<double>(progress_.new_steps) >= next_exam_steps_ &&
           (training_.steps || seconds() >= next_exam_seconds_);
  }

  Evaluation::Deadline deadline(double share) const {
    if (training_.steps) return Evaluation::Deadline::max();
    const Seconds allowed(std::max(share * training_.seconds, 3.0));
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(allowed);
  }

  std::pair<Metrics, Score> doctor(const Policy& policy) {
    Metrics marks =
        evaluation_.sit(policy, Evaluation::kChoosingSeeds, choosing_episodes(), deadline(0.1));
    const double tasks = marks.contains("mean_tasks") ? marks["mean_tasks"] : 0;
    return {marks, {marks["mean_return"], tasks, static_cast<double>(policy.stats.lexicon.size())}};
  }

  void evaluate() {
    const double before = seconds();
    save();  // Nothing else is heeded until the evaluation is over.
    Policy policy = checkpoint_.latest.policy;
    auto [marks, score] = doctor(policy);
    exam_seconds_ = seconds() - before;
    next_exam_seconds_ = seconds() + kTrainingPerExam * exam_seconds_;
    exam_spent_ = progress_.spent;
    next_exam_steps_ = static_cast<double>(progress_.new_steps) + kTrainingPerExam * marks["steps"];
    for (const auto& [name, value] : marks) progress_.metrics["evaluation/" + name] = value;

    // Against itself, a policy's score does not rise as it gets better. So the latest is kept.
    const bool better =
        !checkpoint_.best || batch_->shape().seats > 1 || score > checkpoint_.best_score;
    without_progress_ = better ? 0 : without_progress_ + 1;
    // The best of many evaluations owes something to luck, so the last wins unless clearly worse.
    lowest_return_ = std::min(lowest_return_, score[0]);
    const double luck = std::max(2 * marks["return_deviation"] / std::sqrt(marks["episodes"]),
                                 kSmallShare * (checkpoint_.best_score[0] - lowest_return_));
    const bool is_last = progress_.ending != Why::kNotYet;
    if (better || score == checkpoint_.best_score ||
        (is_last && score[0] > checkpoint_.best_score[0] - luck)) {
      policy.network = policy.network.weights_alone();
      checkpoint_.best = std::move(policy);
      checkpoint_.best_score = score;
      save();
    }
  }

  void finish() {
    evaluate();
    progress_.result = evaluation_.sit(checkpoint_.policy(), Evaluation::kFinalSeeds,
                                       options_.episodes, deadline(0.2));
  }

  void save() {
    checkpoint_.latest = learner_->state();
    checkpoint_.steps = progress_.steps;
    batch_->label(checkpoint_.labels);
    save_checkpoint(checkpoint_, training_.setup.model);
    saved_ = Clock::now();
  }

  TrainingProgress report() {
    progress_.metrics.merge(learner_->take_metrics());
    progress_.seconds = seconds();
    return progress_;
  }

  Clock::time_point start_ = Clock::now();
  const TrainingOptions training_;
  Checkpoint checkpoint_;
  Options options_;
  std::unique_ptr<Batch> batch_;
  Evaluation evaluation_;
  Compute compute_;
  std::optional<Learner> learner_;

  TrainingProgress progress_;
  Clock::time_point saved_;
  std::optional<double> stalled_at_;  // The share of the budget.
  double lowest_return_ = std::numeric_limits<double>::max();
  double exam_spent_ = 0;
  double exam_seconds_ = 0;
  double next_exam_steps_ = 0;
  double next_exam_seconds_ = 0;
  std::uint32_t without_progress_ = 0;
};

}  // namespace

std::unique_ptr<Trainer> new_trainer(const TrainingGame& training_game,
                                     const TrainingOptions& options) {
  return std::make_unique<PpoTrainer>(training_game, options);
}

}  // namespace playprobe::ppo
