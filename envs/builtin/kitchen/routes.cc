#include "playprobe/envs/builtin/kitchen/routes.h"

namespace playprobe::kitchen {

Routes::Routes(const Rules& rules) : keys_(index(kLayouts, 0, 0, 0), kWait) {
  for (int number = 0; number < kLayouts; ++number) {
    const Layout& layout = rules.layouts[number];
    for (int y = 0; y < kGridSize; ++y) {
      for (int x = 0; x < kGridSize; ++x) {
        if (layout.tiles[y][x] < kStations) lead_to(layout, number, x, y);
      }
    }
  }
}

// A breadth-first search backwards from the goal. A key moves the chef the same whichever way the
// chef faced, so squares are all the state that it needs.
void Routes::lead_to(const Layout& layout, int layout_number, int station_x, int station_y) {
  struct Square {
    int x;
    int y;
  };
  const Tile station = layout.tiles[station_y][station_x];
  const auto is_floor = [&](int x, int y) {
    return x >= 0 && x < kGridSize && y >= 0 && y < kGridSize && layout.tiles[y][x] == kFloor;
  };
  std::vector<Square> queue;
  const auto reach = [&](Square to, Key way, int distance) {
    const Square from{to.x - distance * step_x(way), to.y - distance * step_y(way)};
    if (!is_floor(from.x, from.y)) return false;
    Key& key = keys_[index(layout_number, station, from.x, from.y)];
    if (key == kWait) {
      key = way;
      queue.push_back(from);
    }
    return true;
  };

  constexpr Key kWays[] = {kUp, kDown, kLeft, kRight};
  // One press is enough from beside the station, and from two squares off in a straight line.
  for (const Key way : kWays) {
    if (reach({station_x, station_y}, way, 1)) reach({station_x, station_y}, way, 2);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const Key way : kWays) reach(queue[next], way, 1);
  }
}

}  // namespace playprobe::kitchen
