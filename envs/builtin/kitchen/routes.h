// The shortest way from anywhere in a kitchen to facing any of its stations.
#pragma once

#include <vector>

#include "playprobe/envs/builtin/kitchen/state.h"

namespace playprobe::kitchen {

class Routes {
 public:
  explicit Routes(const Rules& rules);

  // The next key to press, for a chef who does not yet face `station`.
  Key towards(Tile station, const View& chef) const {
    return keys_[index(chef.layout, station, chef.x, chef.y)];
  }

 private:
  static int index(int layout, int station, int x, int y) {
    return ((layout * kStations + station) * kGridSize + y) * kGridSize + x;
  }
  void lead_to(const Layout& layout, int layout_number, int station_x, int station_y);

  std::vector<Key> keys_;
};

}  // namespace playprobe::kitchen
