// What counts as a fault in one version on its own: a crash, a hang or a broken invariant.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/envs/core/episode.h"

namespace playprobe {

// Numbers in the invariant's name are left out of the signature: "hp is -2" is "hp is -3".
Fault invariant_fault(const std::string& invariant);

// The faults of the driver's last step or reset. An invariant counts only when it breaks, so that
// one which stays broken does not hide the rest of the episode.
std::vector<Fault> faults_of(const Driver& driver);
// The same for a step of an episode.
std::vector<Fault> faults_of(const Episode& episode, std::size_t step);

// What went wrong, without where: "KeyError".
std::string failure_of(const Fault& fault);

// Whether `others` has this fault. The same failure in another place counts, so that moving faulty
// code does not make its fault new.
bool shared(const Fault& fault, std::span<const Fault> others);
// Its signature, and for a hang, which has none of its own, the function that it was stopped in.
std::string identity_of(const Fault& fault);
// Whether a step with these faults was the last of its episode.
bool ends_play(std::span<const Fault> faults);

}  // namespace playprobe
