#include "playprobe/kg/graph/graph.h"

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "playprobe/kg/graph/recall.h"
#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/rules/miner.h"
#include "playprobe/kg/words/words.h"
#include "playprobe/runtime/bytes.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

using Text = std::string;

void bind_rules(py::module_& module) {
  READABLE(Script, seed, actions).def(py::init<Seed, std::vector<Text>>());
  READABLE(Condition, fact, value).def_property_readonly("test", [](const Condition& c) {
    return sign_of(c.test);
  });
  READABLE(Rule, action, needs)
      .def_property_readonly("fact", [](const Rule& rule) { return rule.effect.fact; })
      .def_property_readonly("value", [](const Rule& rule) { return rule.effect.value; })
      .def_property_readonly("amounts",
                             [](const Rule& rule) {
                               py::list sizes;
                               for (const Amount& amount : rule.amounts) sizes.append(amount.size);
                               return sizes;
                             })
      .def_property_readonly("changes",
                             [](const Rule& rule) {
                               std::map<Text, Literal> all{{rule.effect.fact, rule.effect.value}};
                               for (const auto& [fact, value] : rule.with) all[fact] = value;
                               return all;
                             })
      .def_property_readonly("witness", &Rule::witness)
      .def("__str__", [](const Rule& rule) { return lenient(to_string(rule)); });
  READABLE(MinedRules, rules, actions, tasks)
      .def(py::init([](const std::vector<Text>& actions) {
        MinedRules mined;
        for (const Text& action : actions) mined.actions[action] = 0;
        return mined;
      }))
      .def_property_readonly("lines", [](const MinedRules& mined) {
        py::list lines;
        for (const auto& [line, witness] : mined.lines) lines.append(lenient(line));
        return lines;
      });
  module.def("mine", [](const std::vector<Episode>& episodes) { return mine_rules(episodes); });
  module.def("purposes", &purposes, py::return_value_policy::copy);
  module.def("ways_to", &ways_to, py::return_value_policy::copy);
  module.def("key_of", py::overload_cast<std::string_view>(&key_of));
}

void bind_claims(py::module_& module) {
  py::enum_<Claim::Kind>(module, "ClaimKind")
      .value("added", Claim::Kind::kAdded)
      .value("removed", Claim::Kind::kRemoved)
      .value("can_now", Claim::Kind::kCanNow)
      .value("does_now", Claim::Kind::kDoesNow)
      .value("no_longer", Claim::Kind::kNoLonger)
      .value("number", Claim::Kind::kNumber)
      .value("crash_fixed", Claim::Kind::kCrashFixed)
      .value("changed", Claim::Kind::kChanged)
      .value("detail", Claim::Kind::kDetail);
  py::enum_<Claim::Measure>(module, "ClaimMeasure")
      .value("none", Claim::Measure::kNone)
      .value("cost", Claim::Measure::kCost)
      .value("gain", Claim::Measure::kGain)
      .value("damage", Claim::Measure::kDamage)
      .value("health", Claim::Measure::kHealth)
      .value("time", Claim::Measure::kTime)
      .value("chance", Claim::Measure::kChance)
      .value("limit", Claim::Measure::kLimit)
      .value("reward", Claim::Measure::kPay);
  WRITABLE(Claim, kind, text, subject, verb, object, measure, direction, of_new_thing, by, times,
           at_start, condition, looks, fact_names, of_wording, of_score, of_speed, of_floor, of_cap,
           of_sum, edits, named_in_edits, has_no_edit)
      .def(py::init())
      .def_readwrite("old", &Claim::was)
      .def_readwrite("new", &Claim::is)
      .def_readwrite("old_high", &Claim::was_high)
      .def_readwrite("new_high", &Claim::is_high);
  py::class_<Note>(module, "Note").def(py::init<Text, std::vector<Claim>, std::vector<Text>>());
  READABLE(Guard, lines, called).def(py::init<SourceLines, SourceLines>());
  READABLE(CodeTarget, lines, guards, edited)
      .def(py::init<SourceLines, std::vector<std::vector<Guard>>, bool>())
      .def(py::pickle([](const CodeTarget& target) { return py::bytes(to_bytes(target)); },
                      [](const py::bytes& bytes) {
                        CodeTarget target;
                        from_bytes(std::string(bytes), target);
                        return target;
                      }));
  WRITABLE(Aims, focus, changed_lines, changed_functions, openings, deepest, planning, targets,
           old_targets, constants)
      .def(py::init())
      .def("recall", &recall);
  module.def("elements_in", &elements_in);
  module.def("claimed_edges", &claimed_edges);
}

void bind_store(py::module_& module) {
  READABLE(Node, kind)
      .def(py::init<Text, Text>())
      .def_property_readonly("name", [](const Node& node) { return lenient(node.name); });
  READABLE(Edge, head, relation, tail, type, status, source, count, versions)
      .def(py::init<Node, Text, Node, Text, Text, Text, Text, std::uint64_t>())
      .def_property_readonly("evidence", [](const Edge& edge) { return lenient(edge.evidence); });
  READABLE(Hit, hops, node, relation, reversed).def_readonly("origin", &Hit::from);
  py::class_<Graph>(module, "Graph")
      .def(py::init<std::filesystem::path>())
      .def("learn", &Graph::learn)
      .def("add", &Graph::add)
      .def("versions", &Graph::versions)
      .def("mined", &Graph::mined)
      .def("nodes", &Graph::nodes)
      .def("find", &Graph::find)
      .def("edges", &Graph::edges)
      .def("impact", &Graph::impact);
}

}  // namespace

void bind_graph(py::module_& module) {
  bind_rules(module);
  bind_store(module);
  bind_claims(module);
}

}  // namespace playprobe
