#include "playprobe/verify/triage/fault_groups.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <map>

#include "playprobe/verify/oracles/oracles.h"

namespace playprobe {
namespace {

constexpr std::size_t kMaxCausesOfBreach = 6;
// Where a runaway loop is stopped is chance, and each hang that is judged costs a whole wait.
constexpr std::size_t kMaxHangs = 4;
constexpr Hash kFaultSalt = 5;  // Files of accepted findings hold the ids that it gives.

// A law like "nothing vanishes" can be broken by several bugs. The step that breaks it with the
// least code stands for one, and takes in all steps that also run the rarest of that code.
std::vector<FaultGroup> split_by_code(FaultGroup fault) {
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
    if (place == kMaxCausesOfBreach) continue;
    if (mark == marks.end()) marks.push_back(functions.front());
    places.emplace(suspect->script, place);
  }
  if (marks.size() < 2) return {std::move(fault)};

  std::vector<FaultGroup> causes;
  causes.reserve(marks.size());
  for (const std::string& mark : marks) causes.push_back({mix(fault.key, hash_text(mark))});
  for (Suspect& suspect : fault.suspects) {
    const auto place = places.find(suspect.script);
    if (place == places.end()) continue;
    suspect.symptom.context = {marks[place->second]};
    causes[place->second].suspects.push_back(std::move(suspect));
  }
  return causes;
}

bool last_step_runs(const Finding& finding, const std::string& function) {
  const Episode& episode = finding.episodes[kNew];
  return std::ranges::any_of(episode.steps.back().trace.calls, [&](CallPathId path) {
    return episode.functions[episode.call_paths[path].function].name == function;
  });
}

bool same_fault(const Finding& a, const Finding& b) {
  if (a.symptom.fault.signature != b.symptom.fault.signature || a.in_both != b.in_both ||
      a.edits != b.edits) {
    return false;
  }
  if (a.kind != "invariant" || a.script.actions.empty() || b.script.actions.empty()) return true;
  const auto& marks = a.symptom.context;
  return a.script.actions.back() == b.script.actions.back() || marks.empty() ||
         last_step_runs(b, marks.front());
}

}  // namespace

std::vector<FaultGroup> group_faults(const std::vector<Suspect>& suspects) {
  std::vector<FaultGroup> by_identity;
  for (const Suspect& suspect : suspects) {
    const Hash key = hash_text(identity_of(suspect.symptom.fault));
    auto group = std::ranges::find(by_identity, key, &FaultGroup::key);
    if (group == by_identity.end()) group = by_identity.insert(group, {key});
    group->suspects.push_back(suspect);
  }
  std::vector<FaultGroup> groups;
  std::size_t hangs = 0;
  for (FaultGroup& whole : by_identity) {
    for (FaultGroup& group : split_by_code(std::move(whole))) {
      std::ranges::stable_sort(group.suspects, {}, [](const Suspect& suspect) {
        return std::pair(suspect.symptom.side != kNew, !suspect.symptom.compared);
      });
      if (group.suspects.empty() || group.suspects.front().symptom.side != kNew) continue;
      if (group.suspects.front().symptom.fault.kind == FaultKind::kHang && ++hangs > kMaxHangs)
        continue;
      groups.push_back(std::move(group));
    }
  }
  return groups;
}

void settle_faults(std::vector<Finding>& faults) {
  std::ranges::stable_sort(faults, simpler, &Finding::script);
  std::vector<Finding> distinct;
  for (Finding& fault : faults) {
    const auto repeats = [&](const Finding& earlier) { return same_fault(earlier, fault); };
    if (std::ranges::none_of(distinct, repeats)) distinct.push_back(std::move(fault));
  }
  faults = std::move(distinct);

  // A fault's first finding has the same id whether or not the search found others.
  std::set<std::string> ids;
  for (const bool in_both : {false, true}) {
    for (Finding& finding : faults) {
      if (finding.in_both != in_both) continue;
      const Hash id = mix(kFaultSalt, hash_text(finding.symptom.fault.signature));
      finding.id = short_id(id);
      if (ids.insert(finding.id).second || finding.script.actions.empty()) continue;
      finding.id = short_id(mix(id, hash_text(finding.script.actions.back())));
      if (finding.kind == "invariant") {
        finding.summary += fmt::format(" (by `{}`)", finding.script.actions.back());
      }
    }
  }
}

}  // namespace playprobe
