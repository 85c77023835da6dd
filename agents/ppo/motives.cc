#include "playprobe/agents/ppo/motives.h"

namespace playprobe::ppo {
namespace {

// Errors shrink fast at first. A scale that remembered those would drown all that comes later.
constexpr double kScaleMemory = 30;
constexpr float kPredictorRate = 1e-3F;

}  // namespace

Motives::Motives(Compute& compute, const Options& options, const BatchShape& game,
                 const PredictorOptions& predictors, const MotiveStates& states)
    : compute_(compute),
      options_(options),
      game_(game),
      all_visits_(options.curious_by("code") ? PayForCode::kCells : 0),
      worth_(compute, all_visits_.size()),
      visits_(compute, all_visits_.size()),
      seen_(compute, all_visits_.empty() ? 0 : std::size_t{game.size} * PayForCode::kWords) {
  for (const std::string& name : options.curiosity) {
    const auto make = name == "rnd" ? make_rnd : name == "icm" ? make_icm : nullptr;
    Motive& motive = motives_.emplace_back(
        Motive{name, make == nullptr ? nullptr : make(compute, predictors),
               DeviceArray<float>(compute, std::size_t{options.rollout + 1} * game.size),
               RewardScale(compute, game.size, kScaleMemory)});
    const auto stored = states.find(name);
    if (stored == states.end()) continue;
    motive.scale.moments = stored->second.moments;
    if (motive.predictor == nullptr) {
      all_visits_ = stored->second.visits;
      continue;
    }
    const std::vector<Network*> networks = motive.predictor->networks();
    for (std::size_t i = 0; i < networks.size(); ++i) {
      networks[i]->restore(stored->second.networks.at(i));
    }
  }
  revalue_code();
}

bool Motives::predicts() const {
  return std::ranges::any_of(motives_,
                             [](const Motive& each) { return each.predictor != nullptr; });
}

void Motives::arrive(const BatchBuffers& buffers, std::uint32_t moment) {
  for (const Motive& motive : motives_) {
    if (motive.predictor != nullptr) continue;
    compute_.each(game_.size,
                  PayForCode{buffers, game_.max_calls, worth_.data(), visits_.data(), seen_.data(),
                             motive.paid.data() + std::size_t{moment} * game_.size});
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
    TallyReturns tally{
        .rollout = rollout, .rewards = motive.paid.data(), .discount = options_.discount};
    const auto sums = compute_.total(rollout.size, tally);
    means[motive.name] = sums[TallyReturns::kRewards] / std::max(sums[TallyReturns::kCount], 1.0);
    tally.centre = static_cast<float>(means[motive.name]);
    const float scale = motive.scale.follow(tally) / std::sqrt(static_cast<float>(motives_.size()));
    compute_.each(steps, AddCuriosity{rollout, motive.paid.data(), tally.centre, scale});
  }
  revalue_code();
  return means;
}

void Motives::revalue_code() {
  const std::vector<std::uint32_t> visits = visits_.read();
  std::vector<float> worth(visits.size());
  for (std::size_t cell = 0; cell < visits.size(); ++cell) {
    all_visits_.at(cell) += visits[cell];
    worth[cell] = static_cast<float>(1 / std::sqrt(1 + all_visits_[cell]));
  }
  worth_.write(worth);
  visits_.clear();
}

MotiveStates Motives::states() const {
  MotiveStates states;
  for (const Motive& motive : motives_) {
    MotiveState& state = states[motive.name];
    state.moments = motive.scale.moments;
    if (motive.predictor == nullptr) {
      state.visits = all_visits_;
      continue;
    }
    for (const Network* network : motive.predictor->networks()) {
      state.networks.push_back(network->state());
    }
  }
  return states;
}

}  // namespace playprobe::ppo
