// What earlier runs learned, put to use: ways to get things, and where a new run should begin.
#pragma once

#include <string>
#include <vector>

#include "playprobe/kg/claim.h"
#include "playprobe/kg/graph.h"

namespace playprobe {

// The rules that tell what actions are for, without those of what may happen meanwhile.
std::vector<Rule> purposes(const Lore& lore);
// The rules that give an element or finish a task, the one with the shortest witness first.
std::vector<Rule> ways_to(const Lore& lore, const std::string& name);

// The elements that a text names, as the game spells them.
std::vector<std::string> elements_in(const Lore& lore, const std::vector<std::string>& texts);
std::vector<Edge> claimed_edges(const Lore& lore, const std::vector<Note>& notes);

// Adds the rules to plan by, and as openings the stored ways to them, the most in focus first.
void recall(Aims& aims, const Lore& lore);

}  // namespace playprobe
