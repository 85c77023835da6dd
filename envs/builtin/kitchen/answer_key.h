// Kitchen's answer key. See envs/builtin/answer_key.h.
#pragma once

#include "playprobe/envs/builtin/answer_key.h"
#include "playprobe/envs/builtin/kitchen/commands.h"
#include "playprobe/envs/builtin/kitchen/display.h"
#include "playprobe/envs/builtin/kitchen/kitchen.h"

namespace playprobe::kitchen {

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

inline constexpr ReachableFunctions kReachableFunctions[] = {
    {1, 4,
     "accept_dish add_to_plate arrange_plate burn_food collect find_complaint "
     "finish_chopping finish_cooking heat_stove interact pass_time pick_up press_key put_down "
     "record_waste refuse reject_dish return_plate scrape_plate start_cooking take_plate use_bin "
     "use_board use_counter use_crate use_knife use_rack use_stove use_window walk"},
    {1, 1, "slip_knife"},
    {4, 4, "close_shift swap_items"},
};

// The commands work from reset, with any seed.
inline constexpr PlantedBug<Bug> kPlantedBugs[] = {
    {Bug::kLettuceUnpaid, 2, "lettuce", Showing::kChange, "Chopping lettuce pays nothing",
     "take lettuce, chop lettuce"},
    {Bug::kOnionPaidTwice, 2, "knife", Showing::kChange,
     "A chopped onion can be chopped again, and pays again", "take onion, chop onion, chop onion"},
    {Bug::kRejectedPlateLost, 2, "serving window", Showing::kInvariant,
     "The plate of a rejected dish never comes back",
     "take tomato, chop tomato, take plate, serve leftovers"},
    {Bug::kUnderpaidAfterRejection, 2, "serving window", Showing::kChange,
     "The first dish after a rejected one pays 150",
     "take tomato, chop tomato, take plate, serve leftovers, "
     "take tomato, chop tomato, cook tomato, take plate, serve tomato soup"},
    {Bug::kBurntMeatComplaint, 2, "steak", Showing::kCrash, "Serving burnt meat crashes",
     "take meat, put on stove 1, wait, wait, wait, wait, take from stove 1, take plate, "
     "serve leftovers"},

    {Bug::kFishInBin, 3, "bin", Showing::kCrash, "Throwing fish in the bin crashes",
     "take fish, use bin"},
    {Bug::kReheatingPaid, 3, "stove", Showing::kChange,
     "Putting cooked food back on a stove pays as if it were cooked again",
     "take meat, cook meat, put on stove 1"},
    {Bug::kFishReplacesLettuce, 3, "sashimi", Showing::kInvariant,
     "Fish added to a plate of lettuce replaces the lettuce",
     "take lettuce, chop lettuce, plate lettuce, take fish, chop fish, plate fish"},
    {Bug::kLoadedPlateBinned, 3, "bin", Showing::kInvariant,
     "Emptying a plate with more than one piece on it throws the plate away too",
     "take tomato, chop tomato, plate tomato, take tomato, chop tomato, plate tomato, "
     "take from counter 1, use bin"},
    {Bug::kStoveDiesAfterBurning, 3, "stove", Showing::kChange,
     "A stove never cooks again once burnt food is taken off it; with both dead, no soup or steak",
     "take meat, put on stove 1, wait, wait, wait, wait, take from stove 1, use bin, "
     "take meat, cook meat"},

    {Bug::kSwapLosesTwin, 4, "counter", Showing::kInvariant,
     "Swapping two pieces of one ingredient loses one of them",
     "take tomato, put on counter 1, take tomato, put on counter 1"},
    {Bug::kFourthFoodVanishes, 4, "plate", Showing::kInvariant,
     "A full plate accepts one more piece, which vanishes",
     "take plate, take bun, take bun, take bun, put on counter 1, take bun, plate bun"},
    {Bug::kRackOverdrawn, 4, "plate", Showing::kInvariant,
     "An empty rack still hands a plate to a chef who holds food",
     "take plate, put on counter 1, take plate, put on counter 2, take plate, put on counter 3, "
     "take bun, take plate"},
    {Bug::kBunOnTop, 4, "burger", Showing::kCrash, "Finishing a burger with the bun crashes",
     "take meat, cook meat, plate meat, take lettuce, chop lettuce, plate lettuce, "
     "take bun, plate bun"},
};

}  // namespace playprobe::kitchen
