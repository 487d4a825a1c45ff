// What a plan does to one piece of ground. Where its features overlap, their actions combine.
#ifndef BACKBURN_INTERNAL_PRESCRIPTION_H
#define BACKBURN_INTERNAL_PRESCRIPTION_H

#include <stdbool.h>

#define BB_BASELINE "baseline"  // the name of the untreated land, as a plan

#define BB_RETARDANT_SHARE                                                                                   \
    0.1f  // of a surface fire's reaction intensity that retardant leaves: an assumption

typedef struct {
    bool clear, retardant;
    int fuel_model;                    // 0 keeps the fuel. Ground that does not burn never gains any
    float to_cover_frac, to_stems_ha;  // thinning from below; INFINITY for none
    float prune_m;                     // 0 for none
    int age_years;                     // since it was done
} bb_prescription;

#endif
