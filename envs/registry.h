// The built-in games, by name.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "playprobe/envs/batch/batch.h"
#include "playprobe/envs/core/game.h"

namespace playprobe {

// Every name that `builtin_game` takes, such as "kitchen" and "kitchen:keys".
std::vector<std::string> builtin_names();

// The versions of a built-in game, oldest first: "1", "2", ... Each also exists without its
// planted bugs, as "2-clean".
std::vector<std::string> builtin_versions(std::string_view name);

// Throws an Error that lists the choices if the name or the version is unknown.
GameFactory builtin_game(std::string_view name, std::string_view version);

// By keys this is the game's own compact batch; by commands, the game wrapped in a batch.
std::unique_ptr<Batch> builtin_batch(std::string_view name, std::string_view version,
                                     const BatchOptions& options = {});

}  // namespace playprobe
