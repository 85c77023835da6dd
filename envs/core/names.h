// Numbers names from zero in the order they are first seen, so that hot paths handle no strings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "playprobe/runtime/hash.h"

namespace playprobe {

class Names {
 public:
  std::uint32_t intern(std::string_view name) {
    if (const auto id = find(name)) return *id;
    const auto id = static_cast<std::uint32_t>(names_.size());
    ids_.emplace(names_.emplace_back(name), id);
    hashes_.push_back(hash_text(name));
    return id;
  }

  std::optional<std::uint32_t> find(std::string_view name) const {
    const auto found = ids_.find(name);
    return found == ids_.end() ? std::nullopt : std::optional(found->second);
  }

  const std::string& operator[](std::uint32_t id) const { return names_[id]; }
  // Unlike the id, this is the same in every process and version.
  Hash hash(std::uint32_t id) const { return hashes_[id]; }
  const std::vector<std::string>& all() const { return names_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }

 private:
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::vector<std::string> names_;
  std::vector<Hash> hashes_;
  std::unordered_map<std::string, std::uint32_t, TextHash, std::equal_to<>> ids_;
};

}  // namespace playprobe
