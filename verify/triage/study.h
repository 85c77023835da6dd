// The experiments that are made on one cause, once it is known.
#pragma once

#include <memory>

#include "playprobe/verify/search/backlog.h"
#include "playprobe/verify/triage/attribution.h"
#include "playprobe/verify/triage/budget.h"
#include "playprobe/verify/triage/chance.h"
#include "playprobe/verify/triage/effects.h"

namespace playprobe {

// An edit may have many effects and a fault few ways, so each effect is shrunk for less long.
inline constexpr double kWeightOfEffect = 0.3;

// How long each experiment may take. It is asked as the experiment begins.
struct Allowances {
  const Budget& budget;
  std::uint64_t step_budget = 0;  // The job's, if it has one.
  std::size_t waiting = 0;        // Other pieces of work.

  Allowance to_shrink(double weight = 1) const;
  Allowance to_test_chance(double weight = 1) const;
};

struct Study {
  std::vector<Finding> findings;
  std::vector<DistinctEffect> effects;  // Those of the findings that are changes, in their order.
  std::shared_ptr<const ChanceTest> chance;
  bool moves_chance = false;
  std::uint64_t effects_left_out = 0;  // For want of time.
  std::optional<Suspect> doubtful;
  std::vector<Suspect> faults;  // Of the new version alone, to be judged.
};

// What the cause's own script shows: a fault, a change, or only other luck.
Study study_first_effect(const TriageContext& context, const Cause& cause,
                         std::span<const Script> spares, const Allowances& allowances);

// Adds what else the cause does, by playing on from the new version's states without it.
void study_other_effects(Study& study, Hybrids& hybrids, const Cause& cause,
                         std::span<const Stretch> samples, const Allowances& allowances);

// For an opaque cause, whose effects are found by replay: its actions, and its test of chance.
Study study_opaque(Hybrids& hybrids, const Cause& cause, const Allowances& allowances);

// Adds what the test of chance has to say of a finding.
void add_odds(Finding& finding, const ChanceTest& chance);

}  // namespace playprobe
