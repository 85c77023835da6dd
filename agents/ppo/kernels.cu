#include "playprobe/agents/ppo/curiosity_rewards.h"
#include "playprobe/agents/ppo/observation_buffer.h"
#include "playprobe/models/compute/launch.cuh"

namespace playprobe {

PLAYPROBE_ROWS_KERNEL(ppo::EncodeBytes);
PLAYPROBE_EACH_KERNEL(ppo::Choose);
PLAYPROBE_SUM_KERNEL(ppo::TallyEpisodes);
PLAYPROBE_SUM_KERNEL(ppo::TallyReturns);
PLAYPROBE_ROWS_KERNEL(ppo::PayForSights);
PLAYPROBE_EACH_KERNEL(ppo::AddCuriosity);
PLAYPROBE_SUM_KERNEL(ppo::EstimateAdvantages);
PLAYPROBE_EACH_KERNEL(ppo::Shuffle);
PLAYPROBE_SUM_KERNEL(ppo::Loss);

}  // namespace playprobe
