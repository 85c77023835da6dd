// Tells a compiled game's own functions from the rest, and names them as traces do.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/instrumentation/symbols/binary.h"

namespace playprobe {

class OwnCode {
 public:
  virtual ~OwnCode() = default;
  // Whether a library can hold any. The others' debug information is never read.
  virtual bool in(const std::string& library) = 0;
  // The place under the names that two versions agree on, or nothing if it is not the game's.
  virtual std::optional<CodePlace> name(const std::string& library, CodePlace place) = 0;

  // The game's share of Binary::places.
  std::vector<CodePlace> places(const std::string& library, Address address);
};

// The libraries inside a version's folders, which are copies of each other. Of their code, that
// counts whose source is there too, wherever it lay when it was compiled. If none of it is, all
// counts but the system's headers.
class VersionCode final : public OwnCode {
 public:
  explicit VersionCode(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {}

  bool in(const std::string& library) override;
  std::optional<CodePlace> name(const std::string& library, CodePlace place) override;

 private:
  struct Sources {
    std::filesystem::path root;  // What was compiled as the version's folder.
    bool present = false;
    bool any = false;
  };

  const Sources& sources_of(const std::string& library);

  std::vector<std::filesystem::path> folders_;
  std::map<std::string, Sources> sources_;
  std::map<std::string, bool> exists_;
};

// The functions that have a PLAYPROBE_SCOPE.
class ScopedCode final : public OwnCode {
 public:
  bool in(const std::string& library) override;
  std::optional<CodePlace> name(const std::string& library, CodePlace place) override;
};

bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace playprobe
