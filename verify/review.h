// The record of which groups of suspects have been judged, and with what result.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "playprobe/verify/determinism.h"
#include "playprobe/verify/judge.h"

namespace playprobe {

// A suspect that did not become a finding.
struct Unconfirmed {
  std::string summary;
  std::string reason;
  Script script;
};

class Review {
 public:
  Review(Team& team, Determinism& determinism, Evidence& evidence, const Control& control);

  void set_actions(const std::vector<std::string>& actions);

  // Confirms one new group without shrinking it, so that a game which does not repeat is found out
  // early.
  void spot_check();
  // Judges every group that is new or has a simpler script, sharing `seconds` among them for
  // shrinking. Past `overtime` more the rest wait, once there is a finding, and if there was any
  // overtime they are listed as unconfirmed.
  void judge_all(double seconds, double overtime);
  bool pending() const;

  std::vector<Finding> findings() const;
  const std::vector<Unconfirmed>& unconfirmed() const { return unconfirmed_; }
  // How many groups there was no time for.
  std::uint64_t unjudged() const { return unjudged_; }

 private:
  struct Case {
    Hash basis = 0;  // Of the suspects it was judged on.
    bool shrunk = false;
    std::optional<Finding> finding;
    std::optional<Suspect> best;
  };

  bool needs_judging(const Group& group) const;
  bool found_something() const;
  void forget_unconfirmed_changes();
  void judge(const Group& group, const std::function<bool(std::uint64_t)>& out_of_budget,
             bool shrunk);
  void set_aside(const Suspect& suspect, const std::string& reason);

  Team& team_;
  Determinism& determinism_;
  Evidence& evidence_;
  const Control& control_;
  std::vector<std::string> shortcuts_;
  std::map<Hash, Case> cases_;
  std::vector<Unconfirmed> unconfirmed_;
  std::uint64_t unjudged_ = 0;
  int reconsidered_ = 0;
  bool regime_changed_ = false;
};

}  // namespace playprobe
