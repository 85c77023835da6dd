// Something that a job has confirmed in a fresh process, with all that its scenario needs.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "playprobe/verify/mismatch.h"
#include "playprobe/verify/sighting.h"

namespace playprobe {

struct Finding {
  std::string id;
  std::string kind;  // "crash", "hang", "invariant", "softlock" or "change"
  std::string summary;
  std::string detail;
  bool in_both = false;  // A fault that the old version has too.
  // Seen only after the versions had already parted, so possibly an effect of another finding.
  bool after_other_change = false;

  // Where the two versions' calls first part on the last step, if they do.
  std::vector<std::string> fork;

  // The notes that declare it, by their place. With none it is undeclared.
  std::set<std::size_t> notes;

  Script script;
  Symptom symptom;
  bool drift = false;                 // See Group.
  std::set<std::string> all_actions;  // Those that show it.
  Both<Episode> episodes;             // Of the script.
  // For a fault of both that no one script was found to give in both: the old version's way to it.
  std::optional<Script> old_script;
  // What the old version shows after the script, and the new one does not.
  std::vector<Difference> facts;  // Old value first.
  std::optional<std::string> text;
  std::map<std::string, bool> actions;
  std::map<std::string, bool> legal;
  std::optional<std::string> fault;

  // What a scenario must be told so that it passes on the old version for no other reason.
  std::optional<std::uint32_t>
      unavailable_step;  // Counted from 0; the old version stops before it.
  std::vector<std::string> other_invariants;
  std::vector<std::string> unshown_facts;
};

// The episodes are those of the sighting's script. With one version, the old one's is empty.
Finding make_finding(const Group& group, const Sighting& sighting, const Both<Episode>& episodes);
// For a group of kLoneAction, whose scenario is a reset.
Finding make_finding(const Group& group, const Both<Episode>& resets);

// "3fa9c1"
std::string short_id(Hash id);
// "`a`, `b`, `c` and 4 more"
std::string list_names(const std::set<std::string>& names);

// What a suspect looked like, for one that did not replay.
std::string describe(const Symptom& symptom);

}  // namespace playprobe
