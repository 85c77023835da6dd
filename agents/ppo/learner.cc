#include "playprobe/agents/ppo/learner.h"

namespace playprobe::ppo {
namespace {

constexpr double kRewardMemory = 500;  // Rollouts.
constexpr float kLastRate = 0.05F;     // As a share of the first.
// Returns have a deviation of about one, so differences far below that are noise, and stay small.
constexpr double kLeastVariance = 1e-3;

Policy without_weights(Policy policy) {
  policy.network = {};
  return policy;
}

Options in_whole_windows(Options options, std::uint32_t window) {
  for (std::uint32_t* steps : {&options.rollout, &options.minibatch}) {
    *steps = (*steps + window - 1) / window * window;
  }
  return options;
}

}  // namespace

template <class T>
T* Learner::rows(std::size_t width) {
  const std::size_t count = std::size_t{rollout_.steps + 1} * rollout_.size * width;
  return static_cast<T*>(memory_.emplace_back(compute_.allocate(count * sizeof(T))).get());
}

Learner::Learner(Compute& compute, const Options& options, const BatchShape& game,
                 const LearnerState& start, std::uint64_t seed)
    : compute_(compute),
      first_(without_weights(start.policy)),
      window_(first_.shape.memory == 0 ? 1 : std::min(options.window, options.rollout)),
      options_(in_whole_windows(options, window_)),
      seed_(mix(seed, 0)),
      sight_(compute, game, options_.rollout + 1, first_, /*learning=*/true),
      network_(compute, start.policy, options.network, game, options_.rollout + 1,
               options_.minibatch),
      curiosity_rewards_(compute, options_, game,
                         {first_.shape.trunk, game.actions, options_.minibatch, first_.seed},
                         start.curiosity),
      reward_scale_(compute, game.size, kRewardMemory),
      rollout_{game.size, options_.rollout, network_.heads(), game.seats},
      order_(compute, std::size_t{game.size} * options_.rollout),
      episode_returns_(compute, game.size),
      episode_lengths_(compute, game.size),
      longest_episodes_(compute, game.size),
      losses_(compute, Loss::kSums) {
  longest_episodes_.write({&start.longest_episode, 1});
  reward_scale_.moments = start.returns;
  rollout_.rewards = rows<float>(game.seats);
  if (game.seats > 1) {
    rollout_.movers = rows<std::uint8_t>();
    rollout_.strayed = rows<std::uint8_t>();
  }
  rollout_.curiosity = rows<float>();
  rollout_.endings = rows<std::uint8_t>();
  if (game.has_illegal_actions) rollout_.legal = rows<std::uint8_t>(game.actions);
  rollout_.chosen = rows<std::uint32_t>(game.action_words());
  rollout_.log_chances = rows<float>();
  rollout_.values = rows<float>(kValueHeads);
  rollout_.targets = rows<float>(kValueHeads);
  rollout_.advantages = rows<float>();
}

bool Learner::act(const BatchBuffers& buffers) {
  network_.move_on();
  sight_.see(buffers, moment_);
  curiosity_rewards_.arrive(buffers, sight_.at(moment_));
  choose(buffers);
  if (moment_ <= rollout_.steps) return false;
  update();
  // The last moment was only needed for its values. It is now the first, under the new policy.
  sight_.admit_new_bytes();
  moment_ = 0;
  sight_.see(buffers, moment_);
  choose(buffers);
  return true;
}

void Learner::choose(const BatchBuffers& buffers) {
  compute_.each(rollout_.size, Choose{rollout_, moment_, buffers,
                                      network_.predict_for(sight_.for_policy(moment_), buffers),
                                      network_.output_gradients(), random(), options_.stray});
  ++moment_;
}

void Learner::update() {
  const auto episodes = compute_.total(
      rollout_.size, TallyEpisodes{rollout_, episode_returns_.data(), episode_lengths_.data(),
                                   longest_episodes_.data()});
  measure("episode/return", episodes[TallyEpisodes::kReturn], episodes[TallyEpisodes::kEpisodes]);
  measure("episode/length", episodes[TallyEpisodes::kLength], episodes[TallyEpisodes::kEpisodes]);
  if (curiosity_rewards_.predicts()) {
    for_minibatches(sight_.at(0), [&](const Inputs& inputs) {
      curiosity_rewards_.study({inputs, rollout_.size, rollout_.chosen, rollout_.endings});
    });
  }
  for (const auto& [name, mean] : curiosity_rewards_.pay(rollout_))
    measure("curiosity/" + name, mean);

  Loss loss = estimate_advantages();
  losses_.clear();
  const float rate = options_.learning_rate * std::max(left_, kLastRate);
  for (std::uint32_t epoch = 0; epoch < options_.epochs; ++epoch) {
    for_minibatches(sight_.for_policy(0), [&](const Inputs& inputs) {
      loss.rows = inputs.rows;
      loss.outputs = network_.forward(inputs, window_);
      loss.share = 1 / static_cast<float>(inputs.count);
      compute_.sum(inputs.count, loss, losses_.data());
      network_.backward();
      network_.step(rate, options_.max_gradient_norm, options_.weight_decay);
    });
  }

  const std::vector<double> sums = losses_.read();
  if (!std::isfinite(sums[Loss::kPolicy]) || !std::isfinite(sums[Loss::kValue])) {
    throw Diverged("the loss became NaN or infinite: lower learning_rate");
  }
  measure("loss/policy", sums[Loss::kPolicy], sums[Loss::kCount]);
  measure("loss/value", sums[Loss::kValue], sums[Loss::kCount]);
  measure("policy/entropy", sums[Loss::kEntropy], sums[Loss::kCount]);
  measure("policy/divergence", sums[Loss::kDivergence], sums[Loss::kCount]);
  measure("policy/clipped", sums[Loss::kClipped], sums[Loss::kCount]);
  measure("policy/inputs", sight_.stats().lexicon.size());
}

// An episode that runs out of time is credited with what it might still have earned. So if the
// discount looks further ahead than episodes last, putting a reward off costs next to nothing.
float Learner::reward_discount() const {
  constexpr float kHorizonsPerEpisode = 3;
  constexpr float kShortestEpisode = 30;
  if (!options_.fit_discount) return options_.discount;
  return std::min(options_.discount,
                  1 - kHorizonsPerEpisode / std::max(longest_episode(), kShortestEpisode));
}

// Returns the loss that makes use of them, but for its minibatch.
Loss Learner::estimate_advantages() {
  const float discount = reward_discount();
  const float scale = reward_scale_.follow({.rollout = rollout_,
                                            .rewards = rollout_.rewards,
                                            .discount = discount,
                                            .episodic = true,
                                            .seats = rollout_.seats});
  if (std::isnan(scale)) {
    throw Diverged(
        "the loss became NaN, because a reward was NaN or above 1e15: fix the game's reward");
  }
  using Estimate = EstimateAdvantages;
  const float weight = options_.curiosity.empty()
                           ? 0
                           : options_.curiosity_weight * std::pow(left_, options_.curiosity_fade);
  const auto sums = compute_.total(
      rollout_.size, Estimate{rollout_, scale, discount, options_.discount, options_.gae_lambda,
                              weight, !curiosity_rewards_.predicts()});
  const double count = std::max(sums[Estimate::kCount], 1.0);
  const auto variance = [&](int sum, int squares) {
    return std::max(sums[squares] / count - std::pow(sums[sum] / count, 2), kLeastVariance);
  };
  const double spread = variance(Estimate::kTargets, Estimate::kTargetSquares);
  measure("loss/explained_variance", std::max(1 - sums[Estimate::kMisses] / count / spread, -1.0));
  return {.rollout = rollout_,
          .gradients = network_.output_gradients(),
          .advantage_mean = static_cast<float>(sums[Estimate::kSum] / count),
          .advantage_scale =
              static_cast<float>(1 / std::sqrt(variance(Estimate::kSum, Estimate::kSquares))),
          .clip = options_.clip,
          .entropy_weight = options_.entropy * std::max(left_, kLastRate),
          .value_weight = options_.value_weight};
}

void Learner::for_minibatches(const Inputs& stored,
                              const std::function<void(const Inputs&)>& learn) {
  const std::size_t windows = order_.size() / window_;
  compute_.each(windows, Shuffle{static_cast<std::uint32_t>(windows), random(), order_.data(),
                                 window_, rollout_.size});
  const std::size_t count = (order_.size() + options_.minibatch - 1) / options_.minibatch;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t begin = windows * i / count;
    const auto size = static_cast<std::uint32_t>(windows * (i + 1) / count - begin);
    learn(stored.listed(order_.data() + begin * window_, size * window_));
  }
}

void Learner::measure(const std::string& name, double sum, double count) {
  if (count == 0) return;
  measured_[name].first += sum;
  measured_[name].second += count;
}

Metrics Learner::take_metrics() {
  Metrics means;
  if (measured_.contains("episode/return"))
    means["episode/count"] = measured_["episode/return"].second;
  for (const auto& [name, sums] : std::exchange(measured_, {}))
    means[name] = sums.first / sums.second;
  return means;
}

LearnerState Learner::state() const {
  Policy policy = first_;
  policy.stats = sight_.stats();
  policy.network = network_.state();
  return {std::move(policy), reward_scale_.moments, curiosity_rewards_.states(), longest_episode()};
}

}  // namespace playprobe::ppo
