// Trains CA2 in rounds. In each, one thread learns while the others play by the weights as they
// were when it began. What they gather is merged in a fixed order, so a budget of steps fixes the
// result.
#include <spdlog/fmt/fmt.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <numbers>
#include <set>

#include "playprobe/agents/ca2/batch_queue.h"
#include "playprobe/agents/ca2/ca2.h"
#include "playprobe/agents/ca2/evaluation.h"
#include "playprobe/agents/ca2/hindsight.h"
#include "playprobe/agents/ca2/imports.h"
#include "playprobe/models/compute/compute.h"

namespace playprobe::ca2 {
namespace {

using Clock = std::chrono::steady_clock;
using Why = TrainingProgress::Ending;

constexpr double kSaveSeconds = 10;
constexpr double kImportShare = 0.3;  // Of a budget of seconds.
constexpr double kWarmUpdates = 50;
constexpr double kLastRate = 0.03;
// While there is play to do, no step is learned from more often than this.
constexpr std::uint64_t kMaxEpochs = 100;
constexpr float kRecentAttempts = 32;

Model open_model(const TrainingGame& training_game, const TrainingOptions& training) {
  if (std::filesystem::exists(training.setup.model)) return load_model(training.setup);
  InstanceGroup group(training_game, training);
  TrainingInstance table(group, 0);
  table.driver.watch({.sense = read_options(training.setup.settings).sense()});
  if (table.driver.go_to(Route(0)); const auto& crash = table.driver.crash()) {
    throw Error("the game crashes on reset: " + crash->summary);
  }
  return new_model(training.setup, table.driver.now().observation);
}

// Marks data of another version whose ways have all been played again on a later one.
constexpr const char* kReplayed = "replayed";

// Those that are still to be played again.
std::set<std::filesystem::path> earlier_data(const TrainingOptions& training) {
  const auto shelf = std::filesystem::path(training.setup.model).replace_filename("earlier-data");
  std::set<std::filesystem::path> folders;
  for (int i = 1; exists(shelf / std::to_string(i)); ++i) {
    if (!exists(shelf / std::to_string(i) / kReplayed)) folders.insert(shelf / std::to_string(i));
  }
  return folders;
}

// Data of another version is set aside, and its ways are played again on this one.
Dataset open_data(const Model& model, const Options& options, TrainingOptions& training) {
  const auto folder = std::filesystem::path(training.setup.model).replace_filename("data");
  const Provenance provenance{model.game, training.version, options.observe,
                              model.shape.frame_height, model.shape.frame_width};
  if (Dataset::exists(folder) && Dataset(folder).provenance() != provenance) {
    const auto shelf = std::filesystem::path(folder).replace_filename("earlier-data");
    create_directories(shelf);
    int number = 1;
    while (exists(shelf / std::to_string(number))) ++number;
    std::filesystem::rename(folder, shelf / std::to_string(number));
  }
  for (const auto& earlier : earlier_data(training)) training.data.push_back(earlier);
  return {folder, provenance};
}

class Ca2Trainer final : public Trainer {
 public:
  Ca2Trainer(const TrainingGame& training_game, const TrainingOptions& training)
      : training_(training),
        model_(open_model(training_game, training)),
        options_(read_options(model_.settings)),
        data_(open_data(model_, options_, training_)),
        imports_(read_imports(training_.data)),
        random_(mix(training.seed, model_.steps)),
        learner_threads_(std::max(training.threads / 2, 1U)),
        lanes_(training.threads - learner_threads_ + 1),
        pool_(lanes_, lanes_) {
    options_.limit = std::min(options_.limit, training.max_episode_steps);
    if (options_.batch == 0) options_.batch = training.device == Device::kCuda ? 8192 : 512;
    model_.cheap_steps = training_game.cheap_steps;
    while (collectors_.size() < lanes_)
      collectors_.emplace_back(training_game, training, options_, random_.roll());
    if (data_.episodes().empty()) model_.standings.clear();
    progress_.steps = model_.steps;
    merge();
  }

  TrainingProgress advance() override {
    progress_.metrics.clear();
    if (!imports_.empty() && (training_.steps || seconds() < kImportShare * training_.seconds)) {
      import_some();
      learning_from_ = seconds();
    } else if (progress_.spent < 1) {
      train_round();
    } else {
      doctor();
    }
    if (seconds() - saved_at_ > kSaveSeconds) save();
    progress_.seconds = seconds();
    return progress_;
  }

  TrainingProgress stop() override {
    progress_.metrics.clear();
    progress_.ending = Why::kStopped;
    save();
    return progress_;
  }

 private:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  // When training gives way to the evaluation.
  double closing_time() const {
    const double evaluation = model_.cheap_steps ? std::min(0.1 * training_.seconds, 20.0)
                                                 : std::min(0.2 * training_.seconds, 90.0);
    return training_.seconds - evaluation;
  }
  bool out_of_time() const { return !training_.steps && seconds() > closing_time(); }
  double spent() const {
    if (training_.steps) {
      return static_cast<double>(progress_.new_steps) / static_cast<double>(*training_.steps);
    }
    return (seconds() - learning_from_) / std::max(closing_time() - learning_from_, 1e-3);
  }

  void each_lane(const std::function<void(std::uint32_t)>& work) {
    pool_.run([&](std::uint32_t lane) {
      use_torch_threads(1);
      work(lane);
    });
  }

  void import_some() {
    const std::size_t count = std::min<std::size_t>(
        imports_.size(), std::size_t{lanes_} * (model_.cheap_steps ? 128 : 4));
    each_lane([&](std::uint32_t lane) {
      for (std::size_t i = lane; i < count; i += lanes_) {
        collectors_[lane].take_in(imports_[i], model_, [this] { return out_of_time(); });
      }
    });
    imports_.erase(imports_.begin(), imports_.begin() + static_cast<std::ptrdiff_t>(count));
    merge();
  }

  void train_round() {
    if (options_.improve == 0 && hindsight_.taught_steps() == 0) {
      throw Error(
          "with improve=0 it learns from stored play alone, and none of that reaches a "
          "function in this version: give --data, or leave the setting out");
    }
    // Short runs get short rounds, so that the loop still turns many times.
    const double usual = model_.cheap_steps ? 1 : 3;
    round_end_ = seconds() + std::clamp(training_.seconds / 40, 0.1, usual);
    const std::uint64_t budget = training_.steps.value_or(0);
    round_steps_ = std::min(std::clamp<std::uint64_t>(budget / 40, 1, 100'000),
                            budget - std::min(budget, progress_.new_steps));
    const std::uint64_t played = played_steps();
    const std::uint64_t learned = learned_steps_;
    each_lane([&](std::uint32_t lane) {
      if (lane == 0) learn();
      if (options_.improve != 0) play(lane);
    });
    const std::uint64_t steps = played_steps() - played + learned_steps_ - learned;
    progress_.new_steps += steps;
    progress_.steps += steps;
    merge();
    progress_.spent = steps == 0 && training_.steps ? 1 : spent();
    if (progress_.spent >= 1 && hindsight_.taught_steps() == 0) {
      throw Error(
          "play entered no function, so there is nothing to aim at. CA2 needs the game's "
          "own code to be traced: see `playprobe doctor`");
    }
    if (progress_.spent >= 1 && model_.learned.updates == 0) progress_.spent = 0.999;
    if (progress_.spent >= 1) save();
  }

  void learn() {
    if (!learner_ || hindsight_.taught_steps() == 0) return;
    const bool alone = options_.improve == 0;
    const std::uint32_t threads = alone ? training_.threads : learner_threads_;
    const std::uint32_t drawing = training_.device == Device::kCuda ? threads - 1 : 0;
    use_torch_threads(threads - drawing);
    BatchQueue batches(hindsight_, model_, options_, random_, drawing);
    const std::uint64_t quota = learned_steps_ + (alone ? round_steps_ : round_steps_ / 3);
    const double end = lanes_ == 1 && !alone ? (seconds() + round_end_) / 2 : round_end_;
    GoalLosses sums;
    double updates = 0;
    do {
      const GoalBatch batch = batches.next();
      const GoalLosses losses = learner_->update(batch, learning_rate());
      if (!std::isfinite(losses.action + losses.value)) {
        throw Error(
            "training stopped, because the loss is no longer a number. The last checkpoint "
            "is kept: lower learning_rate");
      }
      sums = {sums.action + losses.action, sums.value + losses.value,
              sums.accuracy + losses.accuracy};
      learned_steps_ += batch.actions.size();
      ++updates;
      ++updates_;
    } while ((training_.steps ? learned_steps_ < quota : seconds() < end || playing_ > 0) &&
             (alone || learned_steps_ < kMaxEpochs * hindsight_.taught_steps()));
    progress_.metrics = {{"loss/policy", sums.action / updates},
                         {"loss/value", sums.value / updates},
                         {"policy/accuracy", sums.accuracy / updates}};
    use_torch_threads(1);
  }

  float learning_rate() const {
    const double fade = (1 + std::cos(std::numbers::pi * std::min(progress_.spent, 1.0))) / 2;
    return static_cast<float>(options_.learning_rate * (kLastRate + (1 - kLastRate) * fade) *
                              std::min((static_cast<double>(updates_) + 1) / kWarmUpdates, 1.0));
  }

  void play(std::uint32_t lane) {
    Collector& collector = collectors_[lane];
    const bool learner = lane == 0 && lanes_ > 1 && model_.learned.updates > 0;
    // Under a budget of steps, the learner's thread plays only where steps are slow.
    if (learner && (training_.steps ? model_.cheap_steps : seconds() >= round_end_)) return;
    const std::uint64_t quota = collector.steps() + 2 * round_steps_ / 3 / lanes_;
    std::optional<Policy> policy;
    if (model_.learned.updates > 0 && !model_.standings.empty()) {
      policy.emplace(model_, options_, collector.batch_player().size());
    }
    ++playing_;
    const std::shared_ptr<void> leave(nullptr, [this](void* /*nothing*/) { --playing_; });
    for (bool more = true; more;) {
      const std::uint64_t before = collector.steps();
      collector.improve(model_, policy ? &*policy : nullptr, [this] { return out_of_time(); });
      more = collector.steps() > before &&
             (training_.steps ? collector.steps() < quota : seconds() < round_end_);
    }
  }

  std::uint64_t played_steps() const {
    std::uint64_t steps = 0;
    for (const Collector& collector : collectors_) steps += collector.steps();
    return steps;
  }

  void merge() {
    for (Collector& collector : collectors_) {
      const Collected collected = collector.take_collected();
      for (const Demonstration& demonstration : collected.demonstrations) data_.add(demonstration);
      for (const auto& [function, reached] : collected.attempts) {
        Standing& standing = model_.standings[function];
        const float recent = std::min(static_cast<float>(++standing.attempts), kRecentAttempts);
        standing.success += ((reached ? 1.0F : 0.0F) - standing.success) / recent;
      }
    }
    hindsight_.catch_up(model_);
    if (learner_) model_.learned = learner_->state();
    if (const GoalShape shape = roomy_shape(model_); !learner_ || shape != model_.shape) {
      model_.shape = shape;
      learner_.emplace(shape, model_.learned, training_.device, training_.seed);
      model_.learned = learner_->state();
    }
    if (progress_.metrics.empty()) return;
    const auto functions = static_cast<double>(model_.standings.size());
    progress_.metrics["data/functions"] = functions;
    progress_.metrics["data/demonstrations"] = static_cast<double>(data_.episodes().size());
    if (options_.improve == 0) return;
    for (const auto& [function, standing] : model_.standings) {
      progress_.metrics["practice/success_rate"] += standing.success / functions;
    }
  }

  void doctor() {
    const std::uint32_t usual = model_.cheap_steps ? 64 : 16;
    const std::size_t wanted = options_.episodes == 0 ? usual : options_.episodes;
    const std::size_t first = papers_.size();
    while (papers_.size() < std::min(first + lanes_, wanted)) {
      papers_.push_back(set_paper(model_, papers_.size()));
    }
    each_lane([&](std::uint32_t lane) {
      if (first + lane >= papers_.size()) return;
      BatchPlayer& batch_player = collectors_[lane].batch_player();
      Policy policy(model_, options_, batch_player.size());
      batch_player.play(policy, papers_[first + lane]);
    });
    const bool late = !training_.steps && options_.episodes == 0 && seconds() > training_.seconds;
    if (papers_.size() < (late ? 2 : wanted)) return;
    progress_.result = mark(papers_);
    progress_.result["step_limit"] = options_.limit;
    progress_.result["updates"] = static_cast<double>(updates_);
    progress_.result["demonstrations"] = static_cast<double>(data_.episodes().size());
    progress_.ending = Why::kBudget;
    if (papers_.size() < wanted) {
      progress_.notices.push_back(fmt::format(
          "There was time to test on only {} of {} seeds. Raise --budget, or set episodes.",
          papers_.size(), wanted));
    }
    if (!imports_.empty()) {
      progress_.notices.push_back(fmt::format(
          "There was no time to replay {} of the stored ways to functions. Raise --budget.",
          imports_.size()));
    }
    for (auto& [function, standing] : model_.standings) {
      standing.success = static_cast<float>(progress_.result.at("success/" + function));
    }
    save();
  }

  void save() {
    saved_at_ = seconds();
    if (model_.learned.updates == 0 || hindsight_.taught_steps() == 0) return;
    data_.commit();
    model_.steps = progress_.steps;
    save_model(model_, training_.setup.model);
    if (!imports_.empty()) return;
    for (const auto& earlier : earlier_data(training_)) std::ofstream(earlier / kReplayed).close();
  }

  Clock::time_point start_ = Clock::now();
  TrainingOptions training_;
  Model model_;
  Options options_;
  Dataset data_;
  std::deque<Import> imports_;
  Hindsight hindsight_{data_};
  Random random_;
  const std::uint32_t learner_threads_;
  const std::uint32_t lanes_;  // The first learns, and plays with any time that is left.
  std::deque<Collector> collectors_;
  BatchPool pool_;
  std::optional<GoalLearner> learner_;
  std::vector<std::vector<Attempt>> papers_;

  TrainingProgress progress_;
  std::uint64_t updates_ = 0;  // Of this run, as are the steps.
  std::uint64_t learned_steps_ = 0;
  double learning_from_ = 0;
  double saved_at_ = 0;
  // A round ends by one of these.
  double round_end_ = 0;
  std::uint64_t round_steps_ = 0;
  std::atomic<int> playing_ = 0;  // Lanes. Under a clock, learning goes on until they are back.
};

}  // namespace

std::unique_ptr<Trainer> new_trainer(const TrainingGame& training_game,
                                     const TrainingOptions& options) {
  return std::make_unique<Ca2Trainer>(training_game, options);
}

}  // namespace playprobe::ca2
