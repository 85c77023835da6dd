// Small games that each hide a crash, named "goal", behind one kind of obstacle.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "tests/agents/small_game.h"

namespace playprobe::testing {

// Twelve right keys in a row. There are no facts: progress shows only in the lines that run.
struct Lock {
  Seed seed;
  std::uint32_t open = 0;

  static auto actions() { return numbered("key ", 10); }
  void step(ActionId action, Screen screen) {
    open = action == mix(7, open) % 10 ? open + 1 : 0;
    screen.line(open);
    if (open == 12) Screen::crash("goal");
  }
  void show(Screen /*screen*/) const {}
};

// Every square of a board has to be black. Clicks turn one black, then white, then empty again.
struct Board {
  Seed seed;
  std::array<int, 12> marks{};

  static auto actions() { return numbered("click ", 12); }
  void step(ActionId action, Screen /*screen*/) {
    marks[action] = (marks[action] + 1) % 3;
    if (std::ranges::count(marks, 1) == 12) Screen::crash("goal");
  }
  void show(Screen screen) const {
    for (int i = 0; i < 12; ++i) {
      if (marks[i] != 0)
        screen.text("square." + std::to_string(i), marks[i] == 1 ? "black" : "white");
    }
  }
};

// A counter has to pass 255. Each point takes three actions in order, and most others lose it all.
struct Overflow {
  Seed seed;
  int stage = 0;
  int coins = 0;

  static auto actions() { return numbered("do ", 8); }
  void step(ActionId action, Screen /*screen*/) {
    if (action == static_cast<ActionId>(stage)) ++stage;
    if (action > 5) coins = 0;
    coins += stage / 3;
    stage %= 3;
    if (coins > 255) Screen::crash("goal");
  }
  void show(Screen screen) const {
    screen.fact("stage", stage);
    screen.fact("coins", coins);
  }
};

// The same action fifty times running, with nothing to show for the first forty-nine.
struct Mashing {
  Seed seed;
  int run = 0;
  int place = 0;

  static auto actions() { return numbered("press ", 12); }
  void step(ActionId action, Screen /*screen*/) {
    run = action == 7 ? run + 1 : 0;
    if (action < 2) place = std::clamp(place + (action == 0 ? 1 : -1), 0, 20);
    if (run == 50) Screen::crash("goal");
  }
  void show(Screen screen) const { screen.fact("place", place); }
};

// Two dials must each be at one far value when a third action is played. Most actions undo both.
struct Dials {
  Seed seed;
  std::array<int, 2> dials{};

  static auto actions() { return numbered("turn ", 10); }
  void step(ActionId action, Screen /*screen*/) {
    if (action == 9 && dials == std::array{17, 11}) Screen::crash("goal");
    if (action < 2) {
      dials[action] = std::min(dials[action] + 1, 24);
    } else if (action > 3) {
      dials = {};
    }
  }
  void show(Screen screen) const {
    screen.fact("left", dials[0]);
    screen.fact("right", dials[1]);
  }
};

// Gold is easy to get and hard to avoid. The crash is at the far end of the road with none at all.
struct Pauper {
  Seed seed;
  int mile = 0;
  int gold = 0;

  static auto actions() { return numbered("go ", 6); }
  void step(ActionId action, Screen /*screen*/) {
    if (action == 5 && mile == 30 && gold == 0) Screen::crash("goal");
    if (action == mix(3, mile) % 3) {
      mile = std::min(mile + 1, 30);
    } else {
      gold = std::min(gold + 1, 9);
    }
  }
  void show(Screen screen) const {
    screen.fact("mile", mile);
    screen.fact("gold", gold);
  }
};

// An episode is one step, and one seed in a thousand deals the hand that matters.
struct Deal {
  Seed seed;
  bool over = false;

  static auto actions() { return numbered("play ", 2); }
  void step(ActionId action, Screen /*screen*/) {
    if (action == 1 && mix(5, seed) % 1000 == 0) Screen::crash("goal");
    over = true;
  }
  void show(Screen screen) const {
    screen.fact("done", over ? 1 : 0);
    screen.fact("hand", static_cast<std::int64_t>(mix(6, seed) % 20));
  }
};

// Every seed's maze looks the same. In one of forty, one action in the last room crashes.
struct Mazes {
  Seed seed;
  int room = 0;

  static auto actions() { return numbered("door ", 5); }
  void step(ActionId action, Screen /*screen*/) {
    if (room == 10 && action == 3 && mix(9, seed) % 40 == 0) Screen::crash("goal");
    room = room < 10 && action == mix(seed, room) % 5 ? room + 1 : 0;
  }
  void show(Screen screen) const { screen.fact("room", room); }
};

// A text game of 90,300 commands. One word answers its question and one leaves each of six rooms;
// in the last, one verb on the thing that lies there crashes. A turn counter ticks throughout.
struct Cave {
  static constexpr ActionId kWords = 300;

  Seed seed;
  int room = 0;
  int turns = 0;

  static std::string word(ActionId n) {
    return {'w', static_cast<char>('a' + n / 26), static_cast<char>('a' + n % 26)};
  }
  static std::vector<std::string> actions() {
    std::vector<std::string> names;
    for (ActionId n = 0; n < kWords * kWords; ++n) {
      names.push_back(word(n / kWords) + " " + word(n % kWords));
    }
    for (ActionId n = 0; n < kWords; ++n) names.push_back(word(n));
    return names;
  }
  ActionId thing() const { return 100 + 7 * room; }

  void step(ActionId action, Screen screen) {
    ++turns;
    if (room == 6 && action == 42 * kWords + thing()) Screen::crash("goal");
    if (room < 6 && action == kWords * kWords + mix(2, room) % 100) {
      ++room;
      screen.say("There is a " + word(thing()) + " here.");
    } else {
      screen.say("I see no " + word(action % kWords) + " on turn " + std::to_string(turns));
    }
  }
  void show(Screen screen) const {
    screen.fact("turns", turns);
    screen.text("room", "room " + std::to_string(room));
  }
};

// The same cave, where the command that crashes is about nothing that the game has named.
struct Spell : Cave {
  static constexpr ActionId kSpell = 42 * kWords + 290;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): puzzles are template arguments.
  void step(ActionId action, Screen screen) {
    if (room == 6 && action == kSpell) Screen::crash("goal");
    if (action != 42 * kWords + thing()) Cave::step(action, screen);
  }
};

// Eight tools, each made at the bench from three of an ore that lies farther down the shaft and
// takes the tool before it. Hunger kills, and most actions waste ore.
struct Mine {
  Seed seed;
  int depth = 0;
  int tools = 0;
  int food = 60;
  std::array<int, 8> ore{};

  static auto actions() { return numbered("work ", 16); }
  void step(ActionId action, Screen /*screen*/) {
    --food;
    const int vein = depth / 2 - 1;
    if (action < 2) depth = std::clamp(depth + (action == 0 ? 1 : -1), 0, 17);
    if (action == 2 && vein >= 0 && vein <= tools) ore[vein] = std::min(ore[vein] + 1, 9);
    if (action == 3 && depth == 0) food = 60;
    if (action == 4) ore = {};
    if (action == 8U + tools && depth == 0 && ore[tools] >= 3) ore[tools++] -= 3;
    if (tools == 8) Screen::crash("goal");
  }
  void show(Screen screen) const {
    screen.fact("done", food == 0 ? 1 : 0);
    screen.fact("depth", depth);
    screen.fact("food", (food + 9) / 10);
    for (int i = 0; i < 8; ++i) {
      screen.fact("ore." + std::to_string(i), ore[i]);
      screen.fact("tool." + std::to_string(i), i < tools ? 1 : 0);
    }
  }
};

}  // namespace playprobe::testing
