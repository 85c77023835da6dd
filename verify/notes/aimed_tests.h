// Short tests of what each note speaks of, and of the tasks that it affects.
#pragma once

#include <string>
#include <vector>

#include "playprobe/kg/graph/graph.h"
#include "playprobe/verify/notes/prover.h"

namespace playprobe {

struct AimedTest {
  std::string objective;
  Proof proof;  // It passes on the new version.
};

struct NoteTests {
  std::vector<std::string> elements;  // Those that the note names, as the game spells them.
  std::vector<AimedTest> tests;
};

// One for each note.
std::vector<NoteTests> aim_tests(const std::vector<Note>& notes, Prover& prover);

}  // namespace playprobe
