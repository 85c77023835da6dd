// Something that a job has confirmed, with all that its scenario needs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "playprobe/verify/oracles/mismatch.h"
#include "playprobe/verify/oracles/symptom.h"
#include "playprobe/verify/triage/measurement.h"
#include "playprobe/verify/workers/matches.h"

namespace playprobe {

// Edits, by their place in the update, rising.
using EditSet = std::vector<std::uint32_t>;

// How often something happens without an edit and with it, and the test that told the two apart.
struct Rates {
  std::string event;
  Both<double> rate{};
  std::uint64_t tries = 0;  // In the new version.
  Seed first_seed = 0;
  std::uint32_t trials = 0;
  double log_e_value = 0;
};

// What one step does without an edit and with it.
struct StepEffect {
  struct Change {
    std::string fact;
    Literal before;
    Both<Literal> after;
  };

  std::string action;
  std::vector<Change> facts;
  std::vector<std::string> moved;  // The other facts that it changes, alike on both sides.
  Both<std::string> text;
  Both<std::set<std::string>> lone_actions;  // Listed, or allowed afterwards, on that side alone.
  std::string fixed_fault;
  bool any_action = false;
};

// A statistic of the first so many blocks of matches, which tells the versions apart.
struct BalanceTest {
  Lineup lineup;
  std::uint32_t blocks = 0;
  Statistic statistic;
  Both<double> value{};
};

// The seconds of the script's last step, or the megabytes that so many steps of random play add.
struct Cost {
  Both<double> amount{};
  std::uint64_t random_steps = 0;
};

// A fault, or one effect of an edit. The report makes one finding of an edit's effects.
struct Finding {
  std::string id;    // From what it shows. The report names the findings of an edit by that edit.
  std::string kind;  // As in the report, such as "crash" or "change".
  std::string summary;
  std::string detail;
  EditSet edits;         // The fewest whose undoing removes it. None if that could not be tried.
  bool in_both = false;  // A fault that the old version has too.
  // The old version's play of the script differs before its last step.
  bool after_other_change = false;
  // The scenario passes with `edits` undone, but other edits keep it from doing so on the old
  // version.
  bool needs_undo = false;
  // The notes whose words declare it, by their place. Only for an edit that has no words itself.
  std::set<std::size_t> notes;
  Script script;
  Symptom symptom;
  bool by_chance = false;             // Each side does at other times what the other does here.
  std::set<std::string> all_actions;  // Those that show it.
  Both<Episode> episodes;             // Of the script, without the edits and with them.
  StepEffect effect;
  std::optional<Rates> rates;
  std::optional<BalanceTest> balance;
  std::optional<Cost> cost;
  std::optional<std::string> saved;  // See PlayRequest for these two.
  std::optional<std::uint32_t> reload_after;
  std::vector<Measurement> measurements;
  // For a fault of both that no one script was found to give in both: the old version's way to it.
  std::optional<Script> old_script;

  // What the old version shows after the script, and the new one does not.
  std::vector<Difference> facts;      // Old value first.
  Both<std::set<std::string>> nones;  // Those of the `facts` that are None.
  std::optional<std::string> text;
  std::map<std::string, bool> actions;
  std::map<std::string, bool> legal;
  std::optional<std::string> fault;
  // What must hold after the script, if that can be played at all. Facts in a sum have " + "
  // between.
  std::map<std::string, double> at_least;
  std::map<std::string, double> at_most;
  std::set<std::string> can_finish;

  // What a scenario must be told so that it passes on the old version for no other reason.
  std::optional<std::uint32_t> unavailable_step;  // Counted from 0; the old one stops before it.
  std::vector<std::string> other_invariants;
  std::vector<std::string> unshown_facts;
  std::string unmasked;  // A mask of text that the scenario has to do without.
};

// A suspect that did not become a finding.
struct Unconfirmed {
  std::string summary;
  std::string reason;
  Script script;
};

// "3fa9c1"
std::string short_id(Hash id);
// "a, b, c and 4 more"
std::string list_few(std::vector<std::string> items, std::string_view separator = ", ");
// "`a`, `b`, `c` and 4 more"
std::string list_names(const std::set<std::string>& names);
// Whether the finding's `at_least` and `at_most` let this play of its script pass.
bool is_within_bounds(const Finding& finding, const Episode& episode);
// The invariants that break in these episodes, but for the one that has this signature.
std::vector<std::string> other_invariants(const Both<Episode>& episodes,
                                          const std::string& signature);

}  // namespace playprobe
