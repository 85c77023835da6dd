#include "playprobe/verify/clustering.h"

#include <algorithm>
#include <cctype>
#include <compare>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

namespace playprobe {
namespace {

// A difference with this many sizes has no one size.
constexpr std::size_t kManySizes = 3;
// More separate causes than this for a difference in the same facts are one cause after all.
constexpr std::size_t kMaxCausesOfShape = 5;

class Partition {
 public:
  explicit Partition(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t root(std::size_t i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }
  void join(const std::vector<std::size_t>& members) {
    for (const std::size_t i : members) parents_[root(i)] = root(members.front());
  }

 private:
  std::vector<std::size_t> parents_;
};

using Members = std::vector<std::size_t>;

std::map<Hash, Members> by_key(const std::vector<Suspect>& suspects, const auto& key) {
  std::map<Hash, Members> lists;
  for (std::size_t i = 0; i < suspects.size(); ++i) lists[key(suspects[i].symptom)].push_back(i);
  return lists;
}

std::size_t distinct(const Members& members, const auto& value) {
  std::set<Hash> values;
  for (const std::size_t i : members) values.insert(value(i));
  return values.size();
}

Hash sized_shape(const Symptom& symptom) { return mix(symptom.shape(), symptom.size()); }

Hash context_of(const Symptom& symptom) {
  Hash hash = 0;
  for (const std::string& family : symptom.context) hash = mix(hash, hash_text(family));
  return hash;
}

std::vector<std::string> words(const std::string& name) {
  std::vector<std::string> all(1);
  for (const char c : name) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      all.back() += c;
    } else if (!all.back().empty()) {
      all.emplace_back();
    }
  }
  return all;
}

// Equal for "`peel pear` loses stock.pear" and "`peel plum` loses stock.plum".
Hash pattern_of(const Symptom& symptom) {
  const auto action = words(symptom.action);
  Hash hash = 0;
  for (const Gap& gap : symptom.gaps) {
    Hash family = 0;
    for (const std::string& word : words(gap.family)) {
      const bool object = std::find(action.begin() + 1, action.end(), word) != action.end();
      family = mix(family, object ? 0 : hash_text(word));
    }
    hash += mix(family, gap.effects[kOld] == 0 ? 1 : gap.effects[kNew] == 0 ? 2 : gap.size);
  }
  return mix(hash, hash_text(action.front()));
}

bool has_gap(const Symptom& symptom, const Gap& gap) {
  return std::any_of(symptom.gaps.begin(), symptom.gaps.end(), [&](const Gap& own) {
    return own.family == gap.family && own.size == gap.size;
  });
}

// A change that shows after any action, such as faster hunger, also shows beside every other
// change.
void subtract_pervasive(std::vector<Suspect>& suspects) {
  std::vector<Symptom> pervasive;
  const auto action = [&](std::size_t i) { return hash_text(suspects[i].symptom.action); };
  for (const auto& [key, members] : by_key(suspects, sized_shape)) {
    if (distinct(members, action) >= kManyActions)
      pervasive.push_back(suspects[members[0]].symptom);
  }
  for (Suspect& suspect : suspects) {
    Symptom& symptom = suspect.symptom;
    for (const Symptom& part : pervasive) {
      const auto shown = [&](const Gap& gap) { return has_gap(symptom, gap); };
      if (part.gaps.size() < symptom.gaps.size() &&
          std::all_of(part.gaps.begin(), part.gaps.end(), shown)) {
        std::erase_if(symptom.gaps, [&](const Gap& gap) { return has_gap(part, gap); });
      }
    }
  }
}

Partition link(const std::vector<Suspect>& suspects) {
  Partition causes(suspects.size());
  const auto action = [&](std::size_t i) { return hash_text(suspects[i].symptom.action); };
  const auto size = [&](std::size_t i) { return suspects[i].symptom.size(); };
  const auto join = [&](const auto& key, std::size_t least_actions) {
    for (const auto& [hash, members] : by_key(suspects, key)) {
      if (distinct(members, action) >= least_actions) causes.join(members);
    }
  };
  // In the same facts, any two of action, size and context make one cause.
  join([](const Symptom& s) { return mix(sized_shape(s), hash_text(s.action)); }, 1);
  join([](const Symptom& s) { return mix(sized_shape(s), context_of(s)); }, 1);
  join([](const Symptom& s) { return mix(mix(s.shape(), hash_text(s.action)), context_of(s)); }, 1);
  join(sized_shape, kManyActions);
  join(pattern_of, kManyActions);

  for (const auto& [shape, members] :
       by_key(suspects, [](const Symptom& s) { return s.shape(); })) {
    std::map<std::size_t, Members> of_cause;
    for (const std::size_t i : members) of_cause[causes.root(i)].push_back(i);
    Members alike;
    for (const auto& [root, its_members] : of_cause) {
      if (of_cause.size() > kMaxCausesOfShape || distinct(its_members, size) >= kManySizes) {
        alike.push_back(root);
      }
    }
    causes.join(alike);
  }
  return causes;
}

std::set<std::string> touched(const Symptom& symptom) {
  std::set<std::string> families(symptom.context.begin(), symptom.context.end());
  for (const Gap& gap : symptom.gaps) families.insert(gap.family);
  families.erase("reward");
  return families;
}

bool same_work(const Symptom& a, const Symptom& b) {
  const auto overlaps = [&](const Gap& gap) {
    return std::any_of(b.gaps.begin(), b.gaps.end(),
                       [&](const Gap& own) { return own.family == gap.family; });
  };
  if (a.action != b.action || std::none_of(a.gaps.begin(), a.gaps.end(), overlaps)) return false;
  std::set<std::string> either = touched(a);
  const std::set<std::string> in_b = touched(b);
  const std::size_t counted_twice = either.size() + in_b.size();
  either.insert(in_b.begin(), in_b.end());
  return (counted_twice - either.size()) * 2 >= either.size();
}

}  // namespace

bool related(const Symptom& symptom, const Group& cause) {
  return std::any_of(cause.suspects.begin(), cause.suspects.end(), [&](const Suspect& suspect) {
    const Symptom& known = suspect.symptom;
    const auto in_known = [&](const Gap& gap) { return has_gap(known, gap); };
    const bool its_action =
        cause.actions.size() >= kManyActions || cause.actions.contains(symptom.action);
    return same_work(symptom, known) ||
           (its_action && symptom.gaps.size() == known.gaps.size() &&
            std::all_of(symptom.gaps.begin(), symptom.gaps.end(), in_known));
  });
}

std::vector<Group> cluster(std::vector<Suspect> suspects) {
  subtract_pervasive(suspects);
  std::stable_sort(suspects.begin(), suspects.end(), [](const Suspect& a, const Suspect& b) {
    const auto fewer = a.symptom.gaps.size() <=> b.symptom.gaps.size();
    return std::is_neq(fewer) ? std::is_lt(fewer) : simpler(a.script, b.script);
  });
  Partition causes = link(suspects);
  std::vector<Group> linked;
  std::map<std::size_t, std::size_t> places;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    const auto [place, added] = places.try_emplace(causes.root(i), linked.size());
    Group& group = added ? linked.emplace_back() : linked[place->second];
    group.actions.insert(suspects[i].symptom.action);
    group.suspects.push_back(std::move(suspects[i]));
  }

  // A dearer recipe shows as a higher cost, and also as a refusal. The plainer face stands for
  // both.
  std::vector<Group> groups;
  for (Group& group : linked) {
    const auto cause = std::find_if(groups.begin(), groups.end(), [&](const Group& earlier) {
      return related(group.symptom(), earlier);
    });
    if (cause == groups.end()) groups.push_back(std::move(group));
  }
  return groups;
}

std::set<std::string> two_way_families(const std::vector<Suspect>& suspects) {
  const auto effects = [](const Symptom& symptom, Side first) {
    Hash hash = symptom.shape();
    for (const Gap& gap : symptom.gaps)
      hash = mix(mix(hash, gap.effects[first]), gap.effects[other(first)]);
    return hash;
  };
  std::set<Hash> seen;
  for (const Suspect& suspect : suspects) seen.insert(effects(suspect.symptom, kOld));
  std::set<std::string> families;
  for (const auto& [symptom, script, count, key] : suspects) {
    const Hash reverse = effects(symptom, kNew);
    if (reverse == effects(symptom, kOld) || !seen.contains(reverse)) continue;
    for (const Gap& gap : symptom.gaps) families.insert(gap.family);
  }

  // Where facts share a random stream, a shift hands one's luck to the next, so no whole difference
  // is ever reversed. Each fact still goes both ways, and does so whatever the action.
  constexpr std::size_t kActionsOfChance = 3;
  std::set<std::pair<Hash, Hash>> gaps;
  for (const Suspect& suspect : suspects) {
    for (const Gap& gap : suspect.symptom.gaps) gaps.emplace(gap.effects[kOld], gap.effects[kNew]);
  }
  std::map<std::string, std::set<std::string>> actions;
  for (const auto& [symptom, script, count, key] : suspects) {
    for (const auto& gap : symptom.gaps) {
      const auto [was, is] = gap.effects;
      if (was != is && gaps.contains({is, was})) actions[gap.family].insert(symptom.action);
    }
  }
  for (const auto& [family, after] : actions) {
    if (after.size() >= kActionsOfChance) families.insert(family);
  }
  return families;
}

}  // namespace playprobe
