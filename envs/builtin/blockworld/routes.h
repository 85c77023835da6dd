// Finds the cheapest way across a realm, walking or digging.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "playprobe/envs/builtin/blockworld/state.h"

namespace playprobe::blockworld {

// The owned item that breaks a block soonest. If none can, the best of the right kind, to be
// refused with.
Item tool_for(const Rules& rules, const View& view, Block block);

using Route = std::vector<Key>;
// Whether a square, with this block on it, is what a route is after.
using Goal = std::function<bool(Square, Block)>;

// The ways to go, square by square, to the nearest goal. The last is only a way to face. It crosses
// no shaft or portal, digs only where that saves key presses, and avoids mobs and fixtures.
std::optional<Route> find_route(const Rules& rules, const State& state, const World& world,
                                const Goal& goal);

}  // namespace playprobe::blockworld
