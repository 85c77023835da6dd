// Marks a function that is compiled for the CPU and, under a CUDA compiler, for the GPU too.
#pragma once

#ifdef __CUDACC__
#define PLAYPROBE_HD __host__ __device__
#else
#define PLAYPROBE_HD
#endif
