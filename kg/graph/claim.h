// What patch notes say, and what else is known of an update before it is played.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "playprobe/kg/rules/rule.h"

namespace playprobe {

// docs/reference/notes.md gives the meaning of each field.
struct Claim {
  enum class Kind : std::uint8_t {
    kAdded,
    kRemoved,
    kCanNow,
    kDoesNow,
    kNoLonger,
    kNumber,
    kCrashFixed,
    kChanged,
    kDetail
  };
  enum class Measure : std::uint8_t {
    kNone,
    kCost,
    kGain,
    kDamage,
    kHealth,
    kTime,
    kChance,
    kLimit,
    kPay
  };

  Kind kind = Kind::kChanged;
  std::string text;
  std::string subject;
  std::string verb;
  std::string object;
  Measure measure = Measure::kNone;
  std::optional<double> was;
  std::optional<double> is;
  int direction = 0;
  bool of_new_thing = false;
  std::optional<double> by;
  std::optional<double> times;
  // For a range, its upper ends. `was` and `is` are then the lower ones.
  std::optional<double> was_high;
  std::optional<double> is_high;
  bool at_start = false;  // It is about what a fact is after a reset.
  std::string condition;  // If it holds only sometimes, only its own edits can tell.

  // What its words speak of.
  std::string looks;       // Those for looks and sound, which may yet be things in this game.
  std::string fact_names;  // What games call a fact of its measure.
  bool of_wording = false;
  bool of_score = false;
  bool of_speed = false;
  // That a number may now go where it never did.
  bool of_floor = false;  // As by debt.
  bool of_cap = false;
  bool of_sum = false;  // As by a fee.

  // The edits that it is about, rising, where its words or the user's marker leave no doubt.
  std::vector<std::uint32_t> edits;
  bool named_in_edits = false;  // Their code names its subject, which play then need not.
  bool has_no_edit = false;     // No edit has its new number, or could have added its thing.

  // Its kind does not say whether something came or went.
  bool is_vague() const { return kind == Kind::kChanged || kind == Kind::kDoesNow; }
};

struct Note {
  std::string text;
  std::vector<Claim> claims;
  std::vector<std::string> hints;  // Elements that an LLM saw in it. They aim, and decide nothing.
};

// A condition that play has to get past.
struct Guard {
  SourceLines lines;
  SourceLines called;  // Those of the functions that it calls.

  void serialize(auto& archive) { archive(lines, called); }
};

// Code that play should run.
struct CodeTarget {
  SourceLines lines;  // Any one will do.
  // For each way into it, the conditions on that way, the last first.
  std::vector<std::vector<Guard>> guards;
  bool edited = false;

  void serialize(auto& archive) { archive(lines, guards, edited); }
};

// Where to look first.
struct Aims {
  std::map<std::string, float> focus;  // Text, and how much the things that it names matter.
  std::map<std::string, std::set<std::uint32_t>> changed_lines;  // By file.
  std::set<std::string> changed_functions;
  std::vector<Rule> known;       // From earlier runs. They may no longer hold.
  std::vector<Script> openings;  // Played first. Actions that are not legal are skipped.
  std::vector<Script> deepest;   // Of earlier runs. Played now and then, from the first on.
  bool planning = true;          // Otherwise the openings are all that is played.
  // Of planned play, the share for which getting far matters more than testing what is near.
  float pioneering = 0.1F;
  bool shortcuts = false;  // Much shorter ways to functions are wanted too.
  std::vector<CodeTarget> targets;
  std::vector<CodeTarget> old_targets;  // For the old version, in a comparison.
  std::vector<std::string> constants;   // Of the source, which may be what has to be entered.

  void serialize(auto& archive) {
    archive(focus, changed_lines, changed_functions, known, openings, deepest, planning, pioneering,
            shortcuts, targets, old_targets, constants);
  }
};

}  // namespace playprobe
