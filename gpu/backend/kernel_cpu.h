// The launchers of kernel.h as the C compiler sees them.
#ifndef BACKBURN_BACKEND_KERNEL_CPU_H
#define BACKBURN_BACKEND_KERNEL_CPU_H

#include "gpu/backend/tally_cpu.h"

void bb_device_launch(bb_device *device, const bb_kernel *kernel, const void *args, bb_range range);

static inline bb_range bb_list_of(int count) {
    return (bb_range){count, 1, 1};
}

// The instruction set is chosen when the program starts. ThreadSanitizer crashes on that choice.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BB_VECTOR_TARGETS __attribute__((target_clones("default", "avx2", "avx512f")))
#else
#define BB_VECTOR_TARGETS
#endif

// Stale bytes in the padding could pass for half of a host pointer on the checking back end.
#if __has_builtin(__builtin_clear_padding)
#define BB_CLEAR_PADDING(object) __builtin_clear_padding(object)
#else
#define BB_CLEAR_PADDING(object) (void)(object)
#endif

#ifdef BACKBURN_WITH_CUDA
#define BB_CUDA_LAUNCHER(name) bb_cuda_##name
#else
#define BB_CUDA_LAUNCHER(name) NULL
#endif

#define BB_LAUNCHER(name, shape, group_size)                                                                 \
    const void *bb_cuda_##name(void);                                                                        \
    static inline void launch_##name(bb_device *device, bb_range range, name##_args args) {                  \
        static const bb_kernel kernel = {#name,       shape,      sizeof args,                               \
                                         name##_span, group_size, BB_CUDA_LAUNCHER(name)};                   \
        BB_CLEAR_PADDING(&args);                                                                             \
        bb_device_launch(device, &kernel, &args, range);                                                     \
    }

// The arguments are copied so that the compiler knows that no store can change them.
#define BB_SPAN_FUNCTION(name, ...)                                                                          \
    BB_VECTOR_TARGETS static void name##_span(const void *args, bb_span span) {                              \
        const name##_args a = *(const name##_args *)args;                                                    \
        __VA_ARGS__                                                                                          \
    }

#define BB_EACH_IN_SPAN for (int i = span.i_begin; i < span.i_end; i++)

#define BB_CELL_KERNEL(name)                                                                                 \
    BB_SPAN_FUNCTION(                                                                                        \
        name, for (int k = span.k_begin; k < span.k_end;                                                     \
                   k++) { _Pragma("omp simd") BB_EACH_IN_SPAN name(&a, i, span.j, k); })                     \
    BB_LAUNCHER(name, BB_SHAPE_CELLS, NULL)

enum { BB_CARRIES = 256 };  // columns that go up or down together

#define BB_SCAN(body, from_k, step_k)                                                                        \
    for (int begin = span.i_begin; begin < span.i_end; begin += BB_CARRIES) {                                \
        const int count = span.i_end - begin < BB_CARRIES ? span.i_end - begin : BB_CARRIES;                 \
        _Alignas(64) float first[BB_CARRIES] = {0}, second[BB_CARRIES] = {0};                                \
        for (int k = (from_k); k >= span.k_begin && k < span.k_end; k += (step_k)) {                         \
            _Pragma("omp simd") for (int n = 0; n < count; n++) {                                            \
                const bb_carry carry = body(&a, begin + n, span.j, k, body##_read(&a, begin + n, span.j, k), \
                                            bb_carry_of(first[n], second[n]));                               \
                first[n] = carry.first, second[n] = carry.second;                                            \
            }                                                                                                \
        }                                                                                                    \
    }

#define BB_COLUMN_KERNEL(name)                                                                               \
    BB_SPAN_FUNCTION(name, BB_SCAN(name, span.k_begin, 1)) BB_LAUNCHER(name, BB_SHAPE_COLUMNS, NULL)

#define BB_UP_DOWN_KERNEL(name, down)                                                                        \
    BB_SPAN_FUNCTION(name, BB_SCAN(name, span.k_begin, 1) BB_SCAN(down, span.k_end - 1, -1))                 \
    BB_LAUNCHER(name, BB_SHAPE_COLUMNS, NULL)

#define BB_LIST_KERNEL(name)                                                                                 \
    BB_SPAN_FUNCTION(name, BB_EACH_IN_SPAN name(&a, i);) BB_LAUNCHER(name, BB_SHAPE_LIST, NULL)

#define BB_TASK_KERNEL(name)                                                                                 \
    BB_SPAN_FUNCTION(name, BB_EACH_IN_SPAN name(&a, i);) BB_LAUNCHER(name, BB_SHAPE_TASKS, NULL)

#define BB_GROUP_KERNEL(name)                                                                                \
    BB_SPAN_FUNCTION(name, BB_EACH_IN_SPAN name(&a, span.j, i);)                                             \
    static int name##_group_size(const void *args, int group) {                                              \
        return name##_size(args, group);                                                                     \
    }                                                                                                        \
    BB_LAUNCHER(name, BB_SHAPE_GROUPS, name##_group_size)

// Integer scatter, only for the kernels of lists and groups: it is complete when the launch ends. Sums of
// integers do not depend on the order that they are made in; sums of floats do.
#define bb_atomic_add(target, amount) bb_add_in_time((target), (amount), sizeof *(target) == sizeof(int64_t))

// A store would take the line from the other cores, even if it changed nothing.
static inline void bb_atomic_raise_flag(int32_t *target) {
    if (__atomic_load_n(target, __ATOMIC_RELAXED) != 1) __atomic_store_n(target, 1, __ATOMIC_RELAXED);
}

// The first of the next places in a list. Places differ from run to run, so nothing may depend on them.
#define bb_atomic_take_places(count, wanted) __atomic_fetch_add((count), (wanted), __ATOMIC_RELAXED)

#define bb_lowest_bit(bits) __builtin_ctz(bits)

static inline void bb_atomic_raise(int32_t *target, int32_t value) {
    int32_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (value > seen &&
           !__atomic_compare_exchange_n(target, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

// For values that are not negative.
static inline void bb_atomic_lower(float *target, float value) {
    float seen;
    __atomic_load(target, &seen, __ATOMIC_RELAXED);
    while (value < seen &&
           !__atomic_compare_exchange(target, &seen, &value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

#endif
