// Elementary functions for kernels. The C library's keep a loop scalar, and CUDA's round differently; these
// use only + - * / and so give the same bits on every back end.
#ifndef BACKBURN_PHYSICS_ELEMENTARY_H
#define BACKBURN_PHYSICS_ELEMENTARY_H

#include <math.h>
#include <string.h>

#include "gpu/backend/portable.h"

#define BB_PI 3.14159265358979323846

// A NaN in `x` gives the bound.
BB_INLINE float bb_min(float x, float bound) {
    return x < bound ? x : bound;
}

BB_INLINE float bb_max(float x, float bound) {
    return x > bound ? x : bound;
}

BB_INLINE float bb_clamp(float x, float low, float high) {
    return bb_min(bb_max(x, low), high);
}

BB_INLINE int bb_min_int(int x, int bound) {
    return x < bound ? x : bound;
}

BB_INLINE int bb_max_int(int x, int bound) {
    return x > bound ? x : bound;
}

BB_INLINE int bb_clamp_int(int x, int low, int high) {
    return x < low ? low : x > high ? high : x;
}

BB_INLINE float bb_hypot(float x, float y) {
    return sqrtf(x * x + y * y);
}

// e^x = 2^n e^r, with a Taylor series for |r| <= ln(2)/2. The argument is clamped to +-80.
BB_INLINE float bb_exp(float x) {
    x = bb_clamp(x, -80.0f, 80.0f);
    const int32_t biased_n = (int32_t)(x * 1.44269504f + 127.5f);
    const float n = (float)(biased_n - 127);
    const float r = x - n * 0.693359375f + n * 2.12194440e-4f;  // ln 2 in two parts, the first exact
    const float series =
        1 + r * (1 + r * (1 / 2.0f + r * (1 / 6.0f + r * (1 / 24.0f + r * (1 / 120.0f + r * (1 / 720.0f))))));
    const int32_t bits = biased_n << 23;
    float power_of_two;
    memcpy(&power_of_two, &bits, sizeof bits);
    return series * power_of_two;
}

// ln x = n ln 2 + 2 atanh((m - 1)/(m + 1)), with x = 2^n m and m within a factor sqrt(2) of 1. For x > 0.
BB_INLINE float bb_log(float x) {
    int32_t bits;
    memcpy(&bits, &x, sizeof bits);
    const int32_t n = (bits - 0x3f3504f3) >> 23;
    bits -= n * (1 << 23);
    float m;
    memcpy(&m, &bits, sizeof bits);
    const float t = (m - 1) / (m + 1), t2 = t * t;
    return (float)n * 0.693147181f + 2 * t * (1 + t2 * (1 / 3.0f + t2 * (1 / 5.0f + t2 * (1 / 7.0f))));
}

// 0 for x <= 0.
BB_INLINE float bb_pow(float x, float exponent) {
    return x > 0 ? bb_exp(exponent * bb_log(x)) : 0.0f;
}

// The length that the intervals [a0, a1] and [b0, b1] share.
BB_INLINE float bb_overlap(float a0, float a1, float b0, float b1) {
    return bb_max(bb_min(a1, b1) - bb_max(a0, b0), 0.0f);
}

#endif
