#include "playprobe/verify/triage/effects.h"

#include <algorithm>
#include <map>

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

// Two may be chance. A difference that comes with this many actions is not about the action, and
// one that comes in this many sizes has no one size.
constexpr std::size_t kMany = 3;
constexpr std::size_t kScriptsKept = 6;

const Gap* gap_in(const Symptom& symptom, const std::string& family) {
  const auto found = std::ranges::find(symptom.gaps, family, &Gap::family);
  return found == symptom.gaps.end() ? nullptr : &*found;
}

Hash families_of(const Symptom& symptom) {
  Hash hash = mix(static_cast<Hash>(symptom.kind), hash_text(symptom.fault.signature));
  for (const Gap& gap : symptom.gaps) hash = mix(hash, hash_text(gap.family));
  return hash;
}

Hash sizes_of(const Symptom& symptom) {
  Hash hash = 0;
  for (const Gap& gap : symptom.gaps) hash = mix(hash, gap.size);
  return hash;
}

// One side did nothing at all: a dearer recipe shows as a higher cost, and also as a refusal.
bool is_refusal(const Symptom& symptom) {
  return std::ranges::any_of(std::array{kOld, kNew}, [&](Side side) {
    return std::ranges::all_of(symptom.gaps, [&](const Gap& gap) {
      return gap.events[side] == 0 || gap.family == "reward";
    });
  });
}

// Takes out of `symptom` what an effect accounts for. Says whether that was all of it.
bool account_for(Symptom& symptom, const DistinctEffect& effect, bool by_size) {
  if (effect.symptom.kind == Kind::kLoneAction) return false;
  if (effect.symptom.kind == Kind::kFacts && symptom.kind == Kind::kFacts &&
      symptom.action == effect.symptom.action && is_refusal(symptom) &&
      std::ranges::all_of(effect.symptom.gaps,
                          [&](const Gap& gap) { return gap_in(symptom, gap.family) != nullptr; })) {
    return true;
  }
  if (!effect.shown_by(symptom)) return false;
  if (!by_size && !effect.any_action) return true;
  std::erase_if(symptom.gaps,
                [&](const Gap& gap) { return gap_in(effect.symptom, gap.family) != nullptr; });
  return symptom.gaps.empty();
}

}  // namespace

bool DistinctEffect::shown_by(const Symptom& seen) const {
  if (seen.kind != symptom.kind) return false;
  if (seen.kind == Kind::kFault) {
    return seen.side == symptom.side && seen.fault.signature == symptom.fault.signature;
  }
  if (!any_action && seen.action != symptom.action) return false;
  if (seen.gaps.size() > symptom.gaps.size() && is_refusal(seen) && !is_refusal(symptom))
    return false;
  return std::ranges::all_of(symptom.gaps, [&](const Gap& gap) {
    const Gap* own = gap_in(seen, gap.family);
    return own != nullptr && (any_size || own->size == gap.size);
  });
}

Hash DistinctEffect::id() const {
  const Hash where = mix(families_of(symptom), any_action ? 0 : hash_text(symptom.action));
  return mix(where, any_size ? 0 : sizes_of(symptom));
}

std::vector<DistinctEffect> distinct_effects(const std::vector<Suspect>& suspects,
                                             const std::vector<DistinctEffect>& known,
                                             bool by_size) {
  std::map<Hash, std::set<std::string>> actions;  // By families and sizes.
  std::map<Hash, std::set<Hash>> sizes;           // By families and action.
  const auto sized = [&](const Symptom& s) {
    return mix(families_of(s), by_size ? sizes_of(s) : 0);
  };
  const auto acted = [](const Symptom& s) { return mix(families_of(s), hash_text(s.action)); };
  std::vector<const Suspect*> ordered;
  for (const Suspect& suspect : suspects) {
    actions[sized(suspect.symptom)].insert(suspect.symptom.action);
    sizes[acted(suspect.symptom)].insert(sizes_of(suspect.symptom));
    ordered.push_back(&suspect);
  }
  std::ranges::stable_sort(ordered, {}, [](const Suspect* suspect) {
    const Symptom& symptom = suspect->symptom;
    return std::tuple(symptom.kind == Kind::kLegal, symptom.gaps.size(), symptom.restored);
  });

  std::vector<DistinctEffect> all = known;
  for (const Suspect* suspect : ordered) {
    Symptom symptom = suspect->symptom;
    const auto same = std::ranges::find_if(
        all, [&](const DistinctEffect& effect) { return account_for(symptom, effect, by_size); });
    if (same != all.end()) {
      if (same->scripts.size() < kScriptsKept) same->scripts.push_back(suspect->script);
      continue;
    }
    std::set<std::string> after = actions[sized(symptom)];
    const bool any_action = after.size() >= kMany;
    if (!any_action) after = {symptom.action};
    const bool any_size =
        !by_size || symptom.action.empty() || sizes[acted(symptom)].size() >= kMany;
    all.push_back({symptom, {suspect->script}, std::move(after), any_action, any_size});
  }
  return {all.begin() + static_cast<std::ptrdiff_t>(known.size()), all.end()};
}

}  // namespace playprobe
