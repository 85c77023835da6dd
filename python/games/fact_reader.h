// Turns what a Python game's `facts()` returns into Facts, with dotted names for nested values.
#pragma once

#include <pybind11/pytypes.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/envs/core/game.h"

namespace playprobe {

// Needs the GIL throughout. Built-in types are read here; playprobe.engines.python.values reduces
// the rarer ones to them.
class FactReader {
 public:
  explicit FactReader(Vocabulary& vocabulary);

  // Leave out, with a notice, the values that cannot be facts. Otherwise they are an Error.
  void skip_unreadable(bool skip) { skip_unreadable_ = skip; }

  // Replaces `facts` by the entries of `mapping`, and `shapes` if the vocabulary asks for them.
  void read(pybind11::handle mapping, Facts& facts, Facts* shapes = nullptr);
  // After `read`, adds the fact "task.<name>" for each entry of `done`, and lists it as a task.
  void read_tasks(pybind11::handle done);
  // Lists a fact as a task.
  void add_task(const std::string& name);

 private:
  // A dotted name. Following keys through this tree spares building and hashing names.
  struct Node {
    std::string name;
    int depth = 0;
    std::optional<FactId> id;
    std::optional<FactId> length_id;
    std::optional<FactId> none_id;
    bool task = false;
    pybind11::object by_key;  // A dict from key to index in `nodes_`, once there is a key.
    std::vector<Node*> by_position;
  };

  // Null if the key cannot be part of a name.
  Node* child(Node& parent, pybind11::handle key);
  Node& child(Node& parent, std::size_t position);
  Node& add_node(const Node& parent, const std::string& part);
  FactId intern(const std::string& name);
  FactId claim(Node& node);

  void set_shape(std::optional<FactId>& id, std::string (*name)(std::string_view), const Node& node,
                 std::int64_t value);
  void read_array_shape(Node& node, pybind11::handle array);
  void read_value(Node& node, pybind11::handle value);
  bool read_plain(Node& node, pybind11::handle value);
  void read_integer(Node& node, pybind11::handle value);
  void read_text(Node& node, pybind11::handle value);
  void refuse(const Node& node, const std::string& problem);

  Vocabulary& vocabulary_;
  pybind11::object plain_;
  pybind11::object key_name_;
  bool skip_unreadable_ = false;
  std::deque<Node> nodes_;  // The root comes first.

  Facts* facts_ = nullptr;
  Facts* shapes_ = nullptr;
  std::uint64_t reads_ = 0;
  std::vector<std::uint64_t> last_set_;  // By FactId: the value of `reads_` at the time.
};

}  // namespace playprobe
