#include "playprobe/agents/ppo/options.h"

#include <spdlog/fmt/fmt.h>

#include "playprobe/envs/batch/batch.h"

namespace playprobe::ppo {
namespace {

constexpr std::uint64_t kMaxRolloutSteps = 1U << 24U;
constexpr std::uint64_t kFewestRollouts = 1000;

void set_pace(Options& options, Pace pace, std::optional<std::uint64_t> steps) {
  const bool frames = options.sense() == Sense::kFrames;
  if (pace == Pace::kAlone) {
    options.instances = 1;
    options.rollout = 2048;
    options.curiosity_weight = 5;  // A search wants to see things more than to score.
    // It has too few updates to learn what to remember.
    options.memory = 0;
    options.curiosity = {"count", "rnd"};
    options.slot_deviation = 0.1F;
    options.entropy = 0.03F;
  }
  if (pace != Pace::kCheap && pace != Pace::kGpu) return;
  // With steps to spare, it can look long past the first thing that pays.
  options.curiosity_weight = 16;
  options.curiosity_fade = 3;  // Or the reward would count only once the rate is too low to learn.
  options.entropy = 0.15F;
  options.weight_decay = 0.05F;
  options.memory = 0;
  options.learning_rate = frames ? 1e-3F : 2e-3F;
  options.channels = {16};
  options.rollout = 32;
  options.epochs = 2;
  options.episodes = 128;
  options.instances = 128;
  options.minibatch = frames ? 1024 : 512;
  if (pace != Pace::kGpu) return;
  // A GPU is faster with more of both. But a policy improves only once a rollout, so a budget of
  // steps that would leave it too few of those gets the CPU's sizes, or some in between.
  const std::uint64_t most = frames ? 8 : 32;
  const std::uint64_t affordable =
      steps ? *steps / options.instances / options.rollout / kFewestRollouts : most;
  const auto times = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(affordable, 1, most));
  options.instances *= times;
  options.minibatch *= times;
}

}  // namespace

Options read_options(const AgentSettings& settings, Pace pace,
                     std::optional<std::uint64_t> budget) {
  Options options;
  SettingsReader read("ppo", settings);
  read.word("observe", options.observe, {"state", "facts", "frames"});
  set_pace(options, pace, budget);
  read.words("curiosity", options.curiosity, {"count", "rnd", "icm"});
  read.number("curiosity_weight", options.curiosity_weight, 0, 100);
  read.number("curiosity_fade", options.curiosity_fade, 0, 100);
  read.numbers("hidden", options.hidden, 1, 4096);
  read.numbers("channels", options.channels, 1, 512);
  read.number("patch", options.patch, 1, 32);
  read.number("memory", options.memory, 0, 1024);
  read.number("window", options.window, 1, 1024);
  read.word("actions", options.actions, {"parts", "listed"});
  read.text("network", options.network);
  read.number("instances", options.instances, 1, pace == Pace::kCostly ? 256 : kMaxBatchSize);
  read.number("share", options.share, 0, 1);
  read.number("rollout", options.rollout, 1, 65536);
  read.number("minibatch", options.minibatch, 1, 1U << 20U);
  read.number("epochs", options.epochs, 1, 100);
  read.number("learning_rate", options.learning_rate, 0, 1);
  read.number("discount", options.discount, 0, 1);
  options.fit_discount = !settings.contains("discount");
  read.number("gae_lambda", options.gae_lambda, 0, 1);
  read.number("clip", options.clip, 0, 10);
  read.number("entropy", options.entropy, 0, 10);
  read.number("stray", options.stray, 0, 1);
  read.number("value_weight", options.value_weight, 0, 100);
  read.number("max_gradient_norm", options.max_gradient_norm, 1e-6, 1e6);
  read.number("weight_decay", options.weight_decay, 0, 1);
  read.number("evaluations", options.evaluations, 1, 10'000);
  read.number("patience", options.patience, 0, 10'000);
  read.number("episodes", options.episodes, 1, 100'000);
  read.finish();

  if (pace == Pace::kAlone) options.instances = 1;
  const std::uint64_t steps = std::uint64_t{options.instances} * options.rollout;
  if (steps > kMaxRolloutSteps) {
    throw Error(fmt::format("ppo's instances times rollout is {}, and may be at most {}: lower one",
                            steps, kMaxRolloutSteps));
  }
  options.minibatch = std::min(options.minibatch, static_cast<std::uint32_t>(steps));
  return options;
}

}  // namespace playprobe::ppo
