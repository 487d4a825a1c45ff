// What lets one source file compile as C17 for the CPU and as CUDA C++ for the GPU.
#ifndef BACKBURN_BACKEND_PORTABLE_H
#define BACKBURN_BACKEND_PORTABLE_H

#include <stdbool.h>
#include <stdint.h>

// A kernel may also call functions that need not be inlined: BB_LOCAL to their file, or BB_SHARED among the
// files that its header includes for nvcc.
// BB_SIDE_BY_SIDE and BB_IN_TURN go before a short loop of fixed length, whose turns are independent or not.
// A GPU unrolls both, so that the arrays that they index stay in registers. BB_EIGHT_ABREAST is for a long
// body.
#ifdef __CUDACC__
#define BB_INLINE static __device__ __forceinline__
#define BB_LOCAL static __device__ inline
#define BB_SHARED __device__
#define BB_SIDE_BY_SIDE _Pragma("unroll")
#define BB_IN_TURN _Pragma("unroll")
#define BB_EIGHT_ABREAST _Pragma("unroll 1")
#else
#define BB_INLINE static inline __attribute__((always_inline))
#define BB_LOCAL static inline
#define BB_SHARED
#define BB_SIDE_BY_SIDE _Pragma("omp simd")
#define BB_IN_TURN
#define BB_EIGHT_ABREAST _Pragma("omp simd simdlen(8)")
#endif

#endif
