// What lets one source file compile as C17 for the CPU and as CUDA C++ for the GPU.
#ifndef BACKBURN_BACKEND_PORTABLE_H
#define BACKBURN_BACKEND_PORTABLE_H

#include <stdbool.h>
#include <stdint.h>

// The last two go before a short loop of fixed length, whose turns are independent or not. A GPU unrolls
// both, so that the arrays that they index stay in registers.
#ifdef __CUDACC__
#define BB_INLINE static __device__ __forceinline__
#define BB_SIDE_BY_SIDE _Pragma("unroll")
#define BB_IN_TURN _Pragma("unroll")
#else
#define BB_INLINE static inline __attribute__((always_inline))
#define BB_SIDE_BY_SIDE _Pragma("omp simd")
#define BB_IN_TURN
#endif

#endif
