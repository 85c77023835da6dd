#include "playprobe/agents/ca2/dataset.h"

#include <spdlog/fmt/fmt.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "playprobe/runtime/checksummed_file.h"

namespace playprobe::ca2 {
namespace {

constexpr int kFormat = 1;
constexpr const char* kIndex = "index.json";

Error damaged(const std::filesystem::path& folder) {
  return Error(fmt::format("the data in {} is damaged; restore it from a copy, or remove it",
                           folder.string()));
}

}  // namespace

bool Dataset::exists(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / kIndex);
}

Dataset::Index Dataset::read_index(const std::filesystem::path& folder) try {
  const auto json = nlohmann::json::parse(std::ifstream(folder / kIndex));
  if (json.at("schema") > kFormat) {
    throw Error(
        fmt::format("the data in {} is from a later release; upgrade playprobe", folder.string()));
  }
  Index index{{json.at("game"), json.at("version"), json.at("observe"), json.at("frame_height"),
               json.at("frame_width")}};
  for (const auto& name : json.at("functions")) index.functions.intern(name.get<std::string>());
  for (const auto& name : json.at("actions")) index.actions.intern(name.get<std::string>());
  json.at("facts").get_to(index.facts);
  json.at("rows").get_to(index.rows);
  return index;
} catch (const nlohmann::json::exception&) {
  throw damaged(folder);
}

Dataset::Index Dataset::new_index(const std::filesystem::path& folder,
                                  const Provenance& provenance) {
  std::filesystem::create_directories(folder);
  return {provenance};
}

Dataset::Dataset(const std::filesystem::path& folder, Index index, bool writable)
    : folder_(folder),
      index_(std::move(index)),
      episodes_(folder / "episodes.bin", index_.rows["episodes"], writable),
      steps_(folder / "steps.bin", index_.rows["steps"], writable),
      readings_(folder / "readings.bin", index_.rows["readings"], writable),
      calls_(folder / "calls.bin", index_.rows["calls"], writable),
      pixels_(folder / "frames.bin", index_.rows["frames"] * frame_bytes(), writable) {
  if (!sound()) throw damaged(folder);
}

// Whether every row points only to rows and names that there are.
bool Dataset::sound() const {
  const auto within = [](std::uint64_t first, std::uint64_t count, std::uint64_t size) {
    return first <= size && count <= size - first;
  };
  const auto is_function = [&](std::int64_t id) { return id >= 0 && id < functions().size(); };
  const auto episode_is_sound = [&](const EpisodeRow& row) {
    return within(row.first_step, row.steps, steps_.size()) && row.start < row.steps &&
           is_function(row.goal);
  };
  const auto step_is_sound = [&](const StepRow& row) {
    return within(row.first_reading, row.readings, readings_.size()) &&
           within(row.first_call, row.calls, calls_.size()) && row.action < actions().size() &&
           within(row.frame * frame_bytes(), frame_bytes(), pixels_.size());
  };
  const auto call_is_sound = [&](const Call& call) {
    return is_function(call.function) && call.depth >= 0 &&
           (call.caller == Call::kNobody || is_function(call.caller));
  };
  return std::ranges::all_of(episodes(), episode_is_sound) &&
         std::ranges::all_of(steps_.rows(), step_is_sound) &&
         std::ranges::all_of(calls_.rows(), call_is_sound);
}

void Dataset::add(const Demonstration& demonstration) {
  const Way& way = demonstration.way;
  std::vector<std::int32_t> ids(demonstration.functions.size(), Call::kNobody);
  const auto own = [&](std::int32_t id) {
    if (id == Call::kNobody) return id;
    if (ids[id] == Call::kNobody) {
      ids[id] = static_cast<std::int32_t>(index_.functions.intern(demonstration.functions[id]));
    }
    return ids[id];
  };
  std::vector<StepRow> steps;
  std::vector<Reading> readings;
  std::vector<Call> calls;
  for (const Demonstration::Move& move : demonstration.moves) {
    steps.push_back({readings_.size() + readings.size(), calls_.size() + calls.size(),
                     static_cast<std::uint32_t>(move.readings.size()),
                     static_cast<std::uint32_t>(move.calls.size()),
                     index_.actions.intern(way.script.actions[steps.size()]),
                     add_frame(move.pixels)});
    readings.insert(readings.end(), move.readings.begin(), move.readings.end());
    for (const Call& call : move.calls) {
      calls.push_back({own(call.function), own(call.caller), call.depth});
    }
  }
  index_.facts.insert(demonstration.facts.begin(), demonstration.facts.end());
  const EpisodeRow episode{steps_.size(), static_cast<std::uint32_t>(steps.size()), way.start,
                           way.script.seed, index_.functions.intern(way.goal)};
  readings_.append(readings);
  calls_.append(calls);
  steps_.append(steps);
  episodes_.append({&episode, 1});
}

std::uint32_t Dataset::add_frame(std::span<const std::uint8_t> pixels) {
  if (pixels.empty()) return 0;
  const std::string_view bytes(reinterpret_cast<const char*>(pixels.data()), pixels.size());
  const auto [frame, added] =
      frames_.try_emplace(std::hash<std::string_view>()(bytes), pixels_.size() / frame_bytes());
  if (added) pixels_.append(pixels);
  return frame->second;
}

void Dataset::commit() const {
  const nlohmann::json json{
      {"schema", kFormat},
      {"game", provenance().game},
      {"version", provenance().version},
      {"observe", provenance().observe},
      {"frame_height", provenance().frame_height},
      {"frame_width", provenance().frame_width},
      {"functions", functions().all()},
      {"actions", actions().all()},
      {"facts", index_.facts},
      {"rows",
       {{"episodes", episodes_.size()},
        {"steps", steps_.size()},
        {"readings", readings_.size()},
        {"calls", calls_.size()},
        {"frames", pixels_.size() / std::max<std::size_t>(frame_bytes(), 1)}}}};
  replace_file(folder_ / kIndex,
               json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

Way Dataset::way(const EpisodeRow& episode) const {
  Way way{{episode.seed, {}}, functions()[episode.goal], episode.start};
  for (const StepRow& step : steps(episode)) way.script.actions.push_back(actions()[step.action]);
  return way;
}

}  // namespace playprobe::ca2
