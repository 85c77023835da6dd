#include "playprobe/verify/finding.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <set>

#include "playprobe/verify/oracles.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t kNamed = 3;        // In a summary.
constexpr std::size_t kMaxExpected = 8;  // In a scenario.

// "a, b, c and 4 more"
std::string list(std::vector<std::string> items, std::string_view separator = ", ") {
  const std::size_t more = items.size() - std::min(items.size(), kNamed);
  items.resize(items.size() - more);
  return fmt::format("{}{}", fmt::join(items, separator),
                     more > 0 ? fmt::format(" and {} more", more) : "");
}

std::vector<std::string> quoted(const std::set<std::string>& names,
                                const std::string& except = {}) {
  std::vector<std::string> all;
  for (const std::string& name : names) {
    if (name != except) all.push_back("`" + name + "`");
  }
  return all;
}

std::string when(const Script& script) {
  return script.actions.empty() ? "At the start" : "`" + script.actions.back() + "`";
}

std::optional<double> number(const NamedFacts& facts, const std::string& name) {
  const auto found = facts.find(name);
  const Value value = found == facts.end() ? Value() : Value::of(found->second);
  return value.is_text() ? std::nullopt : std::optional(value.number());
}

// "reward 150, was 200". If the fact was apart already, a difference in the step's effect says
// more.
std::string phrase(const Difference& difference, const Both<NamedFacts>& before) {
  const auto& [fact, was, is] = difference;
  const auto old_start = number(before[kOld], fact);
  const auto new_start = number(before[kNew], fact);
  const Value old_end = Value::of(was);
  const Value new_end = Value::of(is);
  if (fact != "reward" && old_start && new_start && *old_start != *new_start &&
      !old_end.is_text() && !new_end.is_text()) {
    const double old_effect = old_end.number() - *old_start;
    const double new_effect = new_end.number() - *new_start;
    if (new_effect != old_effect) {
      return fmt::format("{} changes by {:+.7g}, was {:+.7g}", fact, new_effect, old_effect);
    }
  }
  const auto values = contrast(was, is);
  return fmt::format("{} {}, was {}", fact, values[kNew], values[kOld]);
}

void describe_facts(Finding& finding, const Group& group, const Symptom& symptom,
                    const Both<Episode>& episodes) {
  const std::size_t step = finding.script.actions.size();
  std::set<std::string> families;
  for (const Gap& gap : symptom.gaps) families.insert(gap.family);
  if (step == 0 || symptom.kind == Kind::kLoneFact) {
    for (const Suspect& suspect : group.suspects) {
      for (const Gap& gap : suspect.symptom.gaps) families.insert(gap.family);
    }
  }
  finding.facts = differences(named_facts(episodes[kOld], step), named_facts(episodes[kNew], step));
  std::erase_if(finding.facts,
                [&](const Difference& d) { return !families.contains(family_of(d.fact)); });

  Both<NamedFacts> before;
  if (step > 0)
    before = {named_facts(episodes[kOld], step - 1), named_facts(episodes[kNew], step - 1)};
  std::vector<std::string> phrases;
  phrases.reserve(finding.facts.size());
  for (const Difference& difference : finding.facts) phrases.push_back(phrase(difference, before));
  finding.summary = fmt::format("{}: {}", when(finding.script), list(phrases, "; "));
  if (symptom.kind == Kind::kLoneFact) {
    finding.summary += symptom.side == kNew ? " (only the new version shows it)"
                                            : " (only the old version shows it)";
  }

  finding.facts.resize(std::min(finding.facts.size(), kMaxExpected));
  for (const Difference& difference : finding.facts) {
    const auto lacks = [&](const Episode& episode) {
      const auto& names = episode.fact_names;
      return std::find(names.begin(), names.end(), difference.fact) == names.end();
    };
    if (lacks(episodes[kOld]) || lacks(episodes[kNew]))
      finding.unshown_facts.push_back(difference.fact);
  }
}

void describe_fault(Finding& finding, const Sighting& sighting, const Both<Episode>& episodes) {
  const Fault& fault = sighting.symptom.fault;
  finding.detail = fault.detail;
  finding.in_both = sighting.symptom.in_both;
  if (sighting.symptom.side == kOld) {
    finding.summary =
        fmt::format("{} no longer fails (was: {})", when(finding.script), fault.summary);
    finding.fault = failure_of(fault);
    return;
  }
  constexpr std::array kKinds{"crash", "hang", "invariant"};
  finding.kind = kKinds[static_cast<std::size_t>(fault.kind)];
  finding.summary = fault.summary;
  const Episode& old = episodes[kOld];
  if (old.crash && !sighting.symptom.in_both) {
    finding.fault = failure_of(*old.crash);
    finding.detail += "\nThe old version fails there in another way: " + old.crash->summary;
  }
  if (!old.steps.empty() && old.length() < finding.script.actions.size()) {
    finding.unavailable_step = static_cast<std::uint32_t>(old.length());
  }
}

// Of the first two calls that differ, the one that goes on where the other has returned.
std::vector<std::string> fork_of(const Both<Episode>& episodes, std::size_t step) {
  const auto stack = [&](Side side, std::size_t call) {
    const auto& calls = episodes[side].steps[step].trace.calls;
    std::vector<std::string> names;
    if (call >= calls.size()) return names;
    for (const Function& function : call_stack(episodes[side], calls[call]))
      names.push_back(function.name);
    return names;
  };
  for (std::size_t call = 0;; ++call) {
    const auto was = stack(kOld, call);
    const auto is = stack(kNew, call);
    if (was != is || was.empty()) return was.size() > is.size() ? was : is;
  }
}

// The invariants that break on the way, but for the ones that the finding is about.
std::vector<std::string> other_invariants(const Symptom& symptom, const Both<Episode>& episodes) {
  std::set<std::string> names;
  for (const Episode& episode : episodes) {
    for (const Step& step : episode.steps) names.insert(step.broken.begin(), step.broken.end());
  }
  std::erase_if(names, [&](const std::string& name) {
    return invariant_fault(name).signature == symptom.fault.signature;
  });
  return {names.begin(), names.end()};
}

}  // namespace

std::string short_id(Hash id) { return fmt::format("{:06x}", id >> 40U); }
std::string list_names(const std::set<std::string>& names) { return list(quoted(names)); }

Finding make_finding(const Group& group, const Sighting& sighting, const Both<Episode>& episodes) {
  const Symptom& symptom = sighting.symptom;
  Finding finding;
  finding.id = short_id(symptom.kind == Kind::kFault && symptom.side == kOld ? mix(group.id, kOld)
                                                                             : group.id);
  finding.kind = "change";
  finding.script = sighting.script;
  finding.symptom = symptom;
  finding.drift = group.drift;
  finding.all_actions = group.actions;
  finding.episodes = episodes;
  finding.after_other_change =
      symptom.apart && !sighting.symptom.in_both && !episodes[kOld].steps.empty();
  finding.other_invariants = other_invariants(symptom, episodes);

  if (symptom.kind == Kind::kFault) {
    describe_fault(finding, sighting, episodes);
    return finding;
  }
  if (symptom.kind == Kind::kLegal) {
    finding.script.actions.pop_back();
    finding.legal[symptom.action] = symptom.side == kOld;
    finding.summary = fmt::format(
        "`{}` is {}", symptom.action,
        symptom.side == kNew ? "now allowed where it was not" : "no longer allowed where it was");
  } else if (symptom.kind == Kind::kText) {
    const std::size_t step = finding.script.actions.size();
    finding.text = episodes[kOld].steps[step].text;
    const auto cut = contrast(*finding.text, episodes[kNew].steps[step].text);
    finding.summary =
        fmt::format("{}: prints {}, was {}", when(finding.script), cut[kNew], cut[kOld]);
  } else {
    describe_facts(finding, group, symptom, episodes);
  }

  if (symptom.kind != Kind::kLegal) finding.fork = fork_of(episodes, finding.script.actions.size());
  if (group.drift) {
    finding.summary += " (play drifts apart: hidden state or the random stream has changed)";
  } else if (const auto others = quoted(group.actions, symptom.action); !others.empty()) {
    finding.summary += fmt::format(" (also {})", list(others));
  }
  return finding;
}

Finding make_finding(const Group& group, const Both<Episode>& resets) {
  const bool added = group.symptom().side == kNew;
  Finding finding;
  finding.id = short_id(group.id);
  finding.kind = "change";
  finding.symptom = group.symptom();
  finding.all_actions = group.actions;
  finding.episodes = resets;
  finding.other_invariants = other_invariants(group.symptom(), resets);
  finding.summary = fmt::format("{} action{} {}", added ? "New" : "Removed",
                                group.actions.size() > 1 ? "s" : "", list_names(group.actions));
  for (const std::string& action : group.actions) {
    if (finding.actions.size() < kMaxExpected) finding.actions[action] = !added;
  }
  return finding;
}

std::string describe(const Symptom& symptom) {
  if (symptom.kind == Kind::kFault) return symptom.fault.summary;
  if (symptom.kind == Kind::kLegal)
    return fmt::format("`{}` was allowed in one version only", symptom.action);
  std::vector<std::string> families;
  families.reserve(symptom.gaps.size());
  for (const Gap& gap : symptom.gaps) families.push_back(gap.family);
  return fmt::format("{} differed{}", list(families),
                     symptom.action.empty() ? "" : " after `" + symptom.action + "`");
}

}  // namespace playprobe
