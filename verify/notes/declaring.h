// Decides which changes the notes declare. docs/explanation/verdicts.md gives the rules.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "playprobe/verify/notes/relevance.h"
#include "playprobe/verify/triage/finding.h"

namespace playprobe {

class Declarations {
 public:
  using Places = std::set<std::size_t>;  // Of notes.

  Declarations(const std::vector<Note>& notes, const Knowledge& knowledge);

  // Sets the finding's notes. If they declare only a part, it stays undeclared, and names the rest.
  void settle(Finding& finding) const;

 private:
  struct Declared {
    Places notes;
    std::set<std::string> undeclared;  // Facts that the notes do not account for.
  };

  Places where(auto wanted) const;
  Places covering(const Contrast& step, const std::string& fact) const;
  Places introducing(Side side, const Keys& keys) const;
  Places of_action(Side side, const std::string& action) const;
  Declared rule_on(const Contrast& step) const;
  Places earlier_causes(const Finding& finding, std::size_t steps) const;
  Places first_causes(Contrast step) const;
  bool is_own_change(const Contrast& step, const std::string& fact) const;
  void settle_actions(Finding& finding) const;
  void settle_step(Finding& finding) const;

  const Knowledge& knowledge_;
  std::vector<std::pair<std::size_t, Relevance>> claims_;
};

// The last step of a finding that both versions played to its end.
std::optional<Contrast> contrast_of(const Finding& finding, const Knowledge& knowledge);
// What a crash is about: its step, its message, and the same step where the other version survives.
Keys keys_of_fault(const Finding& finding, const Knowledge& knowledge);

}  // namespace playprobe
