#include "playprobe/verify/haul.h"

#include <algorithm>
#include <set>
#include <utility>

#include "playprobe/envs/bytes.h"

namespace playprobe {

std::string pack(const Haul& haul) { return to_bytes(haul); }

Haul unpack_haul(std::string bytes) {
  Haul haul;
  from_bytes(std::move(bytes), haul);
  return haul;
}

std::vector<Script> merged_landmarks(const std::vector<Haul>& hauls, Side side) {
  std::size_t longest = 0;
  for (const Haul& haul : hauls) longest = std::max(longest, haul.landmarks[side].size());
  std::vector<Script> merged;
  std::set<Script> seen;
  for (std::size_t back = 1; back <= longest; ++back) {
    for (auto haul = hauls.rbegin(); haul != hauls.rend(); ++haul) {
      const std::vector<Script>& own = haul->landmarks[side];
      if (back <= own.size() && seen.insert(own[own.size() - back]).second) {
        merged.push_back(own[own.size() - back]);
      }
    }
  }
  std::reverse(merged.begin(), merged.end());
  return merged;
}

}  // namespace playprobe
