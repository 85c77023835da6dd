// The graph's triples that follow from mined rules and from claims.
#pragma once

#include <vector>

#include "playprobe/kg/graph/claim.h"
#include "playprobe/kg/graph/edge.h"
#include "playprobe/kg/graph/glossary.h"

namespace playprobe {

std::vector<Edge> triples_of(const MinedRules& mined);
// They are "claimed" or "denied". The names are the game's where it has them.
std::vector<Edge> triples_of(const Claim& claim, const Glossary& glossary);

// What a fact counts: "stone sword" for `inventory.stone_sword`, "furnace fuel" for `furnace.fuel`.
std::string thing_of(const std::string& fact, const MinedRules& mined);

// Whether a rule tells what an action is for, and not what may happen meanwhile.
bool is_purpose(const Rule& rule, const std::set<std::string>& restless);

}  // namespace playprobe
