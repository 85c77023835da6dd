// Scores play against a built-in game's answer key. What it counts is shown to no agent or oracle.
#pragma once

#include <array>
#include <atomic>
#include <regex>
#include <span>
#include <unordered_map>

#include "playprobe/envs/builtin/answer_key.h"
#include "playprobe/envs/core/script.h"

namespace playprobe {

// It lies in a file that every worker of a run maps.
struct Scoreboard {
  std::atomic<std::uint64_t> bugs;      // Those that fired, by their place in the key.
  std::atomic<std::uint64_t> elements;  // Those that were met, likewise.
  std::atomic<std::uint64_t> steps;
  std::atomic<std::uint64_t> steps_on_elements;
  std::array<std::atomic<std::uint64_t>, 64> first_steps;  // On which each bug fired.
};

template <class Spec, class Bug>
struct AnswerKey {
  std::span<const UpdatedElement> elements;
  std::span<const PlantedBug<Bug>> bugs;

  class Refereed final : public Game {
   public:
    Refereed(const AnswerKey& key, int version, Vocabulary& vocabulary, Scoreboard& tally)
        : key_(key),
          game_(Spec::rules(version, kAllBugs), Controls::kCommands, vocabulary),
          tally_(tally) {
      for (const UpdatedElement& element : key.elements) {
        patterns_.emplace_back(std::string(element.log_pattern));
      }
    }

    void reset(Seed seed, Outcome& outcome) override { game_.reset(seed, outcome); }
    void step(ActionId action, Outcome& outcome) override {
      try {
        game_.step(action, outcome);
      } catch (const GameCrash&) {
        count(outcome.text);
        throw;
      }
      count(outcome.text);
    }
    std::optional<std::string> snapshot() override { return game_.snapshot(); }
    void restore(std::string_view snapshot, Outcome& outcome) override {
      game_.restore(snapshot, outcome);
    }
    void film(std::vector<Frame>* frames) override { game_.film(frames); }

   private:
    void count(std::string_view text) {
      std::uint64_t met = 0;
      for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        met |= elements_in(text.substr(start, end - start));
      }
      tally_.elements |= met;
      ++tally_.steps;
      if (met != 0) ++tally_.steps_on_elements;
      for (std::size_t i = 0; game_.fired() != kNoBugs && i < key_.bugs.size(); ++i) {
        if ((game_.fired() & bit_of(key_.bugs[i].bug)) == 0) continue;
        const std::uint64_t bit = std::uint64_t{1} << i;
        if ((tally_.bugs.fetch_or(bit) & bit) == 0) tally_.first_steps.at(i) = tally_.steps.load();
      }
    }

    std::uint64_t elements_in(std::string_view line) {
      const auto [known, added] = lines_.try_emplace(hash_text(line));
      for (std::size_t i = 0; added && i < patterns_.size(); ++i) {
        if (std::regex_search(line.begin(), line.end(), patterns_[i])) {
          known->second |= std::uint64_t{1} << i;
        }
      }
      return known->second;
    }

    AnswerKey key_;
    FlatGame<Spec> game_;
    Scoreboard& tally_;
    std::vector<std::regex> patterns_;
    std::unordered_map<Hash, std::uint64_t> lines_;
  };

  // The places of the bugs of that symptom without which a finding's scenario would end otherwise.
  // Any bug can show as a change, in one of the facts that the finding names, or else in the text.
  std::vector<std::size_t> bugs_shown(int version, const Script& script, Showing symptom,
                                      const std::vector<std::string>& facts) const {
    const auto ending = [&](BugSet planted) {
      Vocabulary names;
      const auto game = game_with<Spec>(version, planted, Controls::kCommands, names);
      Outcome last;
      if (!play(*game, names, script, last)) return std::vector<std::string>{"crash"};
      if (symptom == Showing::kCrash) return std::vector<std::string>();
      if (symptom == Showing::kInvariant) return last.broken;
      std::vector<std::string> shown{facts.empty() ? last.text : ""};
      for (const std::string& fact : facts) {
        shown.push_back(to_string(last.facts.literal(names.facts.intern(fact))));
      }
      return shown;
    };
    const auto with_all = ending(kAllBugs);
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < bugs.size(); ++i) {
      if (symptom != Showing::kChange && symptom != bugs[i].symptom) continue;
      if (ending(kAllBugs & ~bit_of(bugs[i].bug)) != with_all) shown.push_back(i);
    }
    return shown;
  }

  // Adds the script to the tally, and returns its key presses.
  std::size_t rehearse(int version, const Script& script, Scoreboard& tally) const {
    Vocabulary names;
    Refereed game(*this, version, names, tally);
    std::vector<Frame> frames;
    game.film(&frames);
    Outcome last;
    play(game, names, script, last);
    return frames.size() - 1;
  }

 private:
  // As far as its actions are legal. False if the game crashed.
  static bool play(Game& game, const Vocabulary& names, const Script& script, Outcome& now) {
    game.reset(script.seed, now);
    try {
      for (const std::string& name : script.actions) {
        const auto action = names.actions.find(name);
        if (!action || now.over() || !now.allows(*action)) break;
        game.step(*action, now);
      }
    } catch (const GameCrash&) {
      return false;
    }
    return true;
  }
};

}  // namespace playprobe
