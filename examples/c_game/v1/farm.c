/* A whole game, under test: sow, water and reap wheat, and sell it to buy a barn. */
#include <playprobe.h>
#include <string.h>

static struct { int seeds, sown, growth, wheat, gold, barn; } farm;
static const int kSacks[] = {0, 1, 2, 4}; /* By growth. */

static const char* reap(void) {
  if (!farm.sown || farm.wheat > 8) return "Nothing to reap.";
  farm.wheat += kSacks[farm.growth];
  farm.seeds += 1;
  farm.sown = farm.growth = 0;
  return "Reaped.";
}

static const char* sell(void) {
  if (farm.wheat < 2) return "Too little to sell.";
  farm.wheat -= 2;
  farm.gold += 5;
  return "Sold.";
}

void playprobe_actions(playprobe_out* out) {
  const char* names[] = {"sow", "water", "reap", "sell", "buy barn"};
  for (int i = 0; i < 5; ++i) playprobe_name(out, names[i]);
}

void playprobe_reset(uint32_t seed) {
  memset(&farm, 0, sizeof farm);
  farm.seeds = 1 + (int)(seed % 2);
}

const char* playprobe_step(int index, const char* action) {
  if (index == 0 && !farm.sown) farm.seeds -= 1, farm.sown = 1;
  if (index == 1 && farm.sown && farm.growth < 3) farm.growth += 1;
  if (index == 4 && farm.gold >= 20) farm.gold -= 20, farm.barn = 1;
  return index == 2 ? reap() : index == 3 ? sell() : NULL;
}

void playprobe_facts(playprobe_out* out) {
  playprobe_int(out, "seeds", farm.seeds);
  playprobe_int(out, "sown", farm.sown);
  playprobe_int(out, "growth", farm.growth);
  playprobe_int(out, "wheat", farm.wheat);
  playprobe_int(out, "gold", farm.gold);
  playprobe_int(out, "done", farm.barn);
}
