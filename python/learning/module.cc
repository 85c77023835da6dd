// The learning module. Importing it enters its agents in the core's registry.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "playprobe/agents/ca2/ca2.h"
#include "playprobe/agents/ppo/ppo.h"
#include "playprobe/models/compute/compute.h"
#include "python/learning/own_engine.h"
#include "python/learning/stored_policies.h"

PYBIND11_MODULE(_learning, module) {
  module.doc() = "The agents that need LibTorch";
  playprobe::ppo::register_ppo();
  playprobe::ca2::register_ca2();
  module.def("why_torch_has_no_gpu", &playprobe::why_torch_has_no_gpu);
  playprobe::ppo::own_engine_maker() = playprobe::python_engine;
  playprobe::bind_stored_policies(module);
}
