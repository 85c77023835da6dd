// A game whose words are swapped for each other, to show that no result leans on what they mean.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "playprobe/envs/core/game.h"

namespace playprobe {

using WordSwaps = std::map<std::string, std::string, std::less<>>;

class Scrambled final : public Game {
 public:
  // All instances of `game` share `own`, so that its ids can be those of `shown`.
  Scrambled(std::unique_ptr<Game> game, std::shared_ptr<Vocabulary> own, WordSwaps swaps,
            Vocabulary& shown)
      : own_(std::move(own)), game_(std::move(game)), swaps_(std::move(swaps)), shown_(shown) {
    for (const std::string& action : own_->actions.all()) shown.actions.intern(swapped(action));
    shown.listed_actions = own_->listed_actions;
    shown.origin = own_->origin;
    show_names();
  }

  void reset(Seed seed, Outcome& outcome) override {
    game_->reset(seed, outcome);
    show(outcome);
  }
  void step(ActionId action, Outcome& outcome) override {
    try {
      game_->step(action, outcome);
    } catch (const GameCrash&) {
      show_names();
      throw;
    }
    show(outcome);
  }
  std::optional<std::string> snapshot() override { return game_->snapshot(); }
  void restore(std::string_view snapshot, Outcome& outcome) override {
    game_->restore(snapshot, outcome);
    show(outcome);
  }

 private:
  std::string swapped(std::string_view text) const {
    std::string result;
    while (!text.empty()) {
      const std::string_view word = text.substr(
          0, std::max<std::size_t>(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz"), 1));
      const auto found = swaps_.find(word);
      result += found == swaps_.end() ? word : found->second;
      text.remove_prefix(word.size());
    }
    return result;
  }

  void show_names() {
    for (auto id = shown_.facts.size(); id < own_->facts.size(); ++id) {
      shown_.facts.intern(swapped(own_->facts[id]));
    }
    for (auto id = shown_.tasks.size(); id < own_->tasks.size(); ++id) {
      shown_.tasks.intern(swapped(own_->tasks[id]));
    }
    if (shown_.code.call_paths().size() < own_->code.call_paths().size()) shown_.code = own_->code;
  }

  void show(Outcome& outcome) {
    show_names();
    outcome.text = swapped(outcome.text);
    std::swap(outcome.facts, facts_);
    outcome.facts.clear();
    for (const auto& [id, value] : facts_.all()) {
      value.is_text()
          ? outcome.facts.set_text(id, swapped(std::get<std::string>(facts_.literal(id))))
          : outcome.facts.set(id, value);
    }
  }

  std::shared_ptr<Vocabulary> own_;
  std::unique_ptr<Game> game_;
  WordSwaps swaps_;
  Vocabulary& shown_;
  Facts facts_;
};

}  // namespace playprobe
