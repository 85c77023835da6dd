// Turns text into play: an operand, a constant of the source, or what the game printed.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "playprobe/agents/archive/tables.h"
#include "playprobe/kg/rules/miner.h"
#include "playprobe/runtime/random.h"

namespace playprobe {

class Phrases {
 public:
  struct Message {
    std::string text;
    Seed seed = 0;
  };

  Phrases(const Naming& naming, Random& random) : naming_(naming), random_(random) {}

  // Keeps the messages that could be entered.
  void observe(const Driver& driver);
  // One that has seldom been asked for, or nothing.
  const Message* message();

  // One way to enter a text, or a part of it: word by word, sign by sign, or as free text. Actions
  // worded like `example` are preferred. Empty if there is none.
  std::vector<ActionId> enter(const std::string& text, std::optional<ActionId> example);
  // The action with one text in the place of another, if the game takes that.
  std::optional<ActionId> substitute(ActionId action, const std::string& from,
                                     const std::string& to);

 private:
  // An action is a verb and then its last word: "say ash", "press_7", or just "north".
  struct Wording {
    Hash verb = 0;
    ActionId action = 0;
  };
  struct Heard {
    Message message;
    std::uint32_t asked = 0;
    std::uint32_t words = 0;  // In a row, that name actions of one verb.
  };

  void read_actions();
  std::vector<const std::vector<Wording>*> words_in(const std::string& text) const;
  std::vector<ActionId> typed(const std::string& text, std::optional<ActionId> example);
  std::optional<ActionId> action_named(const std::string& name);

  const Naming& naming_;
  Random& random_;
  std::unordered_map<std::string, std::vector<Wording>> by_last_word_;
  std::vector<Hash> verbs_;  // By action.
  std::deque<Heard> heard_;
  SeenKeys texts_{18};
};

}  // namespace playprobe
