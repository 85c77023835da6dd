// What each update of kitchen touched, and what was planted in it. For tests and benchmarks that
// score an agent: nothing in the product may include this file.
#pragma once

#include <memory>
#include <string_view>

#include "playprobe/envs/flat_game.h"
#include "playprobe/envs/kitchen/commands.h"
#include "playprobe/envs/kitchen/display.h"
#include "playprobe/envs/kitchen/kitchen.h"

namespace playprobe::kitchen {

struct UpdatedElement {
  std::string_view name;
  int version;                   // The update whose notes speak of it.
  std::string_view log_pattern;  // A regular expression, found in the log of a step that uses it.
};

inline constexpr UpdatedElement kUpdatedElements[] = {
    {"steak", 2, "steak|meat"},
    {"lettuce", 2, "lettuce"},
    {"knife", 2, "knife|cannot be chopped"},
    {"serving window", 2, "serving window"},
    {"sashimi", 3, "sashimi|fish"},
    {"stove", 3, "stove"},
    {"bin", 3, "\\bbin\\b"},
    {"burger", 4, "burger|\\bbun\\b"},
    {"counter", 4, "counter"},
    {"plate", 4, "[Pp]late"},
};

// How a bug first shows. A change breaks no law: it takes another version to see it.
enum class Symptom : std::uint8_t { kChange, kInvariant, kCrash };

// A bug stays in every version after its own, so that no update fixes one behind its notes' back.
struct PlantedBug {
  Bug bug;
  int version;
  std::string_view element;  // The updated element that it is in or beside.
  Symptom symptom;
  std::string_view description;
  std::string_view commands;  // From reset, with any seed, the last of these sets it off.
};

inline constexpr PlantedBug kPlantedBugs[] = {
    {Bug::kLettuceUnpaid, 2, "lettuce", Symptom::kChange, "Chopping lettuce pays nothing",
     "take lettuce, chop lettuce"},
    {Bug::kOnionPaidTwice, 2, "knife", Symptom::kChange,
     "A chopped onion can be chopped again, and pays again", "take onion, chop onion, chop onion"},
    {Bug::kRejectedPlateLost, 2, "serving window", Symptom::kInvariant,
     "The plate of a rejected dish never comes back",
     "take tomato, chop tomato, take plate, serve leftovers"},
    {Bug::kUnderpaidAfterRejection, 2, "serving window", Symptom::kChange,
     "The first dish after a rejected one pays 150",
     "take tomato, chop tomato, take plate, serve leftovers, "
     "take tomato, chop tomato, cook tomato, take plate, serve tomato soup"},
    {Bug::kBurntMeatComplaint, 2, "steak", Symptom::kCrash, "Serving burnt meat crashes",
     "take meat, put on stove 1, wait, wait, wait, wait, take from stove 1, take plate, "
     "serve leftovers"},

    {Bug::kFishInBin, 3, "bin", Symptom::kCrash, "Throwing fish in the bin crashes",
     "take fish, use bin"},
    {Bug::kReheatingPaid, 3, "stove", Symptom::kChange,
     "Putting cooked food back on a stove pays as if it were cooked again",
     "take meat, cook meat, put on stove 1"},
    {Bug::kFishReplacesLettuce, 3, "sashimi", Symptom::kInvariant,
     "Fish added to a plate of lettuce replaces the lettuce",
     "take lettuce, chop lettuce, plate lettuce, take fish, chop fish, plate fish"},
    {Bug::kLoadedPlateBinned, 3, "bin", Symptom::kInvariant,
     "Emptying a plate with more than one piece on it throws the plate away too",
     "take tomato, chop tomato, plate tomato, take tomato, chop tomato, plate tomato, "
     "take from counter 1, use bin"},
    {Bug::kStoveDiesAfterBurning, 3, "stove", Symptom::kChange,
     "A stove never cooks again once burnt food is taken off it; with both dead, no soup or steak",
     "take meat, put on stove 1, wait, wait, wait, wait, take from stove 1, use bin, "
     "take meat, cook meat"},

    {Bug::kSwapLosesTwin, 4, "counter", Symptom::kInvariant,
     "Swapping two pieces of one ingredient loses one of them",
     "take tomato, put on counter 1, take tomato, put on counter 1"},
    {Bug::kFourthFoodVanishes, 4, "plate", Symptom::kInvariant,
     "A full plate accepts one more piece, which vanishes",
     "take plate, take bun, take bun, take bun, put on counter 1, take bun, plate bun"},
    {Bug::kRackOverdrawn, 4, "plate", Symptom::kInvariant,
     "An empty rack still hands a plate to a chef who holds food",
     "take plate, put on counter 1, take plate, put on counter 2, take plate, put on counter 3, "
     "take bun, take plate"},
    {Bug::kBunOnTop, 4, "burger", Symptom::kCrash, "Finishing a burger with the bun crashes",
     "take meat, cook meat, plate meat, take lettuce, chop lettuce, plate lettuce, "
     "take bun, plate bun"},
};

constexpr BugSet only(Bug bug) { return BugSet{1} << static_cast<unsigned>(bug); }

// A version with just those of its bugs that are in `bugs`. After a step, even one that crashed,
// `fired()` says which of them struck.
inline std::unique_ptr<FlatGame<Kitchen>> kitchen_with(int version, BugSet bugs, Controls controls,
                                                       Vocabulary& vocabulary) {
  return std::make_unique<FlatGame<Kitchen>>(make_rules(version, bugs), controls, vocabulary);
}

}  // namespace playprobe::kitchen
