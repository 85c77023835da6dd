// Turns a group of suspects into a finding: plays it from a reset, shrinks it, and confirms it in a
// fresh process. One false alarm costs more trust than one miss.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "playprobe/envs/shrinker.h"
#include "playprobe/verify/finding.h"
#include "playprobe/verify/team.h"

namespace playprobe {

struct Ruling {
  std::optional<Finding> finding;
  std::optional<Suspect> best;  // What the finding was shrunk to.
  std::vector<Suspect> unreplayed;
  // Of those, a script that showed it once and then not again, or else the first that never did.
  std::optional<Script> doubtful;
};

class Judge {
 public:
  Judge(Team& team, const Evidence& evidence, const std::vector<std::string>& shortcuts);

  // Shrinks until `out_of_budget`, which is told the steps played for this group so far.
  Ruling rule(const Group& group, const std::function<bool(std::uint64_t)>& out_of_budget);

 private:
  struct Trial {
    Sighting sighting;
    std::vector<Hash> states;
  };

  Episode play(Side side, const Script& script, bool leads);
  std::optional<Trial> attempt(const Group& group, Side lead, const Script& script);
  std::optional<Trial> choose(const Group& group, Ruling& ruling);
  int rank(const Sighting& sighting) const;
  std::optional<Finding> confirm(const Group& group, const Sighting& sighting);

  Team& team_;
  Spotter spotter_;
  const std::vector<std::string>& shortcuts_;
  std::uint64_t steps_ = 0;
  std::optional<Script> old_way_;  // To the fault being judged, if the old version has it.
};

}  // namespace playprobe
