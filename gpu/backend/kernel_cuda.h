// The launchers of kernel.h as nvcc sees them.
#ifndef BACKBURN_BACKEND_KERNEL_CUDA_H
#define BACKBURN_BACKEND_KERNEL_CUDA_H

enum {
    BB_BLOCK_THREADS = 128,
    BB_COLUMN_THREADS = 64,  // columns are few, and must still reach every multiprocessor
    BB_LAYERS_READ_AHEAD = 4
};

// Threads are numbered with i fastest, so that a warp reads neighbouring addresses whatever the row length.
#define BB_THREAD_NUMBER ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define BB_FIND_COLUMN                                                                                       \
    const int i = BB_THREAD_NUMBER % range.nx, j = BB_THREAD_NUMBER / range.nx;                              \
    if (j >= range.ny) return;

#define BB_VECTOR_TARGETS

// Without __grid_constant__, taking the arguments' address could copy them to each thread's stack.
#define BB_CUDA_KERNEL(name, threads, ...) BB_BOUNDED_KERNEL(name, (threads), __VA_ARGS__)
#define BB_BOUNDED_KERNEL(name, bounds, ...)                                                                 \
    static __global__ void __launch_bounds__ bounds name##_global(const __grid_constant__ name##_args a,     \
                                                                  bb_range range) {                          \
        __VA_ARGS__                                                                                          \
    }                                                                                                        \
    extern "C" const void *bb_cuda_##name(void) {                                                            \
        return (const void *)name##_global;                                                                  \
    }

#define BB_CELL_KERNEL(name)                                                                                 \
    BB_CUDA_KERNEL(name, BB_BLOCK_THREADS, BB_FIND_COLUMN name(&a, i, j, (int)blockIdx.y);)

// Past the column's end it reads the last layer again, and drops that.
#define BB_SCAN(body, from_k, step_k)                                                                        \
    {                                                                                                        \
        bb_carry carry = {0, 0};                                                                             \
        for (int done = 0; done < range.nz; done += BB_LAYERS_READ_AHEAD) {                                  \
            body##_terms terms[BB_LAYERS_READ_AHEAD];                                                        \
            _Pragma("unroll") for (int n = 0; n < BB_LAYERS_READ_AHEAD; n++) {                               \
                terms[n] = body##_read(&a, i, j, (from_k) + (step_k)*min(done + n, range.nz - 1));           \
            }                                                                                                \
            _Pragma("unroll") for (int n = 0; n < BB_LAYERS_READ_AHEAD; n++) {                               \
                if (done + n < range.nz)                                                                     \
                    carry = body(&a, i, j, (from_k) + (step_k) * (done + n), terms[n], carry);               \
            }                                                                                                \
        }                                                                                                    \
    }

#define BB_COLUMN_KERNEL(name) BB_CUDA_KERNEL(name, BB_COLUMN_THREADS, BB_FIND_COLUMN BB_SCAN(name, 0, 1))

#define BB_UP_DOWN_KERNEL(name, down)                                                                        \
    BB_CUDA_KERNEL(name, BB_COLUMN_THREADS,                                                                  \
                   BB_FIND_COLUMN BB_SCAN(name, 0, 1) BB_SCAN(down, range.nz - 1, -1))

#define BB_LIST_KERNEL(name)                                                                                 \
    BB_CUDA_KERNEL(name, BB_BLOCK_THREADS, if (BB_THREAD_NUMBER < range.nx) name(&a, BB_THREAD_NUMBER);)

// Sixteen to a multiprocessor leave each 128 registers.
#define BB_TASK_KERNEL(name) BB_BOUNDED_KERNEL(name, (1, 16), name(&a, (int)blockIdx.x);)

// One block a group. Unless it is told that four blocks fill a multiprocessor, ptxas spills to fit more.
#define BB_GROUP_KERNEL(name)                                                                                \
    BB_BOUNDED_KERNEL(name, (BB_BLOCK_THREADS, 4), const int group = (int)blockIdx.x,                        \
                      size = name##_size(&a, group);                                                         \
                      for (int i = (int)threadIdx.x; i < size; i += BB_BLOCK_THREADS) name(&a, group, i);)

BB_INLINE void bb_atomic_add(int32_t *target, int32_t amount) {
    atomicAdd(target, amount);
}

// Two's complement: the unsigned sum has the bits of the signed one.
BB_INLINE void bb_atomic_add(int64_t *target, int64_t amount) {
    atomicAdd((unsigned long long *)target, (unsigned long long)amount);
}

BB_INLINE void bb_atomic_raise_flag(int32_t *target) {
    atomicExch(target, 1);
}

BB_INLINE int32_t bb_atomic_take_places(int32_t *count, int32_t wanted) {
    return atomicAdd(count, wanted);
}

BB_INLINE int bb_lowest_bit(unsigned bits) {
    return __ffs((int)bits) - 1;
}

BB_INLINE void bb_atomic_raise(int32_t *target, int32_t value) {
    atomicMax(target, value);
}

// Floats that are not negative are in the order of their bits.
BB_INLINE void bb_atomic_lower(float *target, float value) {
    atomicMin((int *)target, __float_as_int(value));
}

#endif
