// Kernels are written once, as the body for one cell, in a header named *_kernels.h. One C file includes
// that header and launches them; the build also hands it to nvcc. A kernel NAME is:
//
//     typedef struct { ... } NAME_args;                // by value; its pointers are device memory
//     BB_INLINE void NAME(const NAME_args *a, ...);    // the body
//     BB_*_KERNEL(NAME)                                // defines launch_NAME(device, range, args)
//
// Bodies run in any order, so none may read what another writes in the same launch.
#ifndef BACKBURN_BACKEND_KERNEL_H
#define BACKBURN_BACKEND_KERNEL_H

#include "gpu/backend/device.h"
#include "gpu/backend/portable.h"

typedef struct {
    int nx, ny, nz;
} bb_range;

// A column's body is in two parts, so that a GPU can have the loads of several layers under way at once:
//
//     NAME_terms NAME_read(a, i, j, k);              // reads, but nothing that this pass wrote further down
//     bb_carry NAME(a, i, j, k, terms, carry);       // writes, and returns the next layer's carry
//
// The first carry is of zeros. BB_UP_DOWN_KERNEL(NAME, DOWN) then runs DOWN from the top in the same way.
typedef struct {
    float first, second;
} bb_carry;

BB_INLINE bb_carry bb_carry_of(float first, float second) {
    const bb_carry carry = {first, second};
    return carry;
}

typedef enum {
    BB_SHAPE_CELLS,    // NAME(a, i, j, k), vectorised along i
    BB_SHAPE_COLUMNS,  // see above; also vectorised along i
    BB_SHAPE_LIST,     // NAME(a, i) for i < nx; may branch and scatter
    BB_SHAPE_TASKS,    // as a list, but each is long and goes its own way, so it has a warp to itself
    BB_SHAPE_GROUPS    // NAME(a, group, i) for group < nx and i < NAME_size(a, group); may branch and scatter
} bb_shape;

// A block of work for the CPU. Lists use only i; groups use i, and j for the group.
typedef struct {
    int i_begin, i_end, j, k_begin, k_end;
} bb_span;

typedef struct {
    const char *name;
    bb_shape shape;
    size_t args_bytes;
    void (*run_span)(const void *args, bb_span span);
    int (*group_size)(const void *args, int group);
    const void *(*cuda_function)(void);  // it takes the arguments and the range
} bb_kernel;

#ifdef __CUDACC__
#include "gpu/backend/kernel_cuda.h"
#else
#include "gpu/backend/kernel_cpu.h"
#endif

#endif
