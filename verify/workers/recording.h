// Play of the new version, in the compact form in which a hybrid replays it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

struct Move {
  ActionId action = 0;
  std::uint32_t changes = 0;  // How many entries of its branch's `facts` it has.
  Hash text = 0;
  Hash legal = 0;     // Afterwards; see MaskedGame::legal_digest.
  bool kept = false;  // Later branches may start here.

  void serialize(auto& archive) { archive(action, changes, text, legal, kept); }
};

// A stretch of play from a reset, or from a state that was reached earlier.
struct Branch {
  Seed seed = 0;
  std::vector<ActionId> route;  // To its start.
  // The first stands for the start: it has no action, and all facts are its changes.
  std::vector<Move> moves;
  std::vector<Fact> facts;
  std::map<std::uint32_t, std::vector<Fault>> faults;  // By move, as are the snapshots.
  std::map<std::uint32_t, std::string> snapshots;
  std::vector<std::uint32_t> edits;  // Those whose lines ran.
  std::vector<std::uint32_t> edits_at_reset;

  std::size_t steps() const { return moves.size() - 1; }
  std::size_t bytes() const {
    std::size_t total = sizeof(Branch) + route.size() * sizeof(ActionId) +
                        moves.size() * sizeof(Move) + facts.size() * sizeof(Fact);
    for (const auto& [move, snapshot] : snapshots) total += snapshot.size();
    return total;
  }

  void serialize(auto& archive) {
    archive(seed, route, moves, facts, faults, snapshots, edits, edits_at_reset);
  }
};

// What the ids of the worker that played stand for, besides the game's listed actions.
struct RecordedNames {
  std::vector<std::string> facts;
  std::vector<std::string> unlisted_actions;

  void serialize(auto& archive) { archive(facts, unlisted_actions); }
};

struct Recording {
  RecordedNames names;
  std::vector<Branch> branches;

  void serialize(auto& archive) { archive(names, branches); }
};

}  // namespace playprobe
