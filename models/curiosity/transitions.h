// The steps that curiosity learns from.
#pragma once

#include "playprobe/models/networks/network.h"

namespace playprobe {

// Steps among stored rows. Each goes from a listed row to the one `stride` later.
struct Transitions {
  Inputs from;
  std::uint32_t stride = 0;
  // By stored row.
  const std::uint32_t* actions = nullptr;
  const std::uint8_t* ended = nullptr;  // Then what follows is a reset, and teaches nothing.
};

}  // namespace playprobe
