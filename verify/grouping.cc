#include "playprobe/verify/grouping.h"

#include <algorithm>
#include <map>
#include <utility>

#include "playprobe/verify/clustering.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

// Up to this many added or removed names are each a finding; more are one.
constexpr std::size_t kMaxListedApart = 12;
// This many families that go both ways mean that chance has shifted.
constexpr std::size_t kDriftFamilies = 3;

void append(std::vector<Group>& groups, std::vector<Group> more) {
  std::move(more.begin(), more.end(), std::back_inserter(groups));
}

std::vector<Suspect> extract(std::vector<Suspect>& suspects, const auto& wanted) {
  const auto rest = std::stable_partition(suspects.begin(), suspects.end(),
                                          [&](const Suspect& s) { return wanted(s.symptom); });
  std::vector<Suspect> taken(std::make_move_iterator(suspects.begin()),
                             std::make_move_iterator(rest));
  suspects.erase(suspects.begin(), rest);
  return taken;
}

// One group per key, whose id is that key.
std::vector<Group> group_by(std::vector<Suspect> suspects, const auto& key) {
  std::vector<Group> groups;
  for (Suspect& suspect : suspects) {
    const Hash id = mix(static_cast<Hash>(suspect.symptom.kind), key(suspect.symptom));
    auto group =
        std::find_if(groups.begin(), groups.end(), [&](const Group& g) { return g.id == id; });
    if (group == groups.end()) group = groups.insert(group, Group{.id = id});
    group->actions.insert(suspect.symptom.action);
    group->suspects.push_back(std::move(suspect));
  }
  return groups;
}

// One group per name, unless there are too many to read.
std::vector<Group> group_by_name(const std::vector<Suspect>& suspects, const auto& name) {
  auto groups =
      group_by(suspects, [&](const Symptom& s) { return mix(hash_text(name(s)), s.side); });
  if (groups.size() <= kMaxListedApart) return groups;
  return group_by(suspects, [](const Symptom& s) { return s.side; });
}

// A law like "nothing vanishes" can be broken by several bugs. The step that breaks it with the
// least code stands for one, and takes in all steps that also run the rarest of that code.
std::vector<Group> split_by_code(Group fault) {
  constexpr std::size_t kMaxCauses = 6;
  std::vector<const Suspect*> traced;
  for (const Suspect& suspect : fault.suspects) {
    if (!suspect.symptom.context.empty()) traced.push_back(&suspect);
  }
  std::ranges::stable_sort(traced, {}, [](const Suspect* s) { return s->symptom.context.size(); });
  std::vector<std::string> marks;
  std::map<Script, std::size_t> places;
  for (const Suspect* suspect : traced) {
    const auto& functions = suspect->symptom.context;
    const auto mark = std::ranges::find_first_of(marks, functions);
    const std::size_t place = mark - marks.begin();
    if (place == kMaxCauses) continue;
    if (mark == marks.end()) marks.push_back(functions.front());
    places.emplace(suspect->script, place);
  }
  if (marks.size() < 2) return {std::move(fault)};
  std::vector<Group> causes;
  causes.reserve(marks.size());
  for (const std::string& mark : marks) {
    causes.push_back({.actions = fault.actions, .id = mix(fault.id, hash_text(mark))});
  }
  for (Suspect& suspect : fault.suspects) {
    const auto place = places.find(suspect.script);
    if (place != places.end()) causes[place->second].suspects.push_back(std::move(suspect));
  }
  std::erase_if(causes, [](const Group& cause) { return cause.suspects.empty(); });
  return causes;
}

std::uint64_t sightings(const Group& group) {
  std::uint64_t count = 0;
  for (const Suspect& suspect : group.suspects) count += suspect.count;
  return count;
}

// Whether both versions act on some fact, one of them as the other never does: a changed amount.
// Chance alone can throw up one rare effect, so amid noise both must be so.
bool changes_an_amount(const Symptom& symptom, const Evidence& evidence, bool noisy = false) {
  return std::any_of(symptom.gaps.begin(), symptom.gaps.end(), [&](const Gap& gap) {
    const auto [was, is] = gap.effects;
    const std::size_t ordinary = evidence.agreed.count(was) + evidence.agreed.count(is);
    return was != 0 && is != 0 && ordinary < (noisy ? 1U : 2U);
  });
}

bool touches(const Symptom& symptom, const std::set<std::string>& families) {
  return std::any_of(symptom.gaps.begin(), symptom.gaps.end(),
                     [&](const Gap& gap) { return families.contains(gap.family); });
}

// Folds whatever shifted chance could explain into one group, if chance has shifted. It has if
// first differences go both ways, or if several of them are in facts that later do.
bool fold_drift(std::vector<Group>& groups, const std::set<std::string>& restless_at_first,
                const std::set<std::string>& restless, const Evidence& evidence) {
  constexpr std::uint64_t kSteady = 20;
  const bool evident = restless_at_first.size() >= kDriftFamilies;
  const auto by_chance = [&](const Group& group) {
    const Symptom& symptom = group.symptom();
    const bool steady = sightings(group) >= kSteady;
    if (changes_an_amount(symptom, evidence))
      return evident && !steady && touches(symptom, restless);
    return touches(symptom, restless) || (evident && !steady);
  };
  std::set<std::string> families;
  std::size_t folded = 0;
  Group drift{.drift = true, .id = hash_text("drift")};
  for (const Group& group : groups) {
    if (!by_chance(group)) continue;
    folded += group.actions.size() >= kManyActions ? 2 : 1;  // Luck minds no action.
    for (const Gap& gap : group.symptom().gaps) families.insert(gap.family);
    drift.suspects.insert(drift.suspects.end(), group.suspects.begin(), group.suspects.end());
  }
  if (std::min(folded, families.size()) < kDriftFamilies) return false;
  std::erase_if(groups, by_chance);
  std::stable_sort(drift.suspects.begin(), drift.suspects.end(),
                   [](const Suspect& a, const Suspect& b) { return simpler(a.script, b.script); });
  groups.push_back(std::move(drift));
  return true;
}

// Of the differences seen after the versions had parted, those that the parting does not explain.
std::vector<Group> deep_changes(std::vector<Suspect> suspects, const std::vector<Group>& known,
                                const Evidence& evidence, bool noisy) {
  std::erase_if(suspects, [&](const Suspect& suspect) {
    return (noisy && !changes_an_amount(suspect.symptom, evidence, true)) ||
           std::any_of(known.begin(), known.end(), [&](const Group& cause) {
             return !cause.drift && related(suspect.symptom, cause);
           });
  });
  std::vector<Group> groups = cluster(std::move(suspects));
  std::erase_if(groups, [&](const Group& group) {
    std::set<Hash> sizes;
    for (const Suspect& suspect : group.suspects) sizes.insert(suspect.symptom.size());
    const auto& gaps = group.symptom().gaps;
    const bool one_acts = std::any_of(gaps.begin(), gaps.end(), [](const Gap& gap) {
      return (gap.effects[kOld] == 0) != (gap.effects[kNew] == 0);
    });
    const bool telling = one_acts || group.symptom().kind == Kind::kText ||
                         changes_an_amount(group.symptom(), evidence);
    return !telling || sizes.size() > (noisy ? 1U : 2U) || sightings(group) < (noisy ? 10 : 3);
  });
  return groups;
}

void name_changes(std::vector<Group>& groups) {
  std::map<Hash, int> uses;
  for (Group& group : groups) {
    if (group.id != 0) continue;
    group.id = hash_text(group.actions.size() == 1 ? *group.actions.begin() : "");
    for (const Gap& gap : group.symptom().gaps) group.id = mix(group.id, hash_text(gap.family));
    ++uses[group.id];
  }
  for (Group& group : groups) {
    if (uses[group.id] < 2) continue;
    group.id = mix(mix(group.id, group.symptom().size()), hash_text(*group.actions.begin()));
  }
}

// A fact can look like one version's alone just because the other has not got that far yet.
void drop_outdated_lone_facts(std::vector<Suspect>& suspects, const Evidence& evidence) {
  Both<std::set<std::string>> shown;
  for (const Side side : {kOld, kNew}) {
    for (const std::string& fact : evidence.coverage[side].facts)
      shown[side].insert(family_of(fact));
  }
  std::set<std::string> differing;
  for (const auto& [symptom, script, count, key] : suspects) {
    if (symptom.kind != Kind::kFacts || symptom.apart) continue;
    for (const Gap& gap : symptom.gaps) differing.insert(gap.family);
  }
  std::erase_if(suspects, [&](const Suspect& suspect) {
    const Symptom& symptom = suspect.symptom;
    if (symptom.kind != Kind::kLoneFact) return false;
    const std::string& family = symptom.gaps.front().family;
    return shown[other(symptom.side)].contains(family) &&
           (symptom.apart || differing.contains(family));
  });
}

// A changed price also changes when the action is allowed.
void drop_explained_legality(std::vector<Suspect>& legality, const std::vector<Group>& changes) {
  std::erase_if(legality, [&](const Suspect& suspect) {
    return std::count_if(changes.begin(), changes.end(), [&](const Group& change) {
             return change.actions == std::set{suspect.symptom.action};
           }) == 1;
  });
}

}  // namespace

std::vector<Group> group_suspects(const Evidence& evidence) {
  std::vector<Suspect> rest = evidence.suspects.all();
  std::stable_sort(rest.begin(), rest.end(), [](const Suspect& a, const Suspect& b) {
    return a.symptom.apart != b.symptom.apart ? b.symptom.apart : simpler(a.script, b.script);
  });
  drop_outdated_lone_facts(rest, evidence);
  const auto of_kind = [&](Kind kind) {
    return extract(rest, [&](const Symptom& s) { return s.kind == kind; });
  };
  const auto action = [](const Symptom& s) { return s.action; };

  std::vector<Group> groups;
  const auto signature = [](const Symptom& s) { return hash_text(s.fault.signature); };
  for (Group& fault : group_by(of_kind(Kind::kFault), signature)) {
    append(groups, split_by_code(std::move(fault)));
  }
  append(groups, group_by_name(of_kind(Kind::kLoneAction), action));
  std::vector<Suspect> lone_facts = of_kind(Kind::kLoneFact);
  std::vector<Suspect> legality = of_kind(Kind::kLegal);
  append(groups, group_by(extract(rest, [](const Symptom& s) { return s.action.empty(); }),
                          [](const Symptom&) { return hash_text("start"); }));

  std::vector<Suspect> after_parting = extract(rest, [](const Symptom& s) { return s.apart; });
  const std::set<std::string> restless_at_first = two_way_families(rest);
  std::set<std::string> restless = two_way_families(after_parting);
  restless.insert(restless_at_first.begin(), restless_at_first.end());
  std::vector<Group> changes = cluster(std::move(rest));
  if (fold_drift(changes, restless_at_first, restless, evidence)) {
    extract(after_parting, [&](const Symptom& s) { return touches(s, restless); });
  }
  const bool noisy = !restless.empty();
  append(changes, deep_changes(std::move(after_parting), changes, evidence, noisy));
  drop_explained_legality(legality, changes);
  name_changes(changes);
  for (auto* doubtful : {&lone_facts, &legality}) {
    extract(*doubtful, [&](const Symptom& s) { return noisy && s.apart; });
  }

  append(groups, std::move(changes));
  append(groups, group_by_name(legality, action));
  append(groups, group_by_name(lone_facts, [](const Symptom& s) { return s.gaps.front().family; }));
  std::stable_partition(groups.begin(), groups.end(), [](const Group& group) {
    return group.symptom().kind == Kind::kFault || !group.symptom().apart;
  });
  return groups;
}

}  // namespace playprobe
