// Works out, without playing, whether some trades add up to something for nothing.
#pragma once

#include <functional>
#include <span>

#include "playprobe/verify/oracles/books.h"

namespace playprobe {

// How often to make each trade, so that nothing is less afterwards and something that `counts` is
// more. Empty if there is no such loop of at most `most_steps`.
std::vector<std::uint32_t> profitable_loop(std::span<const Deal> trades,
                                           const std::function<bool(const std::string&)>& counts,
                                           std::uint32_t most_steps);

}  // namespace playprobe
