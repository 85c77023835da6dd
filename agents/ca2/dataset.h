// Demonstrations on disk: columns of plain rows, and an index that says how many are whole.
// docs/how-to/ca2.md gives the format.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "playprobe/agents/ca2/column.h"
#include "playprobe/agents/ca2/input_writer.h"
#include "playprobe/envs/core/script.h"

namespace playprobe::ca2 {

// Play whose last step enters a function.
struct Way {
  Script script;
  std::string goal;
  std::uint32_t start = 0;  // The steps before this only set the scene, and are not taught.

  std::size_t taught() const { return script.actions.size() - start; }
};

// A way, with what the game showed on it.
struct Demonstration {
  struct Move {
    std::vector<Reading> readings;  // Before the action, as are the pixels.
    std::vector<std::uint8_t> pixels;
    std::vector<Call> calls;  // What the action ran.
  };

  Way way;
  std::vector<Move> moves;
  std::vector<std::string> functions;          // What the calls' numbers stand for.
  std::map<std::uint32_t, std::string> facts;  // The same for readings, where it is known.
};

// What a dataset holds demonstrations of.
struct Provenance {
  std::string game;
  std::string version;
  std::string observe;
  std::uint32_t frame_height = 0;
  std::uint32_t frame_width = 0;

  bool operator==(const Provenance&) const = default;
};

class Dataset {
 public:
  struct EpisodeRow {
    std::uint64_t first_step;
    std::uint32_t steps, start, seed, goal;
  };
  struct StepRow {
    std::uint64_t first_reading, first_call;
    std::uint32_t readings, calls, action, frame;
  };

  static bool exists(const std::filesystem::path& folder);
  // Opens one to read. Throws an Error if it is damaged or from a later release.
  explicit Dataset(const std::filesystem::path& folder)
      : Dataset(folder, read_index(folder), false) {}
  // Opens one to add to, or makes it. If there is one, its provenance has to be the same.
  Dataset(const std::filesystem::path& folder, const Provenance& provenance)
      : Dataset(folder, exists(folder) ? read_index(folder) : new_index(folder, provenance), true) {
  }

  void add(const Demonstration& demonstration);
  // Until this, what was added survives no kill.
  void commit() const;

  const Provenance& provenance() const { return index_.provenance; }
  const Names& functions() const { return index_.functions; }
  const Names& actions() const { return index_.actions; }
  std::span<const EpisodeRow> episodes() const { return episodes_.rows(); }
  std::span<const StepRow> steps(const EpisodeRow& episode) const {
    return steps_.rows().subspan(episode.first_step, episode.steps);
  }
  std::span<const Call> calls(const StepRow& step) const {
    return calls_.rows().subspan(step.first_call, step.calls);
  }
  StepInputs sight(const StepRow& step) const {
    return {readings_.rows().subspan(step.first_reading, step.readings),
            pixels_.rows().subspan(step.frame * frame_bytes(), frame_bytes())};
  }
  Way way(const EpisodeRow& episode) const;

 private:
  struct Index {
    Provenance provenance;
    Names functions;
    Names actions;
    std::map<std::uint32_t, std::string> facts;
    std::map<std::string, std::size_t> rows;  // By column.
  };

  Dataset(const std::filesystem::path& folder, Index index, bool writable);
  static Index read_index(const std::filesystem::path& folder);
  static Index new_index(const std::filesystem::path& folder, const Provenance& provenance);
  bool sound() const;
  std::uint32_t add_frame(std::span<const std::uint8_t> pixels);
  std::size_t frame_bytes() const {
    return std::size_t{provenance().frame_height} * provenance().frame_width * 3;
  }

  std::filesystem::path folder_;
  Index index_;
  Column<EpisodeRow> episodes_;
  Column<StepRow> steps_;
  Column<Reading> readings_;
  Column<Call> calls_;
  Column<std::uint8_t> pixels_;
  std::unordered_map<Hash, std::uint32_t> frames_;  // Those added since it was opened.
};

}  // namespace playprobe::ca2
