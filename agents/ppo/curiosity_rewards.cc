#include "playprobe/agents/ppo/curiosity_rewards.h"

namespace playprobe::ppo {
namespace {

// Errors shrink fast at first. A scale that remembered those would drown all that comes later.
constexpr double kScaleMemory = 30;
constexpr float kPredictorRate = 1e-3F;

}  // namespace

CuriosityRewards::CuriosityRewards(Compute& compute, const Options& options, const BatchShape& game,
                                   const PredictorOptions& predictors, const MotiveStates& states)
    : compute_(compute), discount_(options.discount) {
  for (const std::string& name : options.curiosity) {
    // A picture has no values to count, and the nearest thing to that is RND.
    const bool counts = name == "code" || (name == "count" && !predictors.sees.reads_frames());
    if (name == "count" && !counts && options.curious_by("rnd")) continue;
    RewardStream& motive = curiosity_rewards_.emplace_back(RewardStream{
        name, DeviceArray<float>(compute, std::size_t{options.rollout + 1} * game.size),
        RewardScale(compute, game.size, kScaleMemory)});
    CuriosityState stored = states.contains(name) ? states.at(name) : CuriosityState{};
    motive.scale.moments = stored.moments;
    if (counts) {
      const bool code = name == "code";
      stored.episodes.resize(code ? kCodeCells : predictors.sees.slots);
      motive.firsts = std::make_unique<CountBonus>(compute, game.size, code ? game.max_calls : 0,
                                                   std::move(stored.episodes));
      continue;
    }
    motive.predictor = (name == "icm" ? make_icm : make_rnd)(compute, predictors);
    for (std::size_t i = 0; i < stored.networks.size(); ++i) {
      motive.predictor->networks().at(i)->restore(stored.networks[i]);
    }
  }
}

bool CuriosityRewards::predicts() const {
  return std::ranges::any_of(curiosity_rewards_,
                             [](const RewardStream& each) { return each.predictor != nullptr; });
}

void CuriosityRewards::arrive(const BatchBuffers& buffers, const Inputs& inputs) {
  for (const RewardStream& motive : curiosity_rewards_) {
    if (motive.firsts) motive.firsts->arrive(buffers, inputs, motive.paid.data() + inputs.first);
  }
}

void CuriosityRewards::study(const Transitions& steps) {
  for (const RewardStream& motive : curiosity_rewards_) {
    if (motive.predictor) motive.predictor->learn(steps, kPredictorRate, motive.paid.data());
  }
}

std::map<std::string, double> CuriosityRewards::pay(const Rollout& rollout) {
  const std::size_t steps = std::size_t{rollout.steps} * rollout.size;
  compute_.zero(rollout.curiosity, (steps + rollout.size) * sizeof(float));
  std::map<std::string, double> means;
  for (RewardStream& motive : curiosity_rewards_) {
    TallyReturns tally{.rollout = rollout, .rewards = motive.paid.data(), .discount = discount_};
    const auto sums = compute_.total(rollout.size, tally);
    means[motive.name] = sums[TallyReturns::kRewards] / std::max(sums[TallyReturns::kCount], 1.0);
    tally.centre = static_cast<float>(means[motive.name]);
    const float scale =
        motive.scale.follow(tally) / std::sqrt(static_cast<float>(curiosity_rewards_.size()));
    compute_.each(steps, AddCuriosity{rollout, motive.paid.data(), tally.centre, scale});
    if (motive.firsts) motive.firsts->revalue();
  }
  return means;
}

MotiveStates CuriosityRewards::states() const {
  MotiveStates states;
  for (const RewardStream& motive : curiosity_rewards_) {
    CuriosityState& state = states[motive.name];
    state.moments = motive.scale.moments;
    if (motive.firsts) {
      state.episodes = motive.firsts->episodes();
      continue;
    }
    for (const Network* network : motive.predictor->networks()) {
      state.networks.push_back(network->state());
    }
  }
  return states;
}

}  // namespace playprobe::ppo
