#include "python/games/fact_reader.h"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "playprobe/envs/core/shapes.h"
#include "python/games/utf8.h"

namespace py = pybind11;

namespace playprobe {
namespace {

constexpr int kMaxDepth = 16;
// Below this, two different whole numbers are never within the tolerance for floats.
constexpr double kExactlyCompared = 1e6;

// A whole float becomes the integer, so that a game may show 1 now and 1.0 later.
Value number(double x) {
  const bool whole = std::abs(x) < kExactlyCompared && x == std::trunc(x);
  return whole ? Value::integer(static_cast<std::int64_t>(x)) : Value::real(x);
}

bool is_numpy_integer(PyObject* value) {
  const std::string_view type = Py_TYPE(value)->tp_name;
  return type.starts_with("numpy.int") || type.starts_with("numpy.uint");
}

py::object checked(PyObject* result) {
  if (result == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

[[noreturn]] void refuse_more_names(const std::string& name) {
  throw Error("the game has shown more than " + std::to_string(kMaxFactNames) +
              " different fact names, most recently '" + name +
              "': keep what varies in a fact's value, not in its name");
}

}  // namespace

FactReader::FactReader(Vocabulary& vocabulary) : vocabulary_(vocabulary), nodes_(1) {
  const py::module_ values = py::module_::import("playprobe.engines.python.values");
  plain_ = values.attr("plain");
  key_name_ = values.attr("key_name");
}

void FactReader::read(py::handle mapping, Facts& facts, Facts* shapes) {
  facts.clear();
  shapes_ = vocabulary_.shapes ? shapes : nullptr;
  if (shapes_ != nullptr) shapes_->clear();
  facts_ = &facts;
  ++reads_;
  const py::object entries =
      PyDict_Check(mapping.ptr()) ? py::reinterpret_borrow<py::object>(mapping) : plain_(mapping);
  if (!PyDict_Check(entries.ptr())) {
    throw Error("facts() returned a " + type_name(mapping) +
                ": return a mapping from names to values, such as {\"gold\": 3}");
  }
  read_plain(nodes_.front(), entries);
}

void FactReader::read_tasks(py::handle done) {
  Node& tasks = *child(nodes_.front(), py::str("task"));
  for (const auto [name, value] : py::dict(py::reinterpret_borrow<py::object>(done))) {
    Node* task = child(tasks, name);
    if (task == nullptr) continue;
    if (!std::exchange(task->task, true)) add_task(task->name);
    const int truth = PyObject_IsTrue(value.ptr());
    if (truth < 0) throw py::error_already_set();
    facts_->set(claim(*task), Value::integer(truth));
  }
}

void FactReader::add_task(const std::string& name) {
  intern(name);
  vocabulary_.tasks.intern(name);
}

FactReader::Node* FactReader::child(Node& parent, py::handle key) {
  if (!parent.by_key) parent.by_key = py::dict();
  if (PyObject* index = PyDict_GetItemWithError(parent.by_key.ptr(), key.ptr())) {
    return &nodes_[PyLong_AsSize_t(index)];
  }
  if (PyErr_Occurred() != nullptr) throw py::error_already_set();
  const py::object part = key_name_(key);
  if (part.is_none()) {
    refuse(parent, "has a key of type " + type_name(key));
    return nullptr;
  }
  Node& node = add_node(parent, utf8(part));
  parent.by_key[key] = nodes_.size() - 1;
  return &node;
}

FactReader::Node& FactReader::child(Node& parent, std::size_t position) {
  while (parent.by_position.size() <= position) {
    parent.by_position.push_back(&add_node(parent, std::to_string(parent.by_position.size())));
  }
  return *parent.by_position[position];
}

FactReader::Node& FactReader::add_node(const Node& parent, const std::string& part) {
  Node& node = nodes_.emplace_back();
  node.name = parent.depth == 0 ? part : parent.name + '.' + part;
  node.depth = parent.depth + 1;
  // Names of empty containers are never facts, and would escape the limit on those.
  if (nodes_.size() > std::size_t{4} * kMaxFactNames) refuse_more_names(node.name);
  return node;
}

FactId FactReader::intern(const std::string& name) {
  Names& names = vocabulary_.facts;
  if (names.size() >= kMaxFactNames && !names.find(name)) refuse_more_names(name);
  return names.intern(name);
}

// The id of a fact that is about to be set.
FactId FactReader::claim(Node& node) {
  if (!node.id) {
    node.id = intern(node.name);
    last_set_.resize(vocabulary_.facts.size());
  }
  const FactId id = *node.id;
  if (std::exchange(last_set_[id], reads_) == reads_ && !skip_unreadable_) {
    throw Error("the game shows the fact '" + node.name + "' twice: rename one of them");
  }
  return id;
}

void FactReader::set_shape(std::optional<FactId>& id, std::string (*name)(std::string_view),
                           const Node& node, std::int64_t value) {
  if (shapes_ == nullptr) return;
  if (!id) id = intern(name(node.name));
  shapes_->set(*id, Value::integer(value));
}

// The digest of a large array is of its elements alone.
void FactReader::read_array_shape(Node& node, py::handle array) {
  Node* axis = &node;
  for (const py::handle length : array.attr("shape")) {
    set_shape(axis->length_id, length_fact, *axis, length.cast<std::int64_t>());
    axis = &child(*axis, std::size_t{0});
  }
}

void FactReader::read_value(Node& node, py::handle value) {
  if (node.depth > kMaxDepth) {
    refuse(node, "is nested too deeply, or contains itself");
  } else if (!read_plain(node, value)) {
    const py::object plain = plain_(value);
    if (!read_plain(node, plain)) refuse(node, "is of type " + type_name(value));
    if (PyUnicode_Check(plain.ptr()) && py::hasattr(value, "shape")) read_array_shape(node, value);
  }
}

// False if the value is not of a type that is read here.
bool FactReader::read_plain(Node& node, py::handle value) {
  PyObject* object = value.ptr();
  if (PyLong_Check(object)) {
    read_integer(node, value);
  } else if (PyUnicode_Check(object)) {
    read_text(node, value);
  } else if (object == Py_None) {
    claim(node);
    set_shape(node.none_id, none_fact, node, 1);
  } else if (PyDict_Check(object)) {
    PyObject* key = nullptr;
    PyObject* item = nullptr;
    for (Py_ssize_t at = 0; PyDict_Next(object, &at, &key, &item) != 0;) {
      // Reading may run Python code, which could drop the container's own reference.
      const auto held = py::reinterpret_borrow<py::object>(item);
      if (Node* entry = child(node, py::reinterpret_borrow<py::object>(key)))
        read_value(*entry, held);
    }
  } else if (PyList_Check(object) || PyTuple_CheckExact(object)) {
    set_shape(node.length_id, length_fact, node, PySequence_Fast_GET_SIZE(object));
    for (Py_ssize_t at = 0; at < PySequence_Fast_GET_SIZE(object); ++at) {
      read_value(child(node, static_cast<std::size_t>(at)),
                 py::reinterpret_borrow<py::object>(PySequence_Fast_GET_ITEM(object, at)));
    }
  } else if (PyFloat_Check(object)) {
    facts_->set(claim(node), number(PyFloat_AS_DOUBLE(object)));
  } else if (is_numpy_integer(object)) {
    read_integer(node, checked(PyNumber_Index(object)));
  } else {
    return false;
  }
  return true;
}

void FactReader::read_integer(Node& node, py::handle value) {
  int overflow = 0;
  const std::int64_t n = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow == 0) {
    facts_->set(claim(node), Value::integer(n));
    return;
  }
  // As text it is still compared exactly. Python refuses to write very long numbers in decimal.
  PyObject* digits = PyNumber_ToBase(value.ptr(), 10);
  if (digits == nullptr) {
    PyErr_Clear();
    digits = PyNumber_ToBase(value.ptr(), 16);
  }
  facts_->set_text(claim(node), utf8(checked(digits)));
}

void FactReader::read_text(Node& node, py::handle value) {
  const FactId id = claim(node);
  if (id <= kTruncated) {
    throw Error("the fact '" + node.name + "' is text, but reward, done and truncated have " +
                "their usual meaning: give a number or a bool, or rename the fact");
  }
  std::string spare;
  facts_->set_text(id, utf8(value, spare));
}

void FactReader::refuse(const Node& node, const std::string& problem) {
  const std::string subject = node.depth == 0 ? "facts()" : "the fact '" + node.name + "'";
  if (!skip_unreadable_) {
    throw Error(
        subject + " " + problem +
        ": give a bool, a number or a string, or a list or a mapping from strings to those");
  }
  vocabulary_.add_notice(subject + " " + problem + ", and is left out");
}

}  // namespace playprobe
