#include "python/games/game_files.h"

#include <filesystem>
#include <system_error>

namespace playprobe {
namespace {

namespace fs = std::filesystem;

// Code that came from no file has a name such as "<string>".
bool is_path(const std::string& file) { return !file.empty() && file.front() != '<'; }

std::string as_written(const std::string& file) {
  std::error_code ignored;
  return is_path(file) ? fs::absolute(file, ignored).lexically_normal().string() : file;
}

std::string without_links(const std::string& file) {
  std::error_code ignored;
  return is_path(file) ? fs::weakly_canonical(as_written(file), ignored).string() : file;
}

// What follows `root` in `path`, from the slash on, if `path` is `root` or lies under it.
std::optional<std::string> below(const std::string& root, const std::string& path) {
  if (root.empty() || !path.starts_with(root)) return std::nullopt;
  if (path.size() > root.size() && path[root.size()] != '/') return std::nullopt;
  return path.substr(root.size());
}

}  // namespace

GameFiles::GameFiles(const std::optional<std::string>& folder,
                     const std::vector<std::string>& packages, const std::string& excluded)
    : excluded_(without_links(excluded)) {
  const auto add = [this](const std::string& path, const std::string& prefix) {
    for (std::string root : {as_written(path), without_links(path)}) {
      if (root.ends_with('/')) root.pop_back();
      roots_.push_back({root, prefix});
    }
  };
  if (folder) add(*folder, "");
  for (const std::string& package : packages) add(package, fs::path(package).filename());
}

const std::optional<std::string>& GameFiles::name(const std::string& file) {
  const auto [entry, added] = names_.try_emplace(file);
  if (added) entry->second = find(file);
  return entry->second;
}

std::optional<std::string> GameFiles::find(const std::string& file) const {
  const std::string real = without_links(file);
  if (below(excluded_, real)) return std::nullopt;
  for (const std::string& path : {as_written(file), real}) {
    for (const Root& root : roots_) {
      const auto rest = below(root.path, path);
      if (!rest || rest->find("/site-packages/") != std::string::npos) continue;
      if (!root.prefix.empty()) return root.prefix + *rest;
      if (!rest->empty()) return rest->substr(1);
    }
  }
  return std::nullopt;
}

}  // namespace playprobe
