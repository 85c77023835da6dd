// Turns what a game says by name into the ids of an Outcome, and checks it on the way.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

// With U+FFFD for the bytes that are not UTF-8.
std::string valid_text(std::string_view text);

class FactWriter {
 public:
  static constexpr std::int64_t kNoIndex = -1;

  explicit FactWriter(Names& names) : names_(names) {}

  void begin(Facts& facts);
  // With an index, the fact is called "name.index".
  void set_integer(std::string_view name, std::int64_t index, std::int64_t value) {
    facts_->set(claim(name, index), Value::integer(value));
  }
  void set_real(std::string_view name, double value);
  void set_text(std::string_view name, std::string_view text);
  // Since `begin`, if only as zero.
  bool was_given(FactId id) const { return id < last_set_.size() && last_set_[id] == round_; }

 private:
  // Games mostly give the same facts in the same order, which spares building and hashing names.
  struct Expected {
    std::string name;
    std::int64_t index = kNoIndex - 1;
    FactId id = 0;
  };

  FactId claim(std::string_view name, std::int64_t index);

  Names& names_;
  Facts* facts_ = nullptr;
  std::vector<Expected> expected_;
  std::size_t next_ = 0;
  std::uint64_t round_ = 0;
  std::vector<std::uint64_t> last_set_;  // By FactId: the value of `round_` at the time.
};

void list_actions(const std::vector<std::string>& names, Vocabulary& vocabulary);
void list_tasks(const std::vector<std::string>& names, Vocabulary& vocabulary);
void set_legal(const std::vector<std::string>& names, Vocabulary& vocabulary, Outcome& outcome);
void set_broken(std::vector<std::string> names, Outcome& outcome);
void set_frame(std::uint64_t width, std::uint64_t height, std::string_view pixels,
               Outcome& outcome);

}  // namespace playprobe
