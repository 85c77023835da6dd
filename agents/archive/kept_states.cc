#include "playprobe/agents/archive/kept_states.h"

#include <algorithm>

namespace playprobe {

StateId KeptStates::hold(Driver& driver, const Situation& situation) {
  const Hash key = driver.route().key;
  if (latest_ == kNoState || states_[latest_].route.key != key) {
    if (free_.empty()) {
      free_.push_back(static_cast<StateId>(states_.size()));
      states_.emplace_back();
    }
    latest_ = ids_.try_emplace(key, free_.back()).first->second;
  }
  const StateId id = latest_;
  KeptState& state = states_[id];
  if (state.holders++ > 0) return id;

  free_.pop_back();
  const Outcome& now = driver.now();
  const FactProfiles& profiles = situation.profiles();
  state.worth = situation.worth();
  state.length = static_cast<std::uint32_t>(driver.route().actions.size());
  state.picks = state.tried = 0;
  state.actions = now.all_legal ? driver.vocabulary().listed_actions
                                : static_cast<std::uint32_t>(now.legal.size());
  state.quiet = driver.stepped() && !situation.changed();
  state.assets.clear();
  for (const Fact& fact : now.facts.all()) {
    if (profiles.worth(fact.id, fact.value) > 0 || profiles.is_axis(fact.id)) {
      state.assets.push_back(fact);
    }
  }
  state.place = profiles.place(state.assets);
  total_length_ += state.length;
  best_worth_ = std::max(best_worth_, state.worth);
  state.route = driver.keep();
  return id;
}

void KeptStates::let_go(StateId id, Driver& driver) {
  KeptState& state = states_[id];
  if (--state.holders > 0) return;
  ids_.erase(state.route.key);
  free_.push_back(id);
  total_length_ -= state.route.actions.size();
  if (latest_ == id) latest_ = kNoState;
  driver.release(state.route);
}

void KeptStates::revalue(const FactProfiles& profiles) {
  if (revision_ == profiles.revision() || profiles.steps() < next_revaluation_) return;
  revision_ = profiles.revision();
  next_revaluation_ = profiles.steps() + states_.size();
  best_worth_ = 0;
  for (KeptState& state : states_) {
    if (state.holders == 0) continue;
    double worth = 0;
    for (const Fact& fact : state.assets) worth += profiles.worth(fact.id, fact.value);
    state.worth = static_cast<float>(worth);
    best_worth_ = std::max(best_worth_, state.worth);
    state.place = profiles.place(state.assets);
  }
}

double KeptStates::mean_length() const {
  return ids_.empty() ? 0 : static_cast<double>(total_length_) / static_cast<double>(ids_.size());
}

}  // namespace playprobe
