#include "python/bindings/bindings.h"

PYBIND11_MODULE(_core, module) {
  module.doc() = "playprobe's C++ core. The package wraps it; it is not a public interface.";
  playprobe::bind_envs(module);
  playprobe::bind_graph(module);
  playprobe::bind_balance(module);
  playprobe::bind_verify(module);
  playprobe::bind_measuring(module);
  playprobe::bind_reaching(module);
  playprobe::bind_agents(module);
  playprobe::bind_registry(module);
  playprobe::bind_batch(module);
  playprobe::bind_console(module);
  playprobe::bind_python_games(module);
  playprobe::bind_native_games(module);
}
