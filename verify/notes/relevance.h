// Whether a claim speaks of a step's element, and of the kind of change that the step shows.
#pragma once

#include <string>

#include "playprobe/verify/notes/knowledge.h"

namespace playprobe {

class Relevance {
 public:
  Relevance(const Claim& claim, const Knowledge& knowledge);

  const Claim& claim() const { return claim_; }
  const Keys& subject() const { return subject_; }
  const Keys& object() const { return object_; }
  const Keys& verb() const { return verb_; }
  const Keys& names() const { return names_; }  // All that it has.
  bool testable() const { return !cosmetic_ && (!subject_.empty() || !names_.empty()); }

  // Whether most of what it names is among these.
  bool is_about(const Keys& keys) const;
  // For a number: whether it could be an amount that is added to this fact.
  bool measures(const std::string& fact, double amount) const;
  bool names_unit_of(const std::string& fact) const;
  // False if its verb is one of the game's, and not this action's.
  bool may_be_done_by(const std::string& action) const;
  bool says(double was, double is) const;

  // Whether it declares what the versions did differently to a fact.
  bool covers(const Contrast& step, const std::string& fact) const;
  bool covers_text(const Contrast& step) const;
  // The same for an action being legal in one version only, given the things that it concerns.
  bool covers_legality(const Keys& keys) const;

 private:
  bool number_covers(const Contrast& step, const std::string& fact) const;
  bool explains_refusal(const Contrast& step, const std::string& fact) const;
  bool is_unaffordable(const Contrast& step) const;
  bool covers_vaguely(const Contrast& step, const std::string& fact, const Keys& gap) const;
  bool is_time_lost(const Contrast& step) const;
  bool has_its_measure(const std::string& fact) const;
  bool has_verb(const Contrast& step) const;

  const Claim& claim_;
  const Knowledge& knowledge_;
  Keys subject_;
  Keys object_;
  Keys verb_;
  Keys names_;
  Keys fact_names_;
  bool cosmetic_;
};

}  // namespace playprobe
