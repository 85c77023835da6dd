#include "playprobe/verify/sighting.h"

#include <algorithm>

#include "playprobe/verify/oracles.h"

namespace playprobe {
namespace {

using Kind = Symptom::Kind;

std::vector<Fact> changes_at(const Episode& episode, std::size_t step) {
  std::vector<FactChange> changes;
  episode.steps[step].facts.changes_since(step == 0 ? Facts() : episode.steps[step - 1].facts,
                                          changes);
  std::vector<Fact> values;
  values.reserve(changes.size());
  for (const FactChange& change : changes) values.push_back({change.id, change.after});
  return values;
}

// Whether the symptoms of one step include `wanted`. A fact that was one version's alone may since
// have turned up in the other, so kinds are not compared.
bool shows(const std::vector<Symptom>& seen, const std::string& action, const Symptom& wanted) {
  if (wanted.kind != Kind::kLoneFact && action != wanted.action) return false;
  const bool any_size = wanted.kind == Kind::kLoneFact || action.empty();
  return std::all_of(wanted.gaps.begin(), wanted.gaps.end(), [&](const Gap& gap) {
    return std::any_of(seen.begin(), seen.end(), [&](const Symptom& symptom) {
      return std::any_of(symptom.gaps.begin(), symptom.gaps.end(), [&](const Gap& own) {
        const bool alike = any_size || symptom.kind == Kind::kLoneFact || own.size == gap.size;
        return own.family == gap.family && alike;
      });
    });
  });
}

}  // namespace

Side leader(const Symptom& symptom) {
  return symptom.kind == Kind::kFault || symptom.kind == Kind::kLegal ? symptom.side : kNew;
}

std::optional<std::size_t> step_of_fault(const Episode& episode, const std::string& signature) {
  for (std::size_t step = 0; step < episode.steps.size(); ++step) {
    for (const Fault& fault : faults_of(episode, step)) {
      if (fault.signature == signature) return step;
    }
  }
  return std::nullopt;
}

Spotter::Spotter(const Both<Coverage>& coverage) {
  for (const Side side : {kOld, kNew}) {
    for (const std::string& fact : coverage[side].facts) comparison_.declare(side, fact);
  }
}

std::optional<Sighting> Spotter::spot(const Group& group, Side lead, const Episode& led,
                                      const Episode* followed) {
  const auto sighting = [&](std::size_t step, Symptom symptom, bool apart) {
    symptom.apart = apart;
    return Sighting{prefix(script_of(led), step), std::move(symptom)};
  };
  const Kind kind = group.symptom().kind;
  comparison_.begin({}, kTogether);
  if (followed != nullptr) {
    for (const Side side : {kOld, kNew}) {
      comparison_.forget_ids(side);
      comparison_.set_names(side, (side == lead ? led : *followed).fact_names);
    }
  }

  std::vector<Fault> theirs;  // On this step or before.
  for (std::size_t step = 0; step < led.steps.size(); ++step) {
    const std::string& action = led.steps[step].action;
    const bool follows = followed != nullptr && step < followed->steps.size();
    const bool apart = comparison_.alignment() != kTogether;
    if (follows) {
      const std::vector<Fault> more = faults_of(*followed, step);
      theirs.insert(theirs.end(), more.begin(), more.end());
    }
    if (kind == Kind::kFault) {
      for (const Fault& fault : faults_of(led, step)) {
        if (fault.signature != group.symptom().fault.signature) continue;
        Sighting found =
            sighting(step, {.kind = kind, .side = lead, .fault = fault}, apart || !follows);
        found.symptom.in_both = shared(fault, theirs);
        // Of a crash that replaces another, the new one is reported.
        const bool crashes_too =
            followed != nullptr && followed->crash && followed->length() <= step;
        if (!found.symptom.in_both && crashes_too && (lead == kOld || followed->length() < step))
          return std::nullopt;
        return found;
      }
    }
    if (!follows) {
      if (kind == Kind::kFault) continue;
      if (kind != Kind::kLegal || !comparison_.facts_agree() || followed->crash ||
          !group.actions.contains(action))
        break;
      return sighting(step, {.kind = kind, .side = lead, .action = action}, apart);
    }
    if ((led.crash && step == led.length()) || (followed->crash && step == followed->length()))
      break;

    Both<std::vector<Fact>> changes;
    Both<StepView> views;
    for (const Side side : {kOld, kNew}) {
      const Episode& episode = side == lead ? led : *followed;
      changes[side] = changes_at(episode, step);
      views[side] = {changes[side], hash_text(episode.steps[step].text), episode.steps[step].calls};
    }
    const std::vector<Symptom>& seen = comparison_.step(action, views);
    if (kind == Kind::kFault || kind == Kind::kLegal || seen.empty()) continue;
    for (const Suspect& suspect : group.suspects) {
      if (shows(seen, action, suspect.symptom)) return sighting(step, suspect.symptom, apart);
    }
  }
  return std::nullopt;
}

}  // namespace playprobe
