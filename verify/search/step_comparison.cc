#include "playprobe/verify/search/step_comparison.h"

#include <algorithm>

#include "playprobe/envs/core/shapes.h"
#include "playprobe/verify/oracles/oracles.h"

namespace playprobe {
namespace {

// A fault that one side has alone. Of a crash that replaces another, the new one.
std::optional<Symptom> lone_fault(const Both<StepView>& views) {
  for (const Side side : {kNew, kOld}) {
    for (const Fault& fault : views[side].faults) {
      if (shared(fault, views[other(side)].faults)) continue;
      return Symptom{.kind = Symptom::Kind::kFault, .side = side, .fault = fault, .compared = true};
    }
  }
  return std::nullopt;
}

// A list's length, or a None, says nothing more where a value in that place differs too.
std::vector<FactPair> without_implied_shapes(const std::vector<FactPair>& differing) {
  std::vector<FactPair> kept = differing;
  std::erase_if(kept, [&](const FactPair& pair) {
    const auto subject = subject_of_shape(pair.name);
    if (!subject) return false;
    const std::string_view place = subject->substr(0, family_of(*subject).find(".#"));
    return std::ranges::any_of(differing, [&](const FactPair& value) {
      return value.name.starts_with(place) && !subject_of_shape(value.name) &&
             (value.name.size() == place.size() || value.name[place.size()] == '.');
    });
  });
  return kept;
}

}  // namespace

void StepComparison::set_names(Side side, std::span<const std::string> names, bool anew) {
  if (anew) ids_[side].clear();
  for (std::size_t i = ids_[side].size(); i < names.size(); ++i) {
    ids_[side].push_back(names_.intern(names[i]));
    facts_.resize(names_.size());
    facts_[ids_[side].back()].shown[side] = true;
  }
}

std::optional<Symptom> StepComparison::start(const Both<StepView>& views) {
  for (Entry& entry : facts_) entry.now = {};
  differing_.clear();
  legal_gap_ = 0;
  return step({}, views);
}

StepComparison::Entry& StepComparison::touch(FactId id) {
  Entry& entry = facts_[id];
  if (std::exchange(entry.touched_at, steps_) != steps_) {
    entry.before = entry.now;
    touched_.push_back(id);
  }
  return entry;
}

std::optional<Symptom> StepComparison::step(const std::string& action,
                                            const Both<StepView>& views) {
  ++steps_;
  touched_.clear();
  if (!facts_.empty()) touch(kReward).before = {};  // Each step's reward stands alone.
  for (const Side side : {kOld, kNew}) {
    for (const Fact& fact : views[side].changes) touch(ids_[side][fact.id]).now[side] = fact.value;
  }
  std::vector<Gap> found = gaps();
  const Hash legal_gap = views[kNew].legal - views[kOld].legal;
  const bool legal_news = std::exchange(legal_gap_, legal_gap) != legal_gap && legal_gap != 0;

  // What else differs on the step of a fault is that fault again.
  if (auto fault = lone_fault(views)) return fault;
  if (ends_play(views[kOld].faults) || ends_play(views[kNew].faults)) return std::nullopt;
  if (!found.empty()) return Symptom{.action = action, .gaps = std::move(found)};
  if (views[kOld].text != views[kNew].text) {
    return text_symptom(action, {views[kOld].text, views[kNew].text});
  }
  if (legal_news) return legal_symptom({views[kOld].legal, views[kNew].legal});
  return std::nullopt;
}

std::vector<Gap> StepComparison::gaps() {
  std::vector<FactPair> pairs;
  for (const FactId id : touched_) {
    const Entry& entry = facts_[id];
    if (same_result({entry.before[kOld], entry.now[kOld]}, {entry.before[kNew], entry.now[kNew]}))
      continue;
    pairs.push_back({names_[id], entry.before, entry.now});
    if (id != kReward && same(entry.before[kOld], entry.before[kNew])) differing_.push_back(id);
  }
  return pairs.empty() ? std::vector<Gap>() : gaps_of(without_implied_shapes(pairs));
}

void StepComparison::note_reset() {
  for (const FactId id : differing_) facts_[id].set_by_reset = true;
}

bool StepComparison::same_things() const {
  return same_state() &&
         std::ranges::all_of(differing_, [&](FactId id) { return facts_[id].set_by_reset; });
}

bool StepComparison::same_state() const {
  return std::ranges::all_of(differing_, [&](FactId id) {
    const Entry& entry = facts_[id];
    return !entry.shown[kOld] || !entry.shown[kNew] || same(entry.now[kOld], entry.now[kNew]);
  });
}

}  // namespace playprobe
