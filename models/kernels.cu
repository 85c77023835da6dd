#include "playprobe/models/compute/launch.cuh"
#include "playprobe/models/curiosity/curiosity_kernels.h"
#include "playprobe/models/networks/memory_kernels.h"
#include "playprobe/models/networks/network_kernels.h"

namespace playprobe {

PLAYPROBE_ROWS_KERNEL(SpreadFeatures);
PLAYPROBE_ROWS_KERNEL(CutPatches);
PLAYPROBE_EACH_KERNEL(HashPatches);
PLAYPROBE_ROWS_KERNEL(Remember);
PLAYPROBE_ROWS_KERNEL(MoveOn);
PLAYPROBE_ROWS_KERNEL(RememberWindow);
PLAYPROBE_ROWS_KERNEL(UnwindWindow);
PLAYPROBE_SUM_KERNEL(SumOfSquares);
PLAYPROBE_EACH_KERNEL(AdamStep);
PLAYPROBE_EACH_KERNEL(ListBothEnds);
PLAYPROBE_ROWS_KERNEL(PredictionError);
PLAYPROBE_ROWS_KERNEL(PairCodes);
PLAYPROBE_EACH_KERNEL(ActionGuessError);
PLAYPROBE_ROWS_KERNEL(UnpairGradients);

}  // namespace playprobe
