// Binds Batch, and lends out its buffers through NumPy and DLPack.
#include <dlpack/dlpack.h>
#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include <bit>
#include <map>
#include <mutex>

#include "playprobe/envs/cuda_batch.h"
#include "playprobe/envs/registry.h"
#include "python/bindings/bindings.h"

namespace py = pybind11;

namespace playprobe {
namespace {

// Calls release the GIL, so two Python threads could otherwise be in one batch at once.
struct SharedBatch {
  auto call(const auto& work) {
    const py::gil_scoped_release released;
    const std::scoped_lock lock(mutex);
    return work(*batch);
  }

  std::unique_ptr<Batch> batch;
  std::mutex mutex;
};

// One of a batch's buffers. It keeps the batch alive, and so does every view of it.
struct Buffer {
  std::shared_ptr<SharedBatch> owner;
  void* data = nullptr;
  std::string dtype;
  std::vector<std::int64_t> shape;

  std::optional<int> gpu() const { return owner->batch->shape().gpu; }
  DLDevice device() const { return {gpu() ? kDLCUDA : kDLCPU, gpu().value_or(0)}; }
};

// Words are shown as signed where that loses nothing, because torch can do little with the others.
std::map<std::string, Buffer> buffers_of(const std::shared_ptr<SharedBatch>& owner) {
  const BatchShape& shape = owner->batch->shape();
  const BatchBuffers& all = owner->batch->buffers();
  std::map<std::string, Buffer> named;
  const auto add = [&](const char* name, void* data, const char* dtype, auto... row) {
    if (data != nullptr) named[name] = {owner, data, dtype, {shape.size, row...}};
  };
  add("actions", all.actions, "int32");
  if (shape.observation_type == ObservationType::kByte)
    add("observations", all.observations, "uint8", shape.observation_size);
  add("frames", all.frames, "uint8", shape.frame_height, shape.frame_width, 3);
  add("rewards", all.rewards, "float32");
  add("terminated", all.terminated, "bool");
  add("truncated", all.truncated, "bool");
  add("crashed", all.crashed, "bool");
  add("seed", all.seeds, "uint32");
  add("calls", all.calls, "int32", shape.max_calls);
  add("call_counts", all.call_counts, "int16");
  add("overflow", all.overflow, "bool");
  add("ended", all.ended, "bool");
  add("final_observations", all.final_observations, "uint8", shape.observation_size);
  add("final_frames", all.final_frames, "uint8", shape.frame_height, shape.frame_width, 3);
  add("final_seed", all.final_seeds, "uint32");
  return named;
}

py::array view_or_copy(const py::object& self) {
  const auto& buffer = self.cast<const Buffer&>();
  if (!buffer.gpu()) return {py::dtype(buffer.dtype), buffer.shape, buffer.data, self};
  py::array copy(py::dtype(buffer.dtype), buffer.shape);
  buffer.owner->call([&, out = copy.mutable_data(), bytes = copy.nbytes()](Batch& batch) {
    batch.read(buffer.data, out, bytes);
  });
  return copy;
}

py::capsule to_dlpack(const Buffer& buffer) {
  struct Loan {
    Buffer buffer;
    DLManagedTensor managed{};  // NOLINT(*-enum-default-*): filled in below.
  };
  constexpr std::uint8_t kBoolCode = 6;  // Which old headers lack.
  const std::map<char, std::uint8_t> codes = {
      {'i', kDLInt}, {'u', kDLUInt}, {'f', kDLFloat}, {'b', kBoolCode}};
  const py::dtype dtype(buffer.dtype);
  auto* loan = new Loan{buffer};
  loan->managed = {
      {.data = buffer.data,
       .device = buffer.device(),
       .ndim = static_cast<int>(buffer.shape.size()),
       .dtype = {codes.at(dtype.kind()), static_cast<std::uint8_t>(8 * dtype.itemsize()), 1},
       .shape = loan->buffer.shape.data()},
      loan,
      [](DLManagedTensor* managed) { delete static_cast<Loan*>(managed->manager_ctx); }};
  // Whoever takes the tensor renames the capsule, and calls the deleter later.
  return py::capsule(&loan->managed, "dltensor", [](PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, "dltensor") == 0) return;
    auto* managed = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, "dltensor"));
    managed->deleter(managed);
  });
}

ActionArray actions_in(const py::capsule& capsule, const BatchShape& shape) {
  const DLTensor& tensor = capsule.get_pointer<DLManagedTensor>()->dl_tensor;
  const bool fits = tensor.ndim == 1 && tensor.shape[0] == shape.size &&
                    (tensor.strides == nullptr || tensor.strides[0] == 1 || shape.size == 1) &&
                    tensor.dtype.code <= kDLUInt && tensor.dtype.bits >= 32;
  if (!fits) {
    throw Error("actions must be a contiguous array of " + std::to_string(shape.size) +
                " integers of 32 or 64 bits, one for each instance");
  }
  const bool on_gpu = tensor.device.device_type == kDLCUDA;
  if (on_gpu && shape.gpu && shape.gpu != tensor.device.device_id) {
    throw Error("these actions are on another GPU than the batch: copy them over");
  }
  return {static_cast<const char*>(tensor.data) + tensor.byte_offset, tensor.dtype.bits == 64,
          on_gpu};
}

void bind_buffer(py::module_& module) {
  py::class_<Buffer>(module, "BatchBuffer")
      .def_property_readonly("shape", [](const Buffer& b) { return py::tuple(py::cast(b.shape)); })
      .def_property_readonly("dtype", [](const Buffer& b) { return py::dtype(b.dtype); })
      .def("numpy", &view_or_copy)
      .def("__dlpack_device__",
           [](const Buffer& b) {
             return std::pair<int, int>(b.device().device_type, b.device().device_id);
           })
      .def("__dlpack__", [](const Buffer& buffer, const py::kwargs& request) {
        if (request.contains("copy") && py::bool_(request["copy"])) {
          throw py::buffer_error("a batch lends out views only: copy the view");
        }
        buffer.owner->call([](Batch& batch) { batch.finish(); });  // For a taker on any stream.
        return to_dlpack(buffer);
      });
}

}  // namespace

py::array to_numpy(const Frame& frame) {
  return py::array_t<std::uint8_t>({frame.height, frame.width, 3U}, frame.pixels.data());
}

void bind_batch(py::module_& module) {
  bind_buffer(module);
  module.def("why_no_cuda", &why_no_cuda);
  py::class_<SharedBatch, std::shared_ptr<SharedBatch>>(module, "Batch")
      .def(py::init([](std::string_view name, std::string_view version, std::uint32_t size,
                       std::uint32_t threads, bool tracing, bool frames, bool cuda,
                       std::uint32_t max_episode_steps, bool stagger, std::uintptr_t stream,
                       bool same_step) {
             auto shared = std::make_shared<SharedBatch>();
             shared->batch = builtin_batch(name, version,
                                           {size, threads, tracing, max_episode_steps, frames,
                                            cuda ? Device::kCuda : Device::kCpu, stagger,
                                            std::bit_cast<void*>(stream), same_step});
             return shared;
           }),
           py::arg("name"), py::arg("version"), py::arg("size"), py::arg("threads") = 1,
           py::arg("tracing") = true, py::arg("frames") = false, py::arg("cuda") = false,
           py::arg("max_episode_steps") = BatchOptions().max_episode_steps,
           py::arg("stagger") = false, py::arg("stream") = 0, py::arg("same_step") = false)
      .def("state",
           [](SharedBatch& self) {
             const BatchState state = self.call([](Batch& b) { return b.state(); });
             return std::pair(state.seed,
                              std::vector<py::bytes>(state.memory.begin(), state.memory.end()));
           })
      .def("restore",
           [](SharedBatch& self, std::optional<Seed> seed, const std::vector<std::string>& memory) {
             self.call([&](Batch& b) { b.restore({seed, memory}); });
           })
      .def("buffers", &buffers_of)
      .def("reset",
           [](SharedBatch& self, Seed seed) { self.call([=](Batch& b) { b.reset(seed); }); })
      .def("finish", [](SharedBatch& self) { self.call([](Batch& b) { b.finish(); }); })
      .def("step", [](SharedBatch& self) { self.call([](Batch& b) { b.step(); }); })
      .def("step",
           [](SharedBatch& self, const py::capsule& capsule) {
             self.call([actions = actions_in(capsule, self.batch->shape())](Batch& batch) {
               batch.set_actions(actions);
               batch.step();
             });
           })
      .def("draw_actions",
           [](SharedBatch& self, Seed seed) { self.call([=](Batch& b) { b.draw_actions(seed); }); })
      .def("frame", [](SharedBatch& self, std::uint32_t row) {
        return to_numpy(self.call([=](Batch& b) { return b.frame(row); }).value_or(Frame()));
      });
}

}  // namespace playprobe
