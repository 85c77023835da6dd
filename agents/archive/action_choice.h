// Chooses each action of a stretch: one not yet tried here, one likely to do something, or the
// same again.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "playprobe/agents/archive/action_model.h"
#include "playprobe/agents/archive/dice.h"
#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/archive/tables.h"
#include "playprobe/agents/archive/words.h"
#include "playprobe/envs/hazards.h"

namespace playprobe {

enum class Style : std::uint8_t {
  kRoam,      // Gets somewhere: mostly actions that work, and a few of them above the others.
  kThorough,  // Tries every action in every state that it passes.
  kBlind,     // Any legal action, for games whose facts mislead or are missing.
  kRepeat,    // The same one, two or three actions, over and over.
};

class ActionChoice {
 public:
  ActionChoice(const Vocabulary& vocabulary, const Situation& situation, std::uint64_t seed);

  // Starts a stretch in the driver's present state.
  void begin(const Driver& driver, Style style);
  // Nothing if every action that came up is risky.
  std::optional<ActionId> choose(const Driver& driver);
  // The legal action at this place in a fixed order, or nothing if it is risky.
  std::optional<ActionId> in_order(const Driver& driver, std::uint32_t place) const;
  // Call after each step of the stretch.
  void learn(const Driver& driver);

 private:
  ActionId propose(const Driver& driver);
  std::optional<ActionId> untried(const Driver& driver, Hash where);
  ActionId promising(const Driver& driver);
  ActionId promising_phrase(const Driver& driver);
  ActionId any(const Driver& driver);
  float taste(ActionId action) const;
  void note_words(const Driver& driver);

  const Situation& situation_;
  Dice dice_;
  bool many_;
  ActionWords words_;
  ActionModel model_;
  Tally tried_{16};  // How far through the fixed order each state or context has got.
  Hazards crashes_;
  std::vector<ActionId> proven_;  // The actions that have had an effect.
  std::vector<bool> is_proven_;

  Style style_ = Style::kRoam;
  Hash tastes_ = 0;
  std::size_t start_ = 0;   // The length of the route when the stretch began.
  std::size_t period_ = 1;  // Of a repeat.
  Hash last_deed_ = 0;
  std::vector<WordId> topics_;  // Words that the game has used about the present state.
};

}  // namespace playprobe
