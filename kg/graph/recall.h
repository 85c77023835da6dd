// What earlier runs learned, put to use: ways to get things, and where a new run should begin.
#pragma once

#include <string>
#include <vector>

#include "playprobe/kg/graph/claim.h"
#include "playprobe/kg/graph/graph.h"

namespace playprobe {

// The rules that tell what actions are for, without those of what may happen meanwhile.
std::vector<Rule> purposes(const MinedRules& mined);
// The rules that give an element or finish a task, the one with the shortest witness first.
std::vector<Rule> ways_to(const MinedRules& mined, const std::string& name);

// The elements that a text names, as the game spells them.
std::vector<std::string> elements_in(const MinedRules& mined,
                                     const std::vector<std::string>& texts);
std::vector<Edge> claimed_edges(const MinedRules& mined, const std::vector<Note>& notes);

// Adds the rules to plan by, and as openings the stored ways to them, the most in focus first.
void recall(Aims& aims, const MinedRules& mined);

}  // namespace playprobe
