#include "places.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>

namespace playprobe::watching {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;  // As in the kernel.

bool holds_tools(const Map& map, const Place& place, const std::string& name) {
  // A copy has links to the packages that were installed in its version.
  if (S_ISLNK(place.own_mode)) return map.tool_names.contains(name);
  if (place.own_mode != 0) return false;
  return map.tool_names.contains(name) || std::ranges::any_of(map.tool_marks, [&](auto& mark) {
           return mode_of(place.named + '/' + mark) != 0;
         });
}

Place descend(const Map& map, const Place& parent, const std::string& name) {
  Place place{.named = parent.named + '/' + name, .treatment = parent.treatment};
  const auto treat = [&](Treatment treatment, const std::string& own) {
    place.treatment = treatment;
    place.own = treatment == Treatment::kShared ? map.store + place.named : own;
    place.own_mode = treatment == Treatment::kFree ? 0 : mode_of(place.own);
  };
  if (const auto rule = map.rules.find(place.named); rule != map.rules.end()) {
    treat(rule->second.treatment, rule->second.own);
  } else if (place.treatment != Treatment::kFree) {
    place.own = parent.own + '/' + name;
    place.own_mode = parent.own_mode == 0 ? 0 : mode_of(place.own);
    if (place.treatment != Treatment::kShared && holds_tools(map, place, name)) {
      treat(map.tools, {});
    }
  }

  const bool has_own = place.treatment != Treatment::kFree && place.own_mode != 0;
  place.reads_own = place.treatment == Treatment::kOwn || has_own;
  // The store's folders hold only what was written.
  if (has_own && place.treatment == Treatment::kShared && S_ISDIR(place.own_mode)) {
    place.reads_own = mode_of(place.named) == 0;
  }
  place.mode = place.reads_own ? place.own_mode : mode_of(place.named);
  return place;
}

}  // namespace

mode_t mode_of(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 ? status.st_mode : 0;
}

std::string link_target(const std::string& path) {
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlink(path.c_str(), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

std::optional<Place> locate(const Map& map, const std::string& path, bool follow_last) {
  std::vector<Place> trail(1);
  std::string rest = path;
  bool diverted = false;
  int links = 0;
  for (std::size_t at = 0; (at = rest.find_first_not_of('/', at)) != std::string::npos;) {
    const std::size_t end = std::min(rest.find('/', at), rest.size());
    const std::string name = rest.substr(at, end - at);
    at = end;
    if (name == ".." && trail.size() > 1) trail.pop_back();
    if (name == "." || name == "..") continue;
    if (trail.size() == 1 && name == "proc") return std::nullopt;

    Place place = descend(map, trail.back(), name);
    diverted |= place.reads_own;
    if (!S_ISLNK(place.mode) || (end == rest.size() && !follow_last)) {
      trail.push_back(std::move(place));
      continue;
    }
    if (++links > kMaxLinks) return std::nullopt;
    rest = link_target(place.real()) + rest.substr(end);
    at = 0;
    if (rest.starts_with('/')) trail.resize(1);
  }
  if (trail.size() == 1) return std::nullopt;
  trail.back().diverted = diverted;
  return std::move(trail.back());
}

void make_private(const Place& place, bool with_content) {
  if (place.treatment == Treatment::kOwn || place.own_mode != 0) return;
  std::error_code ignored;  // The call itself then fails, and says why.
  if (!fs::is_directory(fs::path(place.named).parent_path(), ignored)) return;
  fs::create_directories(fs::path(place.own).parent_path(), ignored);
  if (S_ISDIR(place.mode)) fs::create_directory(place.own, ignored);
  if (S_ISREG(place.mode) && with_content) fs::copy_file(place.named, place.own, ignored);
}

}  // namespace playprobe::watching
