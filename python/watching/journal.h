// Notes what a watched process did with files, each thing once.
#pragma once

#include <fcntl.h>

#include <string>
#include <unordered_set>
#include <utility>

#include "handle.h"

namespace playprobe::watching {

// An entry is one of these letters, a path and a zero byte. playprobe/versions/workspace/journal.py
// reads them.
enum class Deed : char {
  kRead = 'R',
  kWrote = 'W',
  kMissed = 'M',
  kListed = 'L',
  kEntered = 'E',  // Ran or went into the file that a path names, and not its private counterpart.
  kEscaped = 'U',  // It could not be watched.
};

class Journal {
 public:
  // Paths within `copy` are noted relative to it. Many journals may share one file.
  Journal(const std::string& file, std::string copy)
      : file_(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)),
        copy_(std::move(copy) + '/') {}

  explicit operator bool() const { return static_cast<bool>(file_); }

  void note(Deed deed, const std::string& path) {
    const bool inside = path.starts_with(copy_);
    if (!inside && (deed == Deed::kWrote || deed == Deed::kMissed || deed == Deed::kListed)) return;
    const std::string entry = static_cast<char>(deed) + path.substr(inside ? copy_.size() : 0);
    if (noted_.size() > kMaxRemembered) noted_.clear();
    if (noted_.contains(entry)) return;
    if (write(file_.number(), entry.c_str(), entry.size() + 1) > 0) noted_.insert(entry);
  }

 private:
  static constexpr std::size_t kMaxRemembered = 200'000;

  Handle file_;
  std::string copy_;
  std::unordered_set<std::string> noted_;
};

}  // namespace playprobe::watching
