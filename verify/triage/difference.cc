#include "playprobe/verify/triage/difference.h"

#include <algorithm>

#include "playprobe/verify/oracles/oracles.h"
#include "playprobe/verify/search/step_comparison.h"

namespace playprobe {
namespace {

// Holds what a StepView points to.
struct PlayedStep {
  PlayedStep(const Played& played, std::size_t step, bool start) {
    const std::vector<Step>& steps = played.episode.steps;
    std::vector<FactChange> changes;
    steps[step].facts.changes_since(start ? Facts() : steps[step - 1].facts, changes);
    for (const FactChange& change : changes) facts.push_back({change.id, change.after});
    faults = faults_of(played.episode, step);
    text = start && step > 0 ? 0 : hash_text(steps[step].text);
    legal = step < played.legal.size() ? played.legal[step] : 0;
  }

  StepView view() const { return {facts, text, legal, faults}; }

  std::vector<Fact> facts;
  std::vector<Fault> faults;
  Hash text = 0;
  Hash legal = 0;
};

}  // namespace

std::optional<StepDifference> find_difference(const Played& was, const Played& is,
                                              const std::function<bool(const Symptom&)>& wanted,
                                              std::optional<std::size_t> offset) {
  StepComparison comparison;
  comparison.set_names(kOld, was.episode.fact_names);
  comparison.set_names(kNew, is.episode.fact_names);
  const std::size_t first = offset.value_or(0);
  for (std::size_t step = first; step < is.episode.steps.size(); ++step) {
    const bool start = step == first;
    if (step - first >= was.episode.steps.size()) {
      const Symptom refused = legal_symptom({});
      if (was.episode.crash || !wanted(refused)) break;
      return StepDifference{step, refused};
    }
    const Both<PlayedStep> both{PlayedStep(was, step - first, start), PlayedStep(is, step, start)};
    const Both<StepView> views{both[kOld].view(), both[kNew].view()};
    auto symptom =
        start ? comparison.start(views) : comparison.step(is.episode.steps[step].action, views);
    if (symptom && !(start && offset)) {
      symptom->restored = offset.has_value();
      if (wanted(*symptom)) return StepDifference{step, *std::move(symptom)};
    }
    if (!comparison.same_state()) break;
  }
  return std::nullopt;
}

std::optional<StepDifference> first_difference(const Played& was, const Played& is) {
  auto found = find_difference(was, is, [](const Symptom&) { return true; });
  const auto started = [](const Played& played) { return !played.legal.empty(); };
  const bool at_start = found && found->step == 0 && found->symptom.kind == Symptom::Kind::kFault;
  if (was.actions != is.actions && started(was) && started(is) && !at_start) {
    return StepDifference{0, {.kind = Symptom::Kind::kLoneAction}};
  }
  return found;
}

Episode with_last_step(Episode is, const Episode& last) {
  const auto id_of = [&](const std::string& name) {
    const auto known = std::ranges::find(is.fact_names, name);
    if (known != is.fact_names.end()) return static_cast<FactId>(known - is.fact_names.begin());
    is.fact_names.push_back(name);
    return static_cast<FactId>(is.fact_names.size() - 1);
  };
  Step step = last.steps.back();
  step.facts.clear();
  step.trace.clear();
  NamedFacts facts = named_facts(last, last.length());
  // Those that the other side does not know stay as they were.
  for (const auto& [name, value] : named_facts(is, is.length() - 1)) {
    if (std::ranges::find(last.fact_names, name) == last.fact_names.end()) facts[name] = value;
  }
  for (const auto& [name, value] : facts) step.facts.set_literal(id_of(name), value);
  is.steps.back() = std::move(step);
  is.crash = last.crash;
  return is;
}

}  // namespace playprobe
