#include "python/learning/own_engine.h"

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <cstring>
#include <numeric>

namespace py = pybind11;

namespace playprobe {
namespace {

auto in_python(const auto& work) {
  const py::gil_scoped_acquire_simple gil;
  try {
    return work();
  } catch (const py::error_already_set& error) {
    throw Error(py::str(error.value()));
  }
}

py::object lend(const float* values, std::size_t count) {
  if (values == nullptr) return py::none();
  return py::memoryview::from_memory(const_cast<float*>(values),
                                     static_cast<py::ssize_t>(count * sizeof(float)));
}

class PythonEngine final : public OwnEngine {
 public:
  PythonEngine(const std::string& file, const ppo::Policy& policy)
      : width_(std::reduce(policy.own_input.begin(), policy.own_input.end(), std::size_t{1},
                           std::multiplies())),
        outputs_each_(policy.shape.trunk.outputs),
        stored_(policy.network.trunk.weights.size()) {
    in_python([&] {
      trunk_ = py::module_::import("playprobe.agents.own_network")
                   .attr("Trunk")(file, policy.own_input, outputs_each_, policy.shape.memory != 0,
                                  policy.seed, stored_);
    });
  }
  PythonEngine(const PythonEngine&) = delete;
  PythonEngine& operator=(const PythonEngine&) = delete;
  ~PythonEngine() override {
    const PyGILState_STATE gil = PyGILState_Ensure();
    trunk_.release().dec_ref();
    PyGILState_Release(gil);
  }

  std::vector<float> first_weights() override {
    return in_python([&] {
      const std::string bytes = py::bytes(trunk_.attr("first_weights")());
      std::vector<float> weights(stored_ = bytes.size() / sizeof(float));
      std::memcpy(weights.data(), bytes.data(), bytes.size());
      return weights;
    });
  }

  void attach(float* weights, float* gradients) override {
    in_python([&] { trunk_.attr("attach")(lend(weights, stored_), lend(gradients, stored_)); });
  }

  const float* forward(const Inputs& inputs, bool for_backward) override {
    inputs_.resize(inputs.count * width_);
    outputs_.resize(inputs.count * outputs_each_);
    for (std::size_t i = 0; i < inputs.count; ++i) {
      const std::size_t place = inputs.row(i) * width_;
      if (inputs.values != nullptr) {
        std::copy_n(inputs.values + place, width_, &inputs_[i * width_]);
      } else {
        std::copy_n(inputs.frames + place, width_, &inputs_[i * width_]);
      }
    }
    in_python([&] {
      trunk_.attr("forward")(lend(inputs_.data(), inputs_.size()),
                             lend(outputs_.data(), outputs_.size()), for_backward);
    });
    return outputs_.data();
  }

  void backward(const float* output_gradients, float* /*input_gradients*/) override {
    in_python([&] { trunk_.attr("backward")(lend(output_gradients, outputs_.size())); });
  }

 private:
  const std::size_t width_;
  const std::size_t outputs_each_;
  std::size_t stored_;  // How many weights.
  py::object trunk_;
  std::vector<float> inputs_;
  std::vector<float> outputs_;
};

}  // namespace

std::unique_ptr<OwnEngine> python_engine(const std::string& file, const ppo::Policy& policy) {
  return std::make_unique<PythonEngine>(file, policy);
}

}  // namespace playprobe
