// Works out which file a path means to a watched process.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace playprobe::watching {

enum class Treatment {
  kFree,      // It means what it says.
  kOwn,       // It means the file in the private copy, whether or not that exists.
  kOwnFirst,  // The same, but what the copy lacks is read where it is.
  kShared,    // It is read where it is, until it is written: that goes to a private file.
};

// Holds for a path and all below it, up to the next rule.
struct Rule {
  Treatment treatment = Treatment::kFree;
  std::string own;  // For kOwn and kOwnFirst.
};

struct Map {
  std::unordered_map<std::string, Rule> rules;  // By resolved path.
  std::string store;                            // Where written kShared files go.
  // A folder that the copy lacks is treated as `tools` if it has one of these names, or holds one
  // of these marks.
  std::unordered_set<std::string> tool_names;
  std::vector<std::string> tool_marks;
  Treatment tools = Treatment::kShared;
};

struct Place {
  std::string named;  // The path, with links resolved. Empty for the root.
  std::string own;    // Its private counterpart.
  Treatment treatment = Treatment::kFree;
  mode_t own_mode = S_IFDIR;  // 0 if there is no such file.
  mode_t mode = S_IFDIR;      // Of `real()`.
  bool reads_own = false;
  bool diverted = false;  // The kernel, given the same path, might find another file.

  const std::string& real() const { return reads_own ? own : named; }
};

// 0 if there is no such file. A link is not followed.
mode_t mode_of(const std::string& path);
std::string link_target(const std::string& path);

// `path` is absolute. Nothing for a loop of links, or for /proc, which differs by who asks.
std::optional<Place> locate(const Map& map, const std::string& path, bool follow_last);

// Makes `place.own` ready to be written in place of `place.named`.
void make_private(const Place& place, bool with_content);

}  // namespace playprobe::watching
