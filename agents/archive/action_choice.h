// Chooses each action of a stretch: one not yet tried here, one likely to do something, or the
// same again.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "playprobe/agents/archive/action_model.h"
#include "playprobe/agents/archive/move_model.h"
#include "playprobe/agents/archive/situation.h"
#include "playprobe/agents/archive/tables.h"
#include "playprobe/agents/archive/words.h"
#include "playprobe/envs/core/hazards.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

enum class Style : std::uint8_t {
  kRoam,      // Gets somewhere: mostly actions that work, and a few of them above the others.
  kThorough,  // Tries every action in every state that it passes.
  kBlind,     // Any legal action, for games whose facts mislead or are missing.
  kRepeat,    // The same one, two or three actions, over and over.
};

// How to play a stretch.
struct PlayStyle {
  Style style = Style::kRoam;
  std::size_t period = 0;  // If set, a repeat goes on with this many of the actions that led here.
  std::optional<Place> goal = std::nullopt;  // Roaming leans towards it until it gets there.
};

class ActionChoice {
 public:
  ActionChoice(const Vocabulary& vocabulary, const Situation& situation, std::uint64_t seed);

  std::size_t actions() const { return is_proven_.size(); }
  // Starts a stretch in the driver's present state.
  void begin(const Driver& driver, const PlayStyle& style);
  // Whether a thorough stretch has nothing left to try in the present state.
  bool all_tried(const Driver& driver);
  // Nothing if every action that came up is risky.
  std::optional<ActionId> choose(const Driver& driver);
  // The legal action at this place in a fixed order, or nothing if it is risky.
  std::optional<ActionId> in_order(const Driver& driver, std::uint32_t place) const;
  // Call after each step of the stretch.
  void learn(const Driver& driver);

 private:
  std::size_t legal_count(const Driver& driver) const;
  ActionId roam(const Driver& driver);
  ActionId propose(const Driver& driver);
  std::optional<ActionId> untried(const Driver& driver, Hash where);
  Hash here(const Driver& driver) const;
  ActionId promising(const Driver& driver);
  ActionId promising_phrase(const Driver& driver);
  ActionId any(const Driver& driver);
  std::optional<ActionId> opportunity(const Driver& driver) const;
  void judge_aftermath(ActionId action);
  float taste(ActionId action) const;
  void note_words(const Driver& driver);

  const Situation& situation_;
  Random random_;
  bool many_;
  ActionWords words_;
  ActionModel model_;
  MoveModel move_model_;
  Tally tried_{16};  // How far through the fixed order each state or context has got.
  Hazards crashes_;
  std::vector<ActionId> proven_;  // The actions that have had an effect.
  std::vector<bool> is_proven_;
  std::vector<float> aftermath_;  // How often, once an action has worked, another soon does.

  Style style_ = Style::kRoam;
  Hash tastes_ = 0;
  Place place_{};
  std::optional<Place> goal_;
  std::size_t start_ = 0;            // The length of the route when the stretch began.
  std::size_t period_ = 1;           // Of a repeat.
  std::optional<ActionId> suspect_;  // The last action that worked, and the steps since.
  int stalled_ = 0;
  std::vector<WordId> topics_;  // Words that the game has used about the present state.
};

}  // namespace playprobe
