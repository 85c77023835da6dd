// Tells a Python game's own source files from everything else, and names them.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace playprobe {

class GameFiles {
 public:
  // Files under `folder` are named relative to it, those under one of `packages` relative to that
  // package's parent. Nothing under `excluded` counts, nor an environment inside the folder.
  GameFiles(const std::optional<std::string>& folder, const std::vector<std::string>& packages,
            const std::string& excluded);

  bool empty() const { return roots_.empty(); }
  // The name that traces and faults give a code object's file, or nothing if it is not the game's.
  const std::optional<std::string>& name(const std::string& file);

 private:
  struct Root {
    std::string path;
    std::string prefix;  // What stands for `path` in a name.
  };

  std::optional<std::string> find(const std::string& file) const;

  std::vector<Root> roots_;
  std::string excluded_;
  std::unordered_map<std::string, std::optional<std::string>> names_;
};

}  // namespace playprobe
