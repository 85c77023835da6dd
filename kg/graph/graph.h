// The knowledge graph of one game, in SQLite: triples with their evidence and the versions that
// they hold in, and each version's mined rules. docs/explanation/graph.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "playprobe/kg/graph/edge.h"
#include "playprobe/kg/rules/mined_rules.h"

namespace playprobe {

class Database;

// A node that another affects, and the edge by which it does.
struct Hit {
  std::size_t from = 0;  // The place of the hit before it on the path. The start is its own.
  std::uint32_t hops = 0;
  Node node;
  std::string relation;
  bool reversed = false;  // The edge points back along the path.
};

class Graph {
 public:
  static constexpr int kFormat = 1;
  static constexpr std::size_t kMaxHits = 20'000;

  // Makes the file if it is missing. Throws an Error if it is damaged or from a later release.
  explicit Graph(const std::filesystem::path& file);
  ~Graph();

  // Each of these writes is all or nothing, and waits for other processes that are writing.
  // Merges `mined rules` into the version's, and renews the triples that follow from that. A
  // version whose `fingerprint` has changed is another game, and starts afresh. An empty one
  // matches any.
  void learn(const std::string& version, const std::string& fingerprint, MinedRules mined);
  // A claim that play has borne out, or does later, is simply seen.
  void add(const std::string& version, const std::vector<Edge>& edges);

  std::vector<std::string> versions() const;  // The one last learned of comes last.
  MinedRules mined(const std::string& version) const;
  std::vector<Node> nodes() const;
  // The nodes of that name despite case, number and spacing, of whatever kind.
  std::vector<Node> find(const std::string& name) const;
  // All edges, or those of one node. With no version, those of any.
  std::vector<Edge> edges(const std::optional<std::string>& version,
                          const std::optional<std::string>& name = {}) const;
  // What the named nodes affect within so many hops, nearest first; with `causes`, what affects
  // them. The nodes themselves come first.
  std::vector<Hit> impact(const std::vector<std::string>& names, std::uint32_t hops,
                          const std::optional<std::string>& version, bool causes = false) const;

 private:
  std::int64_t node_id(const Node& node);
  void insert(const std::string& version, const std::vector<Edge>& edges);

  std::unique_ptr<Database> database_;
};

}  // namespace playprobe
