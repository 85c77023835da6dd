#include "playprobe/agents/ppo/curiosity_rewards.h"

namespace playprobe::ppo {
namespace {

// Errors shrink fast at first. A scale that remembered those would drown all that comes later.
constexpr double kScaleMemory = 30;
constexpr float kPredictorRate = 1e-3F;

}  // namespace

CuriosityRewards::CuriosityRewards(Compute& compute, const Options& options, const BatchShape& game,
                                   const PredictorOptions& predictors,
                                   const CuriosityStates& states)
    : compute_(compute), discount_(options.discount) {
  for (const std::string& name : options.curiosity) {
    RewardStream& stream = streams_.emplace_back(RewardStream{
        name, DeviceArray<float>(compute, std::size_t{options.rollout + 1} * game.size),
        RewardScale(compute, game.size, kScaleMemory)});
    CuriosityState stored = states.contains(name) ? states.at(name) : CuriosityState{};
    stream.scale.moments = stored.moments;
    if (name == "count") {
      const std::size_t cells = stored.episodes.size();
      stream.bonus =
          std::make_unique<CountBonus>(compute, game, predictors.sees, std::move(stored.episodes));
      if (stream.bonus->episodes().size() != cells) stream.scale.moments = {};
      continue;
    }
    stream.predictor = (name == "icm" ? make_icm : make_rnd)(compute, predictors);
    for (std::size_t i = 0; i < stored.networks.size(); ++i) {
      stream.predictor->networks().at(i)->restore(stored.networks[i]);
    }
  }
}

bool CuriosityRewards::predicts() const {
  return std::ranges::any_of(streams_,
                             [](const RewardStream& each) { return each.predictor != nullptr; });
}

void CuriosityRewards::arrive(const BatchBuffers& buffers, const Inputs& inputs) {
  for (const RewardStream& stream : streams_) {
    if (stream.bonus) stream.bonus->arrive(buffers, inputs, stream.paid.data() + inputs.first);
  }
}

void CuriosityRewards::study(const Transitions& steps) {
  for (const RewardStream& stream : streams_) {
    if (stream.predictor) stream.predictor->learn(steps, kPredictorRate, stream.paid.data());
  }
}

std::map<std::string, double> CuriosityRewards::pay(const Rollout& rollout) {
  const std::size_t steps = std::size_t{rollout.steps} * rollout.size;
  compute_.zero(rollout.curiosity, (steps + rollout.size) * sizeof(float));
  std::map<std::string, double> means;
  for (RewardStream& stream : streams_) {
    TallyReturns tally{.rollout = rollout, .rewards = stream.paid.data(), .discount = discount_};
    const auto sums = compute_.total(rollout.size, tally);
    means[stream.name] = sums[TallyReturns::kRewards] / std::max(sums[TallyReturns::kCount], 1.0);
    tally.centre = static_cast<float>(means[stream.name]);
    const float scale = stream.scale.follow(tally) / std::sqrt(static_cast<float>(streams_.size()));
    // Where curiosity runs on through resets it is centred, so that time earns nothing by itself.
    const float centre = predicts() ? tally.centre : 0;
    compute_.each(steps, AddCuriosity{rollout, stream.paid.data(), centre, scale});
    if (stream.bonus) stream.bonus->revalue();
  }
  return means;
}

CuriosityStates CuriosityRewards::states() const {
  CuriosityStates states;
  for (const RewardStream& stream : streams_) {
    CuriosityState& state = states[stream.name];
    state.moments = stream.scale.moments;
    if (stream.bonus) {
      state.episodes = stream.bonus->episodes();
      continue;
    }
    for (const Network* network : stream.predictor->networks()) {
      state.networks.push_back(network->state());
    }
  }
  return states;
}

}  // namespace playprobe::ppo
