#include "playprobe/kg/graph/graph.h"

#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include "playprobe/kg/graph/recall.h"
#include "playprobe/kg/graph/triples.h"
#include "playprobe/kg/rules/miner.h"
#include "playprobe/kg/words/words.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

using Text = std::string;

void bind_rules(py::module_& module) {
  py::class_<Script>(module, "Script")
      .def(py::init<Seed, std::vector<Text>>())
      .def_readonly("seed", &Script::seed)
      .def_readonly("actions", &Script::actions);
  py::class_<Condition>(module, "Condition")
      .def_readonly("fact", &Condition::fact)
      .def_property_readonly("test", [](const Condition& c) { return sign_of(c.test); })
      .def_readonly("value", &Condition::value);
  py::class_<Rule>(module, "Rule")
      .def_readonly("action", &Rule::action)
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
      .def_readonly("needs", &Rule::needs)
      .def_property_readonly("witness", &Rule::witness)
      .def("__str__", [](const Rule& rule) { return lenient(to_string(rule)); });
  py::class_<MinedRules>(module, "MinedRules")
      .def(py::init([](const std::vector<Text>& actions) {
        MinedRules mined;
        for (const Text& action : actions) mined.actions[action] = 0;
        return mined;
      }))
      .def_readonly("rules", &MinedRules::rules)
      .def_readonly("actions", &MinedRules::actions)
      .def_readonly("tasks", &MinedRules::tasks)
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
  py::class_<Claim> claim(module, "Claim");
  py::enum_<Claim::Kind>(claim, "Kind")
      .value("added", Claim::Kind::kAdded)
      .value("removed", Claim::Kind::kRemoved)
      .value("can_now", Claim::Kind::kCanNow)
      .value("does_now", Claim::Kind::kDoesNow)
      .value("no_longer", Claim::Kind::kNoLonger)
      .value("number", Claim::Kind::kNumber)
      .value("crash_fixed", Claim::Kind::kCrashFixed)
      .value("changed", Claim::Kind::kChanged)
      .value("detail", Claim::Kind::kDetail);
  py::enum_<Claim::Measure>(claim, "Measure")
      .value("none", Claim::Measure::kNone)
      .value("cost", Claim::Measure::kCost)
      .value("gain", Claim::Measure::kGain)
      .value("damage", Claim::Measure::kDamage)
      .value("health", Claim::Measure::kHealth)
      .value("time", Claim::Measure::kTime)
      .value("chance", Claim::Measure::kChance)
      .value("limit", Claim::Measure::kLimit)
      .value("reward", Claim::Measure::kPay);
  claim.def(py::init())
      .def_readwrite("kind", &Claim::kind)
      .def_readwrite("text", &Claim::text)
      .def_readwrite("subject", &Claim::subject)
      .def_readwrite("verb", &Claim::verb)
      .def_readwrite("object", &Claim::object)
      .def_readwrite("measure", &Claim::measure)
      .def_readwrite("old", &Claim::was)
      .def_readwrite("new", &Claim::is)
      .def_readwrite("old_high", &Claim::was_high)
      .def_readwrite("new_high", &Claim::is_high)
      .def_readwrite("direction", &Claim::direction)
      .def_readwrite("of_new_thing", &Claim::of_new_thing)
      .def_readwrite("by", &Claim::by)
      .def_readwrite("times", &Claim::times)
      .def_readwrite("at_start", &Claim::at_start)
      .def_readwrite("condition", &Claim::condition)
      .def_readwrite("looks", &Claim::looks)
      .def_readwrite("fact_names", &Claim::fact_names)
      .def_readwrite("of_wording", &Claim::of_wording)
      .def_readwrite("of_score", &Claim::of_score)
      .def_readwrite("of_speed", &Claim::of_speed)
      .def_readwrite("edits", &Claim::edits)
      .def_readwrite("named_in_edits", &Claim::named_in_edits)
      .def_readwrite("has_no_edit", &Claim::has_no_edit);
  py::class_<Note>(module, "Note").def(py::init<Text, std::vector<Claim>, std::vector<Text>>());
  py::class_<Aims>(module, "Aims")
      .def(py::init())
      .def_readwrite("focus", &Aims::focus)
      .def_readwrite("changed_lines", &Aims::changed_lines)
      .def_readwrite("changed_functions", &Aims::changed_functions)
      .def_readwrite("openings", &Aims::openings)
      .def_readwrite("planning", &Aims::planning)
      .def("recall", &recall);
  module.def("elements_in", &elements_in);
  module.def("claimed_edges", &claimed_edges);
}

void bind_store(py::module_& module) {
  py::class_<Node>(module, "Node")
      .def(py::init<Text, Text>())
      .def_property_readonly("name", [](const Node& node) { return lenient(node.name); })
      .def_readonly("kind", &Node::kind);
  py::class_<Edge>(module, "Edge")
      .def(py::init<Node, Text, Node, Text, Text, Text, Text, std::uint64_t>())
      .def_readonly("head", &Edge::head)
      .def_readonly("relation", &Edge::relation)
      .def_readonly("tail", &Edge::tail)
      .def_readonly("type", &Edge::type)
      .def_readonly("status", &Edge::status)
      .def_readonly("source", &Edge::source)
      .def_property_readonly("evidence", [](const Edge& edge) { return lenient(edge.evidence); })
      .def_readonly("count", &Edge::count)
      .def_readonly("versions", &Edge::versions);
  py::class_<Hit>(module, "Hit")
      .def_readonly("origin", &Hit::from)
      .def_readonly("hops", &Hit::hops)
      .def_readonly("node", &Hit::node)
      .def_readonly("relation", &Hit::relation)
      .def_readonly("reversed", &Hit::reversed);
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
