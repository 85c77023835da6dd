// Has both versions play the same blocks of matches, with players of each skill.
#pragma once

#include "playprobe/verify/balance/shifts.h"
#include "playprobe/verify/triage/hybrids.h"
#include "playprobe/verify/triage/judgement.h"

namespace playprobe {

// The agent of a job that has none of its own to play matches with.
inline constexpr std::string_view kNoMatchAgent = "archive";

// For another machine. Unpacking joins the blocks of several with the same lineups.
std::string pack(const std::vector<Series>& series);
std::vector<Series> unpack_series(const std::vector<std::string>& packed);

class Tournament {
 public:
  Tournament(Hybrids& hybrids, const JobOptions& options, Control& control)
      : hybrids_(hybrids), options_(options), control_(control) {}

  // Tries the game out, and sizes the blocks so that `whole` buys some dozens for each skill.
  void plan(const Portion& whole);
  // Or takes over the lineups, and any blocks, of another. Its own blocks begin at `first_number`.
  void adopt(const std::vector<Series>& earlier, std::uint32_t first_number = 0);
  void play(const Portion& portion);

  const std::vector<Series>& series() const { return series_; }
  Both<Block> play_pair(const BlockRequest& request);
  // Those blocks on a hybrid, several at a time. Fewer if it breaks, or time runs out.
  std::vector<Block> play_on(const EditSet& undone, const Lineup& lineup,
                             std::span<const std::uint32_t> numbers,
                             const std::function<bool()>& out_of_time);
  std::uint64_t steps() const { return steps_; }
  std::uint64_t moves() const { return moves_; }  // Of the new version.

 private:
  struct Progress {
    std::uint32_t next_number = 0;
    double cost = 0;  // Of its blocks so far, in seconds or steps.
    int given_up = 0;
  };

  bool has_chance(const Script& match);
  Lineup search_lineup(double steps, double length, const Script& match);
  void count(const Both<Block>& pair);

  Hybrids& hybrids_;
  const JobOptions& options_;
  Control& control_;
  std::vector<Series> series_;
  std::vector<Progress> progress_;
  std::uint64_t steps_ = 0;
  std::uint64_t moves_ = 0;
};

}  // namespace playprobe
