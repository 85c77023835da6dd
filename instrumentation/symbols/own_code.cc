#include "playprobe/instrumentation/symbols/own_code.h"

#include <algorithm>
#include <utility>

#include "playprobe/instrumentation/scopes/scope_decoder.h"
#include "playprobe/instrumentation/symbols/modules.h"

namespace playprobe {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_system_header(std::string_view file) {
  return file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") ||
         file.starts_with("/usr/local/include/") || file.find("/include/c++/") != file.npos;
}

// What the kit and the linker put into a library.
bool is_plumbing(const CodePlace& place) {
  return place.file.ends_with("/playprobe.h") ||
         (place.file.empty() && place.function.starts_with("__"));
}

}  // namespace

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::vector<CodePlace> OwnCode::places(const std::string& library, Address address) {
  std::vector<CodePlace> own;
  const auto binary = in(library) ? Binary::open(library) : nullptr;
  if (!binary) return own;
  for (CodePlace& place : binary->places(address)) {
    if (auto named = name(library, std::move(place))) own.push_back(*std::move(named));
  }
  return own;
}

bool VersionCode::in(const std::string& library) {
  return std::ranges::any_of(folders_, [&](const auto& each) { return is_inside(library, each); });
}

// Each source votes for the longest ending of its path that the version has.
const VersionCode::Sources& VersionCode::sources_of(const std::string& library) {
  const auto [entry, added] = sources_.try_emplace(library);
  Sources& sources = entry->second;
  const auto binary = added ? Binary::open(library) : nullptr;
  if (!binary) return sources;
  std::map<fs::path, int> votes;
  for (const fs::path file : binary->sources()) {
    if (!std::exchange(sources.any, true)) sources.root = file.parent_path();
    while (!is_inside(file, sources.root) && sources.root.has_relative_path()) {
      sources.root = sources.root.parent_path();
    }
    fs::path start;
    for (const fs::path& part : file.parent_path()) {
      start /= part;
      if (!is_file(folders_.front() / file.lexically_relative(start))) continue;
      votes[start] += std::ranges::count(folders_, start) > 0 ? 1000 : 1;
      break;
    }
  }
  if (!votes.empty()) {
    sources.root = std::ranges::max_element(votes, {}, &decltype(votes)::value_type::second)->first;
    sources.present = true;
  }
  return sources;
}

std::optional<CodePlace> VersionCode::name(const std::string& library, CodePlace place) {
  const Sources& sources = sources_of(library);
  if (is_plumbing(place) || (place.file.empty() && sources.any)) return std::nullopt;
  if (place.file.empty()) {
    place.file = fs::path(library).filename();
    return place;
  }
  const bool inside = is_inside(place.file, sources.root);
  if (sources.present ? !inside : is_system_header(place.file)) return std::nullopt;
  place.file = fs::path(place.file).lexically_relative(sources.root);
  if (!sources.present) return place;
  const auto [entry, added] = exists_.try_emplace(place.file);
  if (added) entry->second = is_file(folders_.front() / place.file);
  return entry->second ? std::optional(std::move(place)) : std::nullopt;
}

bool ScopedCode::in(const std::string& library) {
  static const char kHere = 0;
  static const std::string ours = Modules().holding(reinterpret_cast<Address>(&kHere))->path;
  return library == ours;
}

std::optional<CodePlace> ScopedCode::name(const std::string& /*library*/, CodePlace place) {
  const std::string name = place.function.substr(place.function.rfind(':') + 1);
  const auto function =
      scoped_function(function_key(name, scope_detail::PortablePath(place.file).text()));
  if (!function || function->name != name) return std::nullopt;
  return CodePlace{function->name, function->file, place.line};
}

}  // namespace playprobe
