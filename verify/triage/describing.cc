#include "playprobe/verify/triage/describing.h"

#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "playprobe/envs/core/shapes.h"
#include "playprobe/verify/oracles/oracles.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

constexpr std::size_t kMaxExpected = 8;  // In a scenario.

// The facts before and after an episode's last step.
struct LastStep {
  explicit LastStep(const Episode& episode) : after(named_facts(episode, episode.length())) {
    if (episode.length() > 0) before = named_facts(episode, episode.length() - 1);
    before.erase("reward");
  }

  static Literal in(const NamedFacts& facts, const std::string& fact) {
    const auto found = facts.find(fact);
    return found == facts.end() ? Literal() : found->second;
  }
  Value was(const std::string& fact) const { return Value::of(in(before, fact)); }
  Value is(const std::string& fact) const { return Value::of(in(after, fact)); }
  bool moves(const std::string& fact) const { return moved(was(fact), is(fact)); }
  Transition transition(const std::string& fact) const { return {was(fact), is(fact)}; }
  bool is_none(const std::string& fact) const { return after.contains(none_fact(fact)); }
  std::optional<double> gain(const std::string& fact) const {
    if (was(fact).is_text() || is(fact).is_text()) return std::nullopt;
    return is(fact).number() - was(fact).number();
  }

  NamedFacts before;
  NamedFacts after;
};

bool knows(const Episode& episode, const std::string& fact) {
  return std::ranges::find(episode.fact_names, fact) != episode.fact_names.end();
}

bool allows(const Episode& episode, const std::string& action) {
  const auto& legal = episode.steps.back().legal;
  return !legal || std::ranges::find(*legal, action) != legal->end();
}

// "5×5" if the episode's facts of this family fill an array, as "view.4.4" and the others do.
std::string shape_of(const Episode& episode, const std::string& family) {
  const std::size_t indices = family.find(".#");
  std::vector<std::size_t> shape(std::ranges::count(family, '#'));
  if (shape.empty() || indices + 2 * shape.size() != family.size()) return {};
  std::size_t count = 0;
  for (const std::string& name : episode.fact_names) {
    if (family_of(name) != family) continue;
    ++count;
    const char* next = name.data() + indices;
    for (std::size_t& size : shape) {
      std::size_t index = 0;
      next = std::from_chars(next + 1, name.data() + name.size(), index).ptr;
      size = std::max(size, index + 1);
    }
  }
  const std::size_t cells =
      std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
  return cells == count ? fmt::format("{}", fmt::join(shape, "×")) : "";
}

// "reward 150, was 200". If the fact differed before, the step's own effect says more.
std::string phrase(const std::string& fact, const Both<LastStep>& steps) {
  const auto old_gain = steps[kOld].gain(fact);
  const auto new_gain = steps[kNew].gain(fact);
  if (old_gain && new_gain && *old_gain != *new_gain &&
      !same(steps[kOld].was(fact), steps[kNew].was(fact)) && !subject_of_shape(fact)) {
    return fmt::format("{} changes by {:+.7g}, was {:+.7g}", fact, *new_gain, *old_gain);
  }
  const std::string named(list_measured_by(fact) ? fact : subject_of_shape(fact).value_or(fact));
  auto values =
      contrast(LastStep::in(steps[kOld].after, named), LastStep::in(steps[kNew].after, named));
  for (const Side side : {kOld, kNew}) {
    if (steps[side].is_none(named)) values[side] = "None";
  }
  return fmt::format("{} {}, was {}", named, values[kNew], values[kOld]);
}

// The facts of the effect that `other` changes as the play without the edits does.
std::vector<std::string> facts_alike(const Episode& other, const Both<Episode>& episodes,
                                     const StepEffect& effect) {
  const LastStep theirs(other);
  const LastStep was(episodes[kOld]);
  const LastStep is(episodes[kNew]);
  std::vector<std::string> alike;
  for (const StepEffect::Change& change : effect.facts) {
    const std::string& fact = change.fact;
    const bool same_gain = was.moves(fact) && was.gain(fact) && theirs.gain(fact) &&
                           same(Value::real(*was.gain(fact)), Value::real(*theirs.gain(fact)));
    const bool same_values =
        same(was.is(fact), theirs.is(fact)) && same(was.was(fact), theirs.was(fact));
    if ((same_gain || same_values) && !same_result(theirs.transition(fact), is.transition(fact)))
      alike.push_back(fact);
  }
  return alike;
}

void describe_facts(Finding& finding, const Episode& passing) {
  const Episode& is = finding.episodes[kNew];
  std::vector<std::string> facts = facts_alike(passing, finding.episodes, finding.effect);
  const Both<LastStep> steps{LastStep(passing), LastStep(is)};
  std::vector<std::string> phrases;
  std::set<std::string> reshaped;
  Both<bool> lone{true, true};
  for (const std::string& fact : facts) {
    const bool value = !subject_of_shape(fact);
    lone = {lone[kOld] && value && !knows(is, fact), lone[kNew] && value && !knows(passing, fact)};
    const std::string family = family_of(fact);
    if (reshaped.contains(family)) continue;
    const std::string was = is.length() == 0 ? shape_of(passing, family) : "";
    const std::string now = was.empty() ? "" : shape_of(is, family);
    if (now.empty() || now == was) {
      phrases.push_back(phrase(fact, steps));
      continue;
    }
    reshaped.insert(family);
    phrases.push_back(
        fmt::format("`{}` is {}, was {}", family.substr(0, family.find(".#")), now, was));
  }
  finding.summary = fmt::format("{}: {}", when(finding.script), list_few(phrases, "; "));
  if (lone[kOld] != lone[kNew] && reshaped.empty()) {
    finding.summary += fmt::format(" (only the {} version shows it)", lone[kNew] ? "new" : "old");
  }
  facts.resize(std::min(facts.size(), kMaxExpected));
  for (const std::string& fact : facts) {
    finding.facts.push_back(
        {fact, LastStep::in(steps[kOld].after, fact), LastStep::in(steps[kNew].after, fact)});
    for (const Side side : {kOld, kNew}) {
      if (steps[side].is_none(fact)) finding.nones[side].insert(fact);
    }
    if (!knows(passing, fact) || !knows(is, fact)) finding.unshown_facts.push_back(fact);
  }
}

void describe_actions(Finding& finding, const Episode& passing) {
  const bool listed = finding.symptom.kind == Kind::kLoneAction;
  std::vector<std::string> parts;
  finding.all_actions.clear();
  for (const Side side : {kOld, kNew}) {
    const std::set<std::string>& actions = finding.effect.lone_actions[side];
    if (actions.empty()) continue;
    const bool many = actions.size() > 1;
    parts.push_back(listed ? fmt::format("{} action{} {}", side == kNew ? "New" : "Removed",
                                         many ? "s" : "", list_names(actions))
                           : fmt::format("{} {} {}", list_names(actions), many ? "are" : "is",
                                         side == kNew ? "now allowed where it was not"
                                                      : "no longer allowed where it was"));
    auto& expected = listed ? finding.actions : finding.legal;
    for (const std::string& action : actions) {
      const bool holds = listed || allows(passing, action) == (side == kOld);
      if (holds && expected.size() < kMaxExpected) expected[action] = side == kOld;
    }
    finding.all_actions.insert(actions.begin(), actions.end());
    finding.symptom.side = side;
    finding.symptom.action = *actions.begin();
  }
  finding.summary = fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

std::string when(const Script& script) {
  return script.actions.empty() ? "At the start" : "`" + script.actions.back() + "`";
}

StepEffect effect_of(const Both<Episode>& episodes, const Symptom& symptom) {
  StepEffect effect{.action = episodes[kNew].steps.back().action};
  const Both<LastStep> steps{LastStep(episodes[kOld]), LastStep(episodes[kNew])};
  for (const Side side : {kOld, kNew}) effect.text[side] = episodes[side].steps.back().text;
  if (symptom.kind == Kind::kFault) effect.fixed_fault = symptom.fault.summary;
  for (const auto& [fact, was, is] : differences(episodes[kOld], episodes[kOld].length(),
                                                 episodes[kNew], episodes[kNew].length())) {
    if (std::ranges::find(symptom.gaps, family_of(fact), &Gap::family) == symptom.gaps.end())
      continue;
    effect.facts.push_back({fact, LastStep::in(steps[kNew].before, fact), {was, is}});
  }
  for (const auto& [fact, before, after] : differences(steps[kNew].before, steps[kNew].after)) {
    if (!effect.action.empty() && !subject_of_shape(fact) &&
        same(steps[kOld].is(fact), steps[kNew].is(fact))) {
      effect.moved.push_back(fact);
    }
  }
  return effect;
}

bool ends_alike(const Episode& other, const Both<Episode>& episodes, const Symptom& symptom,
                const StepEffect& effect) {
  if (other.length() != episodes[kNew].length()) return false;
  if (symptom.kind == Kind::kFault) {
    return shared(symptom.fault, faults_of(other, other.length()));
  }
  if (other.crash) return false;
  if (symptom.kind == Kind::kText) return other.steps.back().text == effect.text[kOld];
  if (symptom.kind == Kind::kFacts) return !facts_alike(other, episodes, effect).empty();
  const Facts& last = other.steps.back().facts;
  return !last[kDone] && !last[kTruncated] &&
         std::ranges::any_of(std::array{kOld, kNew}, [&](Side side) {
           return std::ranges::any_of(effect.lone_actions[side], [&](const std::string& action) {
             return allows(other, action) == (side == kOld);
           });
         });
}

void describe_change(Finding& finding, const Episode& passing) {
  const Symptom& symptom = finding.symptom;
  finding.kind = "change";
  finding.other_invariants =
      other_invariants({passing, finding.episodes[kNew]}, symptom.fault.signature);
  switch (symptom.kind) {
    case Kind::kFault:
      finding.summary =
          fmt::format("{} no longer fails (was: {})", when(finding.script), symptom.fault.summary);
      finding.detail = symptom.fault.detail;
      finding.fault = failure_of(symptom.fault);
      return;
    case Kind::kLoneAction:
    case Kind::kLegal:
      return describe_actions(finding, passing);
    case Kind::kText: {
      finding.text = finding.effect.text[kOld];
      const auto cut = contrast(finding.effect.text[kOld], finding.effect.text[kNew]);
      finding.summary =
          fmt::format("{}: prints {}, was {}", when(finding.script), cut[kNew], cut[kOld]);
      break;
    }
    case Kind::kFacts:
      describe_facts(finding, passing);
  }
}

}  // namespace playprobe
