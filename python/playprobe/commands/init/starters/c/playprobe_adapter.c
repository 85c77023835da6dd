/* How playprobe plays the game. It runs as it is: replace each stand-in with a call to yours. */
#include <playprobe.h>
#include <stdlib.h>

static int gold;

/* Everything that a player can do. */
void playprobe_actions(playprobe_out* out) {
  playprobe_name(out, "dig");
  playprobe_name(out, "rest");
}

/* Starts a new game. The seed and the actions must fix all that follows. */
void playprobe_reset(uint32_t seed) {
  srand(seed);
  gold = 0;
}

/* Plays one action, and returns what the game printed, or NULL. */
const char* playprobe_step(int index, const char* action) {
  (void)action;
  if (index == 0) gold += rand() % 3;
  return NULL;
}

/* Whatever an update could change. */
void playprobe_facts(playprobe_out* out) {
  playprobe_int(out, "gold", gold);
  playprobe_int(out, "done", gold >= 20);
}
