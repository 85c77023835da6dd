#include "playprobe/kg/graph/graph.h"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <unordered_set>

#include "playprobe/kg/graph/database.h"
#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/runtime/bytes.h"

namespace playprobe {
namespace {

// `holds` has a row for each source that speaks of an edge in a version. A rejection by hand
// overrules the others.
constexpr const char* kSchema = R"(
CREATE TABLE versions(name TEXT PRIMARY KEY, fingerprint TEXT, opened INT, lore BLOB);
CREATE TABLE nodes(id INTEGER PRIMARY KEY, key TEXT, kind TEXT, name TEXT, UNIQUE(key, kind));
CREATE TABLE edges(id INTEGER PRIMARY KEY, head INT, relation TEXT, tail INT, type TEXT,
                   UNIQUE(head, relation, tail));
CREATE INDEX edges_by_tail ON edges(tail, relation, head);
CREATE TABLE holds(edge INT, version TEXT, source TEXT, status TEXT, evidence TEXT, count INT,
                   PRIMARY KEY(edge, version, source)) WITHOUT ROWID;
PRAGMA user_version = 1;
)";

// Whether edge `e` counts in version ?2, or in any if that is null.
#define PLAYPROBE_HOLDS                                                                         \
  "(SELECT max(CASE status WHEN 'rejected' THEN 2 WHEN 'denied' THEN 0 ELSE 1 END) FROM holds " \
  "WHERE edge = e.id AND (version IN (?2, '*') OR (?2 IS NULL AND status != 'rejected'))) = 1"

// Numbers tell nodes apart ("stove 1"), though they mean nothing in a note.
std::string node_key(const std::string& name) {
  std::string key = key_of(name);
  for (const double number : wording_of(name).numbers) key += fmt::format(" {}", number);
  return key.empty() ? name : key;
}

// Which way a change travels along an edge: a task depends on an element, so it is the element that
// affects the task. An event or a function is affected, and passes nothing on.
bool points_back(const std::string& relation) {
  return relation == "depends_on" || relation == "involves";
}

int strength(const std::string& status) {
  constexpr std::array kOrder{"denied", "claimed", "seen", "stated", "rejected"};
  return static_cast<int>(std::ranges::find(kOrder, status) - kOrder.begin());
}

}  // namespace

Graph::Graph(const std::filesystem::path& file) : database_(std::make_unique<Database>(file)) {
  const auto format = [&] { return database_->run("PRAGMA user_version").value_or(0); };
  if (format() == 0) {
    database_->transaction([&] {
      if (format() != 0) return;
      if (database_->run("SELECT 1 FROM sqlite_schema"))
        throw database_->damaged("another program's");
      database_->script(kSchema);
    });
  }
  if (format() > kFormat) {
    throw Error(fmt::format("{} has format {}, and this playprobe reads format {}: upgrade it",
                            file.string(), format(), kFormat));
  }
  database_->script("PRAGMA mmap_size = 1073741824");
}

Graph::~Graph() = default;

void Graph::learn(const std::string& version, const std::string& fingerprint, MinedRules mined) {
  database_->transaction([&] {
    if (database_->run("DELETE FROM versions WHERE name = ?1 AND fingerprint NOT IN (?2, '') AND "
                       "?2 != '' RETURNING 1",
                       version, fingerprint)) {
      database_->run("DELETE FROM holds WHERE version = ?1 AND source != 'hand'", version);
    }
    MinedRules known = this->mined(version);
    known.merge(std::move(mined));
    database_->run(
        "INSERT INTO versions VALUES(?1, ?2, (SELECT ifnull(max(opened), 0) + 1 FROM versions), "
        "?3) "
        "ON CONFLICT DO UPDATE SET fingerprint = max(fingerprint, ?2), opened = excluded.opened, "
        "lore = ?3",
        version, fingerprint, Blob{to_bytes(known)});
    database_->run("DELETE FROM holds WHERE version = ?1 AND source = 'mined'", version);
    insert(version, triples_of(known));
  });
}

void Graph::add(const std::string& version, const std::vector<Edge>& edges) {
  database_->transaction([&] { insert(version, edges); });
}

std::int64_t Graph::node_id(const Node& node) {
  const std::string key = node_key(node.name);
  auto id = database_->run("SELECT id FROM nodes WHERE key = ?1 AND kind = ?2", key, node.kind);
  if (!id) {
    id = database_->run("INSERT INTO nodes VALUES(NULL, ?1, ?2, ?3) RETURNING id", key, node.kind,
                        node.name);
  }
  return id.value_or(0);
}

void Graph::insert(const std::string& version, const std::vector<Edge>& edges) {
  for (const Edge& edge : edges) {
    const auto id = database_->run(
        "INSERT INTO edges VALUES(NULL, ?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET type = type "
        "RETURNING id",
        node_id(edge.head), edge.relation, node_id(edge.tail), edge.type);
    database_->run("INSERT OR REPLACE INTO holds VALUES(?1, ?2, ?3, ?4, ?5, ?6)", id.value_or(0),
                   version, edge.source, edge.status, edge.evidence,
                   static_cast<std::int64_t>(edge.count));
  }
}

std::vector<std::string> Graph::versions() const {
  std::vector<std::string> names;
  database_->each("SELECT name FROM versions ORDER BY opened",
                  [&](const Row& row) { names.push_back(row.text(0)); });
  return names;
}

MinedRules Graph::mined(const std::string& version) const {
  MinedRules mined;
  const auto read = [&](const Row& row) {
    try {
      from_bytes(row.text(0), mined);
    } catch (const std::exception&) {
      throw database_->damaged("the rules of " + version + " cannot be read");
    }
  };
  database_->each("SELECT lore FROM versions WHERE name = ?1 AND lore NOT NULL", read, version);
  return mined;
}

std::vector<Node> Graph::nodes() const {
  std::vector<Node> nodes;
  database_->each("SELECT name, kind FROM nodes ORDER BY kind, name", [&](const Row& row) {
    nodes.push_back({row.text(0), row.text(1)});
  });
  return nodes;
}

std::vector<Node> Graph::find(const std::string& name) const {
  std::vector<Node> nodes;
  database_->each(
      "SELECT name, kind FROM nodes WHERE key = ?1",
      [&](const Row& row) {
        nodes.push_back({row.text(0), row.text(1)});
      },
      node_key(name));
  return nodes;
}

std::vector<Edge> Graph::edges(const std::optional<std::string>& version,
                               const std::optional<std::string>& name) const {
  std::vector<Edge> edges;
  std::int64_t last = 0;
  std::set<std::string> rejected;  // The versions in which the last edge is.
  const auto read = [&](const Row& row) {
    Edge edge{{row.text(1), row.text(2)},
              row.text(3),
              {row.text(4), row.text(5)},
              row.text(6),
              row.text(7),
              row.text(8),
              row.text(9),
              static_cast<std::uint64_t>(row.number(10)),
              {}};
    if (std::exchange(last, row.number(0)) != row.number(0)) {
      edges.push_back(edge);
      rejected.clear();
    }
    const std::string where = row.text(11);
    std::vector<std::string> versions = std::move(edges.back().versions);
    if (edge.status == "rejected") {
      rejected.insert(where);
    } else if (edge.status != "denied" && std::ranges::find(versions, where) == versions.end()) {
      versions.push_back(where);
    }
    std::erase_if(versions, [&](const std::string& own) {
      return rejected.contains(own) || rejected.contains("*") || (version && !rejected.empty());
    });
    // Over all versions, a rejection in one does not speak for the others.
    const bool speaks = edge.status != "rejected" || version || where == "*";
    if (speaks && strength(edge.status) > strength(edges.back().status)) edges.back() = edge;
    edges.back().versions = std::move(versions);
  };
#define PLAYPROBE_EDGES                                                                            \
  "SELECT e.id, h.name, h.kind, relation, t.name, t.kind, type, status, source, evidence, count, " \
  "version FROM edges e JOIN nodes h ON h.id = head JOIN nodes t ON t.id = tail JOIN holds ON "    \
  "edge = e.id WHERE (?1 IS NULL OR version IN (?1, '*')) "
  if (name) {
    database_->each(PLAYPROBE_EDGES
                    "AND (head IN (SELECT id FROM nodes WHERE key = ?2) OR tail IN (SELECT id FROM "
                    "nodes WHERE key = ?2)) ORDER BY e.id",
                    read, version, node_key(*name));
  } else {
    database_->each(PLAYPROBE_EDGES "ORDER BY e.id", read, version);
  }
  return edges;
}

std::vector<Hit> Graph::impact(const std::vector<std::string>& names, std::uint32_t hops,
                               const std::optional<std::string>& version, bool causes) const {
  std::vector<Hit> hits;
  std::vector<std::int64_t> ids;
  std::unordered_set<std::int64_t> met;
  const auto meet = [&](const Row& row, Hit hit) {
    if (hits.size() == kMaxHits || !met.insert(row.number(0)).second) return;
    hit.node = {row.text(1), row.text(2)};
    ids.push_back(row.number(0));
    hits.push_back(std::move(hit));
  };
  // One read transaction: a single lock, and one state of the graph for the whole query.
  database_->transaction(
      [&] {
        for (const std::string& name : names) {
          database_->each(
              "SELECT id, name, kind FROM nodes WHERE key = ?1",
              [&](const Row& row) { meet(row, {.from = hits.size()}); }, node_key(name));
        }
        for (std::size_t at = 0; at < hits.size() && hits[at].hops < hops && hits.size() < kMaxHits;
             ++at) {
          const bool function = hits[at].node.kind == "function";
          if (at != hits[at].from && (function || hits[at].node.kind == "event")) continue;
          for (const bool reversed : {false, true}) {
            const auto follow = [&](const Row& row) {
              const std::string relation = row.text(3);
              if (!function && (reversed != points_back(relation)) != causes) return;
              meet(row, {at, hits[at].hops + 1, {}, relation, reversed});
            };
            database_->each(reversed
                                ? "SELECT n.id, name, kind, relation FROM edges e JOIN nodes n ON "
                                  "n.id = head WHERE tail = ?1 AND " PLAYPROBE_HOLDS
                                : "SELECT n.id, name, kind, relation FROM edges e JOIN nodes n ON "
                                  "n.id = tail WHERE head = ?1 AND " PLAYPROBE_HOLDS,
                            follow, std::int64_t{ids[at]}, version);
          }
        }
      },
      /*writes=*/false);
  return hits;
}

}  // namespace playprobe
