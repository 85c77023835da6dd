#include "playprobe/verify/comparison.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "playprobe/envs/game.h"

namespace playprobe {
namespace {

// With more than this apart, a further difference says nothing about a further cause.
constexpr std::uint32_t kMaxFamiliesApart = 8;
constexpr std::uint32_t kMaxFactsApart = 12;
constexpr std::size_t kMaxAgreed = 200'000;
// A family that changes on more than one step in this many says nothing about what a step was.
constexpr std::uint64_t kRarely = 4;

// Equal for amounts that differ by rounding alone, but for the rare ones astride a boundary.
Hash hash_amount(double amount) {
  if (!std::isfinite(amount)) return 1;
  int exponent = 0;
  const double mantissa = std::frexp(static_cast<float>(amount) * 1.0001F, &exponent);
  return mix(static_cast<Hash>(exponent), static_cast<Hash>(std::llround(mantissa * 4096)));
}

bool numeric(const Both<Value>& values) {
  return !values[kOld].is_text() && !values[kNew].is_text();
}

}  // namespace

Comparison::Comparison() {
  const Vocabulary standard;
  for (const Side side : {kOld, kNew}) {
    for (const std::string& name : standard.facts.all()) declare(side, name);
  }
}

FactId Comparison::intern(std::string_view fact) {
  const FactId id = names_.intern(fact);
  if (id == facts_.size()) {
    facts_.push_back({.family = family_names_.intern(family_of(fact))});
    families_.resize(family_names_.size());
  }
  return id;
}

void Comparison::set_names(Side side, std::span<const std::string> names) {
  for (std::size_t i = ids_[side].size(); i < names.size(); ++i) {
    ids_[side].push_back(intern(names[i]));
    facts_[ids_[side].back()].shown[side] = true;
  }
}

void Comparison::begin(const Both<std::span<const Fact>>& facts, Alignment alignment) {
  for (const FactId id : in_use_) {
    facts_[id].now = {};
    if (facts_[id].apart) update_apart(facts_[id]);
  }
  in_use_.clear();
  for (const Side side : {kOld, kNew}) {
    for (const Fact& fact : facts[side]) {
      in_use_.push_back(ids_[side][fact.id]);
      facts_[in_use_.back()].now[side] = fact.value;
    }
  }
  for (const FactId id : in_use_) {
    if (id != kReward) update_apart(facts_[id]);
  }
  alignment_ = alignment;
  realign();
}

Comparison::Entry& Comparison::touch(FactId id) {
  Entry& entry = facts_[id];
  if (entry.touched_at != steps_) {
    entry.touched_at = steps_;
    entry.before = entry.now;
    touched_.push_back(id);
    if (!entry.now[kOld] && !entry.now[kNew]) in_use_.push_back(id);
  }
  return entry;
}

const std::vector<Symptom>& Comparison::step(std::string_view action, const Both<StepView>& views) {
  ++steps_;
  symptoms_.clear();
  touched_.clear();
  touch(kReward).before = {};  // Each step's reward stands alone.
  for (const Side side : {kOld, kNew}) {
    for (const Fact& fact : views[side].changes) touch(ids_[side][fact.id]).now[side] = fact.value;
  }
  for (const FactId id : touched_) families_[facts_[id].family].in_play |= !action.empty();
  sort_touched(hash_text(action));
  if (alignment_ != kLost) report(action, views);

  for (const FactId id : touched_) {
    if (id != kReward) update_apart(facts_[id]);
  }
  const bool spread = std::any_of(sorting_.fresh.begin(), sorting_.fresh.end(),
                                  [](FactId id) { return id != kReward; });
  if (spread && sorting_.explained) alignment_ = kLost;
  // A different reward or text alone leaves the states equal, unless different code gave it.
  const bool outputs_differ = !sorting_.fresh.empty() || views[kOld].text != views[kNew].text;
  if (outputs_differ && !action.empty() && views[kOld].calls != views[kNew].calls) {
    alignment_ = std::max(alignment_, kApart);
  }
  realign();
  return symptoms_;
}

void Comparison::sort_touched(Hash action) {
  for (auto* list : {&sorting_.fresh, &sorting_.repriced, &sorting_.lone, &sorting_.alike}) {
    list->clear();
  }
  sorting_.explained = false;
  for (const FactId id : touched_) {
    const Entry& entry = facts_[id];
    Family& family = families_[entry.family];
    if (std::exchange(family.changed_at, steps_) != steps_) ++family.changes;
    const bool differs = !same(entry.now[kOld], entry.now[kNew]);

    if (!entry.shown[kOld] || !entry.shown[kNew]) {
      if (differs) sorting_.lone.push_back(id);
      continue;
    }
    const Hash old_effect = effect(action, entry, kOld);
    if (family.apart == 0 && differs) {
      sorting_.fresh.push_back(id);
    } else if (family.apart == 0 ||
               (differs == entry.apart && old_effect == effect(action, entry, kNew))) {
      sorting_.alike.push_back(id);
      if (agreed_.size() < kMaxAgreed && agreed_.insert(old_effect).second) {
        newly_agreed_.push_back(old_effect);
      }
    } else if (differs && numeric(entry.now) && old_effect != 0 &&
               effect(action, entry, kNew) != 0) {
      sorting_.repriced.push_back(id);
    } else {
      sorting_.explained = true;
    }
  }
}

void Comparison::report(std::string_view action, const Both<StepView>& views) {
  if (sorting_.explained) return;
  const bool apart = alignment_ == kApart;
  for (const FactId id : sorting_.lone) {
    const Entry& entry = facts_[id];
    Symptom& symptom = symptoms_.emplace_back();
    symptom.kind = Symptom::Kind::kLoneFact;
    symptom.side = entry.shown[kOld] ? kOld : kNew;
    symptom.gaps.emplace_back().family = family_names_[entry.family];
    symptom.apart = apart;
  }

  std::vector<FactId>& differing = sorting_.repriced;
  differing.insert(differing.end(), sorting_.fresh.begin(), sorting_.fresh.end());
  const bool text_only = differing.empty() && sorting_.lone.empty() && !action.empty() &&
                         views[kOld].text != views[kNew].text;
  if (differing.empty() && !text_only) return;
  if (text_only && !facts_agree() && views[kOld].calls != views[kNew].calls) return;
  const auto ends = [](FactId id) { return id == kDone || id == kTruncated; };
  if (!facts_agree() && std::any_of(differing.begin(), differing.end(), ends)) return;

  const auto both_act = [&](FactId id) {
    return facts_[id].before[kOld] != facts_[id].now[kOld] &&
           facts_[id].before[kNew] != facts_[id].now[kNew];
  };
  if (apart && (text_only || !std::all_of(differing.begin(), differing.end(), both_act)) &&
      modes_apart())
    return;

  Symptom& symptom = symptoms_.emplace_back();
  symptom.action = action;
  symptom.context = context();
  symptom.apart = apart;
  if (text_only) {
    symptom.kind = Symptom::Kind::kText;
    symptom.gaps = {{std::string(kTextName), mix(views[kOld].text, views[kNew].text), 0, {}}};
  } else {
    symptom.gaps = gaps(hash_text(action), differing);
  }
}

// A text fact, such as what is held or faced, decides what actions do without being changed by
// them.
bool Comparison::modes_apart() const {
  return std::any_of(in_use_.begin(), in_use_.end(), [&](FactId id) {
    const Entry& entry = facts_[id];
    return entry.apart && !numeric(entry.now) && families_[entry.family].in_play;
  });
}

void Comparison::update_apart(Entry& entry) {
  const bool apart =
      entry.shown[kOld] && entry.shown[kNew] && !same(entry.now[kOld], entry.now[kNew]);
  if (apart == std::exchange(entry.apart, apart)) return;
  std::uint32_t& in_family = families_[entry.family].apart;
  if (apart) {
    ++facts_apart_;
    if (in_family++ == 0) ++families_apart_;
  } else {
    --facts_apart_;
    if (--in_family == 0) --families_apart_;
  }
}

void Comparison::realign() {
  if (facts_apart_ == 0) return;
  const bool lost = facts_apart_ > kMaxFactsApart || families_apart_ > kMaxFamiliesApart ||
                    facts_[kDone].apart || facts_[kTruncated].apart;
  alignment_ = std::max(alignment_, lost ? kLost : kApart);
}

Hash Comparison::effect(Hash action, const Entry& entry, Side side) const {
  const Value before = entry.before[side];
  const Value now = entry.now[side];
  if (before == now) return 0;
  const Hash amount =
      numeric({before, now}) ? hash_amount(now.number() - before.number()) : now.hash();
  return mix(mix(action, family_names_.hash(entry.family)), amount);
}

std::vector<Gap> Comparison::gaps(Hash action, std::span<const FactId> ids) const {
  std::map<std::string_view, Gap> by_family;
  for (const FactId id : ids) {
    const Entry& entry = facts_[id];
    Gap gap{family_names_[entry.family],
            entry.now[kOld].hash() ^ entry.now[kNew].hash(),
            0,
            {effect(action, entry, kOld), effect(action, entry, kNew)}};
    if (numeric(entry.now) && numeric(entry.before)) {
      const double gain = (entry.now[kNew].number() - entry.before[kNew].number()) -
                          (entry.now[kOld].number() - entry.before[kOld].number());
      gap.size = hash_amount(std::abs(gain));
      gap.direction = gain > 0 ? 1 : -1;
    } else {
      gap.direction = entry.now[kOld].hash() < entry.now[kNew].hash() ? 1 : -1;
    }
    // Where several facts of a family differ, only that much is said.
    const auto [place, added] = by_family.try_emplace(family_names_[entry.family], gap);
    if (!added) place->second = {gap.family, 0, 0, {}};
  }
  std::vector<Gap> gaps;
  gaps.reserve(by_family.size());
  for (auto& [family, gap] : by_family) gaps.push_back(std::move(gap));
  return gaps;
}

std::vector<std::string> Comparison::context() const {
  // Too few steps to tell what is frequent make everything look so.
  constexpr std::uint64_t kGrace = 200;
  std::vector<std::string> context;
  for (const FactId id : sorting_.alike) {
    const std::uint32_t family = facts_[id].family;
    if (id > kTruncated && families_[family].changes * kRarely < steps_ + kGrace) {
      context.push_back(family_names_[family]);
    }
  }
  std::sort(context.begin(), context.end());
  context.erase(std::unique(context.begin(), context.end()), context.end());
  return context;
}

std::vector<Hash> Comparison::take_agreed() { return std::exchange(newly_agreed_, {}); }

}  // namespace playprobe
