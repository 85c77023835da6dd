// What play has taught about both versions, for reading notes and findings by.
#pragma once

#include <set>
#include <string>

#include "playprobe/kg/graph/claim.h"
#include "playprobe/kg/graph/glossary.h"
#include "playprobe/verify/oracles/symptom.h"

namespace playprobe {

// One step of an episode, with the things that it is about.
struct Moment {
  std::string action;  // Empty for the reset.
  NamedFacts before;
  NamedFacts after;
  std::string text;
  Hash calls = 0;

  Keys named;   // By the action, the text, and the facts that it changed.
  Keys around;  // By text facts, by what the action needed, and by code that seldom runs.
  Keys held;    // By the facts that were not zero.

  bool moves(const std::string& fact) const;
  double delta(const std::string& fact) const;  // 0 for a text.
};

// The same action in both versions.
struct Contrast {
  explicit Contrast(Both<Moment> both);

  bool both_move(const std::string& fact) const {
    return moments[kOld].moves(fact) && moments[kNew].moves(fact);
  }

  Both<Moment> moments;
  std::set<std::string> gaps;  // The facts to which they did different things.
  Keys named;                  // In either.
  Keys context;                // Named or around, in either.
  std::string odd_lines;       // Those that only one printed.
};

class Knowledge {
 public:
  explicit Knowledge(Both<MinedRules> both);

  const MinedRules& mined(Side side) const { return mined_[side]; }
  const Glossary& words() const { return words_; }
  const std::set<std::string>& restless(Side side) const { return mined_[side].restless; }
  // Whether no name or line of the other version speaks of it.
  bool only_in(Side side, const std::string& key) const;

  Moment moment(Side side, const Episode& episode, std::size_t step) const;
  // The things in a rule's action and effects, and with `needs`, in what it needs.
  Keys keys_of(const Rule& rule, bool needs) const;
  Keys keys_of(const std::string& fact, const Literal& value) const;
  // The things that a phrase of a note names. Nothing if it may well mean one that the game lacks.
  Keys subject(const std::string& phrase) const;

  // Whether the rules of `side` rule out what `moment`, of either version, did to a fact.
  bool surprises(Side side, const Moment& moment, const std::string& fact) const;
  // Whether some rule of `side` has that as what the action mostly does to the fact.
  bool is_usual(Side side, const Moment& moment, const std::string& fact) const;
  // Whether a fact ended at the edge of its range, which may have cut the amount short.
  bool capped(Side side, const Moment& moment, const std::string& fact) const;

 private:
  Both<MinedRules> mined_;
  Glossary words_;
  Both<Keys> shown_;
};

bool is_signal(const std::string& fact);  // The reward, or the end of the episode.
bool about_equal(double a, double b);

}  // namespace playprobe
