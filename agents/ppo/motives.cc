#include "playprobe/agents/ppo/motives.h"

namespace playprobe::ppo {
namespace {

// Errors shrink fast at first. A scale that remembered those would drown all that comes later.
constexpr double kScaleMemory = 30;
constexpr float kPredictorRate = 1e-3F;

}  // namespace

Motives::Motives(Compute& compute, const Options& options, const BatchShape& game,
                 const PredictorOptions& predictors, const MotiveStates& states)
    : compute_(compute), discount_(options.discount) {
  for (const std::string& name : options.curiosity) {
    // A picture has no values to count, and the nearest thing to that is RND.
    const bool counts = name == "code" || (name == "count" && !predictors.sees.reads_frames());
    if (name == "count" && !counts && options.curious_by("rnd")) continue;
    Motive& motive = motives_.emplace_back(
        Motive{name, DeviceArray<float>(compute, std::size_t{options.rollout + 1} * game.size),
               RewardScale(compute, game.size, kScaleMemory)});
    MotiveState stored = states.contains(name) ? states.at(name) : MotiveState{};
    motive.scale.moments = stored.moments;
    if (counts) {
      const bool code = name == "code";
      stored.episodes.resize(code ? kCodeCells : predictors.sees.slots);
      motive.firsts = std::make_unique<Firsts>(compute, game.size, code ? game.max_calls : 0,
                                               std::move(stored.episodes));
      continue;
    }
    motive.predictor = (name == "icm" ? make_icm : make_rnd)(compute, predictors);
    for (std::size_t i = 0; i < stored.networks.size(); ++i) {
      motive.predictor->networks().at(i)->restore(stored.networks[i]);
    }
  }
}

bool Motives::predicts() const {
  return std::ranges::any_of(motives_,
                             [](const Motive& each) { return each.predictor != nullptr; });
}

void Motives::arrive(const BatchBuffers& buffers, const Inputs& inputs) {
  for (const Motive& motive : motives_) {
    if (motive.firsts) motive.firsts->arrive(buffers, inputs, motive.paid.data() + inputs.first);
  }
}

void Motives::study(const Transitions& steps) {
  for (const Motive& motive : motives_) {
    if (motive.predictor) motive.predictor->learn(steps, kPredictorRate, motive.paid.data());
  }
}

std::map<std::string, double> Motives::pay(const Rollout& rollout) {
  const std::size_t steps = std::size_t{rollout.steps} * rollout.size;
  compute_.zero(rollout.curiosity, (steps + rollout.size) * sizeof(float));
  std::map<std::string, double> means;
  for (Motive& motive : motives_) {
    TallyReturns tally{.rollout = rollout, .rewards = motive.paid.data(), .discount = discount_};
    const auto sums = compute_.total(rollout.size, tally);
    means[motive.name] = sums[TallyReturns::kRewards] / std::max(sums[TallyReturns::kCount], 1.0);
    tally.centre = static_cast<float>(means[motive.name]);
    const float scale = motive.scale.follow(tally) / std::sqrt(static_cast<float>(motives_.size()));
    compute_.each(steps, AddCuriosity{rollout, motive.paid.data(), tally.centre, scale});
    if (motive.firsts) motive.firsts->revalue();
  }
  return means;
}

MotiveStates Motives::states() const {
  MotiveStates states;
  for (const Motive& motive : motives_) {
    MotiveState& state = states[motive.name];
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
