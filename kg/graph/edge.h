// A triple of the knowledge graph, with its evidence.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace playprobe {

struct Node {
  std::string name;
  std::string kind = "element";  // Or "action", "task", "event" or "function".
};

struct Edge {
  Node head;
  std::string relation;
  Node tail;
  std::string type = "interaction";  // A type of the KLPEG paper's Table 1, or "code".
  // "seen" in play, "claimed" to hold or "denied" by a note, "stated" or "rejected" by hand.
  std::string status = "seen";
  std::string source;  // What made it: "mined", "notes", "hand", "llm" or an extractor's file.
  std::string evidence;
  std::uint64_t count = 1;
  std::vector<std::string> versions;  // When read: those that it holds in. "*" is all.
};

}  // namespace playprobe
