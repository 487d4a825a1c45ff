// The numbers of a fuel model one by one, for the files and the table that hold a user's own.
#ifndef BACKBURN_INTERNAL_FUEL_QUANTITIES_H
#define BACKBURN_INTERNAL_FUEL_QUANTITIES_H

#include "backburn/internal/fuel_model.h"

typedef struct {
    const char *name, *unit;  // together, the field's name
    size_t member;
    double least, most;
} bb_fuel_quantity;

#define BB_FUEL_QUANTITY(name, unit, least, most)                                                            \
    { #name, #unit, offsetof(bb_fuel_model, name##_##unit), least, most }

enum { BB_FUEL_QUANTITIES = 12 };

// The limits are estimates, set wide around the standard models: they catch a wrong unit or column.
static const bb_fuel_quantity bb_fuel_quantities[BB_FUEL_QUANTITIES] = {
    BB_FUEL_QUANTITY(load_1h, ton_acre, 0, 30),
    BB_FUEL_QUANTITY(load_10h, ton_acre, 0, 50),
    BB_FUEL_QUANTITY(load_100h, ton_acre, 0, 100),
    BB_FUEL_QUANTITY(load_herb, ton_acre, 0, 30),
    BB_FUEL_QUANTITY(load_woody, ton_acre, 0, 50),
    BB_FUEL_QUANTITY(sav_1h, per_ft, 200, 6000),
    BB_FUEL_QUANTITY(sav_herb, per_ft, 200, 6000),
    BB_FUEL_QUANTITY(sav_woody, per_ft, 200, 6000),
    BB_FUEL_QUANTITY(depth, ft, 0.03, 20),
    BB_FUEL_QUANTITY(dead_extinction, pct, 2, 100),
    BB_FUEL_QUANTITY(heat_dead, btu_lb, 4000, 13000),
    BB_FUEL_QUANTITY(heat_live, btu_lb, 4000, 13000)};

static inline double *bb_fuel_value(bb_fuel_model *model, int quantity) {
    return (double *)((char *)model + bb_fuel_quantities[quantity].member);
}

// The first quantity outside its limits, or -1. Files put 0 or 9999 in one that describes no fuel.
static inline int bb_implausible_fuel_quantity(bb_fuel_model *model) {
    const double live = model->load_herb_ton_acre + model->load_woody_ton_acre;
    const double all = bb_fuel_load_ton_acre(model);
    const double load_described[BB_FUEL_QUANTITIES] = {
        1, 1, 1, 1, 1, all, model->load_herb_ton_acre, model->load_woody_ton_acre, all, all, all, live};
    for (int i = 0; i < BB_FUEL_QUANTITIES; i++) {
        const double value = *bb_fuel_value(model, i);
        const bool is_within = value >= bb_fuel_quantities[i].least && value <= bb_fuel_quantities[i].most;
        if (load_described[i] == 0 ? !(value >= 0 && value <= 1e7) : !is_within) return i;
    }
    return -1;
}

#endif
