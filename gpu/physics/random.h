// A random number is a function of its address, so no result depends on threads, order or back end.
#ifndef BACKBURN_PHYSICS_RANDOM_H
#define BACKBURN_PHYSICS_RANDOM_H

#include "gpu/backend/portable.h"

// Extends an address by one part, with the SplitMix64 finaliser. Stored projects depend on these bits.
BB_INLINE uint64_t bb_address(uint64_t address, uint64_t part) {
    uint64_t bits = address + (part + 1) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebULL;
    return bits ^ (bits >> 31);
}

// Starts an address from a user's seed. Nearby seeds give unrelated addresses.
BB_INLINE uint64_t bb_seed_address(uint64_t seed) {
    return bb_address(0, seed);
}

// In [0, 1).
BB_INLINE float bb_uniform(uint64_t address, uint64_t draw) {
    return (float)(int32_t)(bb_address(address, draw) >> 40) * 0x1p-24f;
}

// From -1 to 1.
BB_INLINE float bb_either_way(uint64_t address, uint64_t draw) {
    return 2 * bb_uniform(address, draw) - 1;
}

#endif
