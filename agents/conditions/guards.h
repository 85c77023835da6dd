// Tells which conditions stand between play and the code that it is aimed at.
#pragma once

#include <vector>

#include "playprobe/envs/core/driver.h"
#include "playprobe/kg/graph/claim.h"

namespace playprobe {

// Every line whose comparisons matter to these targets.
SourceLines watched_lines(const std::vector<CodeTarget>& targets);

class Guards {
 public:
  explicit Guards(const std::vector<CodeTarget>& targets);

  // After each step and reset. True if it ran a target for the first time, or by a route that is
  // much shorter than any before.
  bool observe(const Driver& driver);
  // Rises whenever `blocks` may have other answers.
  std::uint64_t revision() const { return revision_; }
  // Whether it is in the last condition that play has got to on the way to a target not yet run.
  bool blocks(const Site& site) const { return has_line(blocking_, site.file, site.line); }
  // Whether it is in an edit, which old and new may take differently at only a few values.
  bool is_edited(const Site& site) const { return has_line(edited_, site.file, site.line); }
  bool is_watched(const Site& site) const { return has_line(watched_, site.file, site.line); }

 private:
  void find_blocking();

  const std::vector<CodeTarget>& targets_;
  SourceLines watched_;
  SourceLines edited_;
  SourceLines blocking_;
  SourceLines run_;                                  // Of those that are watched.
  std::vector<std::vector<std::uint32_t>> at_line_;  // Targets, by LineId.
  std::vector<bool> line_has_run_;
  std::vector<std::optional<std::size_t>> shortest_;  // Route, by target.
  std::uint64_t revision_ = 0;
};

}  // namespace playprobe
