// One round of one worker's play, in the compact form in which the other version replays it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "playprobe/envs/driver.h"

namespace playprobe {

// The play is a forest: each branch starts at a reset or at a state reached earlier. All ids are
// those of the worker that played.
struct Recording {
  struct Move {
    ActionId action = 0;
    std::uint32_t changes = 0;  // How many entries of `facts` it has.
    Hash text = 0;
    Hash calls = 0;
    Hash kept = 0;  // The key of its route, if later branches may start here.

    void serialize(auto& archive) { archive(action, changes, text, calls, kept); }
  };
  struct Branch {
    Seed seed = 0;
    std::vector<ActionId> route;
    Hash key = 0;
    std::uint8_t mark = 0;
    std::uint32_t facts = 0;  // How many entries of `facts` describe its start.
    std::uint32_t moves = 0;  // How many entries of `moves` it has.
    std::map<std::uint32_t, std::vector<Fault>> faults;  // By moves made; 0 is a reset's.

    void serialize(auto& archive) { archive(seed, route, key, mark, facts, moves, faults); }
  };

  std::vector<Branch> branches;
  std::vector<Move> moves;
  std::vector<Fact> facts;
  std::vector<std::string> fact_names;
  std::vector<std::string> unlisted_actions;  // Free text, whose ids follow the listed actions'.

  void begin_branch(const Driver& driver, const std::vector<Fault>& faults) {
    const Route& route = driver.route();
    const auto start = driver.now().facts.all();
    branches.push_back({route.seed,
                        route.actions,
                        route.key,
                        route.mark,
                        static_cast<std::uint32_t>(start.size()),
                        0,
                        {}});
    facts.insert(facts.end(), start.begin(), start.end());
    if (!faults.empty()) branches.back().faults[0] = faults;
  }

  void add_move(const Driver& driver, const std::vector<Fault>& faults) {
    for (const FactChange& change : driver.changes()) facts.push_back({change.id, change.after});
    moves.push_back(
        {driver.route().actions.back(), static_cast<std::uint32_t>(driver.changes().size()),
         hash_text(driver.now().text), driver.vocabulary().code.digest(driver.now().trace), 0});
    Branch& branch = branches.back();
    ++branch.moves;
    if (!faults.empty()) branch.faults[branch.moves] = faults;
  }

  void mark_kept(const Route& route) {
    if (!branches.empty() && branches.back().moves > 0) moves.back().kept = route.key;
  }

  // Roughly, in bytes.
  std::size_t size() const { return (facts.size() + moves.size()) * sizeof(Fact); }

  void serialize(auto& archive) { archive(branches, moves, facts, fact_names, unlisted_actions); }
};

}  // namespace playprobe
