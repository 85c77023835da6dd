#include "playprobe/envs/core/outcome_writer.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

namespace playprobe {

std::string valid_text(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return std::string(text);
  using Json = nlohmann::json;
  return Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
}

void FactWriter::begin(Facts& facts) {
  facts_ = &facts;
  facts.clear();
  next_ = 0;
  ++round_;
}

void FactWriter::set_real(std::string_view name, double value) {
  // Some engines have no integers, and their large counts must still be compared exactly.
  constexpr double kExact = 0x1p53;
  const bool whole = std::abs(value) < kExact && value == std::trunc(value);
  facts_->set(claim(name, kNoIndex),
              whole ? Value::integer(static_cast<std::int64_t>(value)) : Value::real(value));
}

void FactWriter::set_text(std::string_view name, std::string_view text) {
  const FactId id = claim(name, kNoIndex);
  if (id <= kTruncated) {
    throw Error(
        fmt::format("the fact '{}' is text, but reward, done and truncated have their usual "
                    "meaning: give a number or a bool, or rename the fact",
                    name));
  }
  facts_->set_text(id, valid_text(text));
}

FactId FactWriter::claim(std::string_view name, std::int64_t index) {
  if (next_ == expected_.size()) expected_.emplace_back();
  Expected& expected = expected_[next_++];
  if (expected.index != index || expected.name != name) {
    std::string whole = valid_text(name);
    if (index != kNoIndex) whole += '.' + std::to_string(index);
    if (name.empty()) throw Error("the game gave a fact with no name: give each one");
    if (names_.size() >= kMaxFactNames && !names_.find(whole)) {
      throw Error(
          fmt::format("the game has shown over {} different facts, such as '{}': keep values out "
                      "of their names",
                      kMaxFactNames, whole));
    }
    expected.name = name;
    expected.index = index;
    expected.id = names_.intern(whole);
    last_set_.resize(names_.size());
  }
  if (std::exchange(last_set_[expected.id], round_) == round_) {
    throw Error(fmt::format("the game gave the fact '{}' twice: give each a name of its own",
                            names_[expected.id]));
  }
  return expected.id;
}

void list_actions(const std::vector<std::string>& names, Vocabulary& vocabulary) {
  if (names.empty() || names.size() > kMaxActions) {
    throw Error(
        fmt::format("the game lists {} actions: give from 1 to {}", names.size(), kMaxActions));
  }
  std::set<std::string_view> seen;
  for (const std::string& name : names) {
    if (seen.insert(name).second) continue;
    throw Error(fmt::format("the game lists the action '{}' twice: list each once", name));
  }
  if (vocabulary.listed_actions != 0 &&
      !std::ranges::equal(names,
                          std::span(vocabulary.actions.all()).first(vocabulary.listed_actions))) {
    throw Error("the game listed other actions when it was started again: keep the list fixed");
  }
  for (const std::string& name : names) vocabulary.actions.intern(name);
  vocabulary.listed_actions = static_cast<std::uint32_t>(names.size());
}

void list_tasks(const std::vector<std::string>& names, Vocabulary& vocabulary) {
  for (const std::string& name : names) {
    vocabulary.facts.intern(name);
    vocabulary.tasks.intern(name);
  }
}

void set_legal(const std::vector<std::string>& names, Vocabulary& vocabulary, Outcome& outcome) {
  std::vector<ActionId>& legal = outcome.legal;
  outcome.all_legal = false;
  legal.clear();
  for (const std::string& name : names) {
    if (!vocabulary.free_text && !vocabulary.actions.find(name)) {
      throw Error(fmt::format(
          "the game calls '{}' legal, which is not among its actions: list every action, or say "
          "that it takes free text",
          name));
    }
    legal.push_back(vocabulary.actions.intern(name));
  }
  std::ranges::sort(legal);
  legal.erase(std::unique(legal.begin(), legal.end()), legal.end());
}

void set_broken(std::vector<std::string> names, Outcome& outcome) {
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  outcome.broken = std::move(names);
}

void set_frame(std::uint64_t width, std::uint64_t height, std::string_view pixels,
               Outcome& outcome) {
  constexpr std::uint64_t kMaxSide = 4096;
  if (pixels.empty() || std::max(width, height) > kMaxSide || pixels.size() != 3 * width * height) {
    throw Error(
        fmt::format("the game gave a frame of {} by {} in {} bytes: give 3 bytes for each pixel, "
                    "and at most {} "
                    "pixels a side",
                    width, height, pixels.size(), kMaxSide));
  }
  outcome.observation.kind = Observation::Kind::kFrame;
  outcome.observation.frame = {static_cast<std::uint32_t>(height),
                               static_cast<std::uint32_t>(width),
                               {pixels.begin(), pixels.end()}};
}

}  // namespace playprobe
