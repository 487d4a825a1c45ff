// Units and comparisons that several folders need.
#ifndef BACKBURN_INTERNAL_NUMBERS_H
#define BACKBURN_INTERNAL_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define BB_M_PER_FT 0.3048

// NAN, which stands for a value that was not given, is the same as itself.
static inline bool bb_same_number(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static inline int bb_compare_doubles(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static inline int bb_compare_ids(const void *first, const void *second) {
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

#endif
