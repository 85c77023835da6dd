#include "playprobe/verify/replayer.h"

#include <algorithm>
#include <utility>

#include "playprobe/verify/oracles.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxParted = 500'000;

const std::vector<Fault>& faults_after(const Recording::Branch& branch, std::uint32_t moves) {
  static const std::vector<Fault> none;
  const auto found = branch.faults.find(moves);
  return found == branch.faults.end() ? none : found->second;
}

bool crashed(const std::vector<Fault>& faults) {
  return !faults.empty() && faults.front().kind != FaultKind::kInvariant;
}

}  // namespace

Replayer::Replayer(Side side, Lens& game, Driver& driver, Suspects& suspects,
                   std::function<void()> reached)
    : side_(side),
      game_(game),
      driver_(driver),
      suspects_(suspects),
      reached_(std::move(reached)) {}

void Replayer::replay(const ReplayRequest& request, Round& round) {
  if (request.actions) {
    actions_.clear();
    for (const std::string& name : *request.actions) actions_.push_back(game_.find_action(name));
    listed_actions_ = actions_.size();
    comparison_.forget_ids(other(side_));
  }
  const Recording& recording = request.recording;
  comparison_.set_names(other(side_), recording.fact_names);
  for (std::size_t i = actions_.size() - listed_actions_; i < recording.unlisted_actions.size();
       ++i) {
    actions_.push_back(game_.find_action(recording.unlisted_actions[i]));
  }

  std::span<const Fact> facts = recording.facts;
  const auto take = [&](std::size_t count) {
    return std::exchange(facts, facts.subspan(count)).first(count);
  };
  auto move = recording.moves.begin();
  for (const Recording::Branch& branch : recording.branches) {
    if (driver_.exhausted()) break;
    if (!arrive(branch, take(branch.facts))) alignment_ = kLost;
    for (std::uint32_t made = 1; made <= branch.moves; ++made, ++move) {
      if (driver_.exhausted()) break;
      if (alignment_ != kLost && (made == 1 || (move - 1)->kept != 0)) {
        foresee({move, branch.moves - made + 1});
      }
      const auto changes = take(move->changes);
      ++round.replayed[alignment_];
      if (alignment_ != kLost && !follow(*move, changes, faults_after(branch, made))) {
        alignment_ = kLost;
      }
      if (move->kept == 0) continue;
      if (alignment_ != kLost) driver_.keep();
      if (parted_.size() == kMaxParted) parted_.clear();
      if (alignment_ != kTogether) parted_[move->kept] = alignment_;
    }
  }
  driver_.foresee({});
  round.agreed = comparison_.take_agreed();
  round.unlike_calls = std::exchange(unlike_calls_, 0);
}

std::vector<bool> Replayer::ours_alone() const {
  std::vector<bool> alone(game_.vocabulary().actions.size(), true);
  for (const auto& action : actions_) {
    if (action) alone[*action] = false;
  }
  return alone;
}

bool Replayer::arrive(const Recording::Branch& branch, std::span<const Fact> start) {
  const auto known = parted_.find(branch.key);
  alignment_ = std::max(static_cast<Alignment>(branch.mark),
                        known == parted_.end() ? kTogether : known->second);
  Route route(branch.seed);
  if (branch.route.empty()) {
    driver_.go_to(route);
    comparison_.begin({}, kTogether);
    compare({}, {driver_.now().facts.all()}, {start}, faults_after(branch, 0));
    starts_apart_ = alignment_ != kTogether;
    return true;
  }
  if (alignment_ == kLost) return false;
  for (const ActionId theirs : branch.route) {
    const auto& ours = actions_[theirs];
    if (!ours) return false;
    route.append(*ours, game_.vocabulary().actions);
  }
  if (!driver_.go_to(route)) return false;
  comparison_.set_names(side_, game_.fact_names());
  comparison_.begin(both(driver_.now().facts.all(), start), alignment_);
  alignment_ = comparison_.alignment();
  return true;
}

// As far as the next state that is kept.
void Replayer::foresee(std::span<const Recording::Move> moves) {
  foreseen_.clear();
  for (const Recording::Move& move : moves) {
    const auto& action = actions_[move.action];
    if (!action) break;
    foreseen_.push_back(*action);
    if (move.kept != 0) break;
  }
  driver_.foresee(foreseen_);
}

bool Replayer::follow(const Recording::Move& move, std::span<const Fact> changes,
                      const std::vector<Fault>& faults) {
  const auto& action = actions_[move.action];
  if (!action || driver_.now().over()) return false;
  const std::string& name = game_.action_name(*action);
  if (!driver_.now().allows(*action)) {
    Symptom symptom;
    symptom.kind = Symptom::Kind::kLegal;
    symptom.side = other(side_);
    symptom.action = name;
    symptom.apart = alignment_ != kTogether;
    if (comparison_.facts_agree()) suspect(symptom, &name);
    return false;
  }
  if (!driver_.alive() || driver_.risky(*action)) return false;
  driver_.step(*action);
  changes_.clear();
  for (const FactChange& change : driver_.changes()) changes_.push_back({change.id, change.after});
  const Hash calls = game_.vocabulary().code.digest(driver_.now().trace);
  compare(name, {changes_, hash_text(driver_.now().text), calls}, {changes, move.text, move.calls},
          faults);
  if (alignment_ == kTogether && calls != move.calls) ++unlike_calls_;
  return true;
}

void Replayer::compare(const std::string& action, StepView ours, StepView theirs,
                       const std::vector<Fault>& their_faults) {
  const std::vector<Fault> our_faults = faults_of(driver_);
  const bool crash = crashed(our_faults) || crashed(their_faults);
  bool one_sided = false;
  for (const Side side : {side_, other(side_)}) {
    for (const Fault& fault : side == side_ ? our_faults : their_faults) {
      if (shared(fault, side == side_ ? their_faults : our_faults)) {
        if (side == kNew)
          suspect({.kind = Symptom::Kind::kFault, .fault = fault, .apart = true, .in_both = true});
        continue;
      }
      one_sided = true;
      suspect({.kind = Symptom::Kind::kFault,
               .side = side,
               .fault = fault,
               .apart = !action.empty() && alignment_ != kTogether});
    }
  }
  alignment_ = kLost;
  if (!crash) {
    comparison_.set_names(side_, game_.fact_names());
    // What differs on the step of a fault is that fault again.
    for (const Symptom& symptom : comparison_.step(action, both(ours, theirs))) {
      if (!one_sided) suspect(symptom);
    }
    alignment_ = comparison_.alignment();
  }
  driver_.mark(alignment_);
  reached_();
}

void Replayer::suspect(const Symptom& symptom, const std::string* then) {
  suspects_.add(symptom, driver_.route().actions.size() + (then != nullptr ? 1 : 0), [&] {
    Script script = game_.script(driver_.route());
    if (then != nullptr) script.actions.push_back(*then);
    return script;
  });
}

}  // namespace playprobe
