#include "playprobe/verify/search/search_result.h"

#include <algorithm>
#include <set>
#include <utility>

#include "playprobe/runtime/bytes.h"

namespace playprobe {

std::string pack(const SearchResult& found) { return to_bytes(found); }

SearchResult unpack_search_result(std::string bytes) {
  SearchResult found;
  from_bytes(std::move(bytes), found);
  return found;
}

std::vector<Script> merged_landmarks(const std::vector<SearchResult>& earlier, Side side) {
  std::size_t longest = 0;
  for (const SearchResult& found : earlier)
    longest = std::max(longest, found.landmarks[side].size());
  std::vector<Script> merged;
  std::set<Script> seen;
  for (std::size_t back = 1; back <= longest; ++back) {
    for (auto found = earlier.rbegin(); found != earlier.rend(); ++found) {
      const std::vector<Script>& own = found->landmarks[side];
      if (back <= own.size() && seen.insert(own[own.size() - back]).second) {
        merged.push_back(own[own.size() - back]);
      }
    }
  }
  std::reverse(merged.begin(), merged.end());
  return merged;
}

}  // namespace playprobe
