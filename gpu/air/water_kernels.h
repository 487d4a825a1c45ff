// Cloud and rain: they form, evaporate and fall.
#ifndef BACKBURN_AIR_WATER_KERNELS_H
#define BACKBURN_AIR_WATER_KERNELS_H

#include "gpu/air/air_state.h"

#define BB_TRACE_OF_WATER 1e-10f

typedef struct {
    bb_air_state air;
    float *first_moist, *moist_end;  // maps of layers; the end is 0 in a dry column
    int32_t *cloudy;
    float dt_s;
} find_moist_layers_args, condense_water_args, drop_rain_args;

BB_INLINE float density_kg_m3(const bb_strata *strata, int stratum) {
    return strata->pressure_pa[stratum] / (BB_DRY_AIR_GAS_J_KG_K * strata->air_k[stratum]);
}

BB_INLINE bool holds_water(const bb_air_state *air, int c) {
    return (air->cloud_frac[c] > 0) | (air->rain_frac[c] > 0);
}

// Below the boil, saturation lies above its tangent.
BB_INLINE bool might_be_saturated(const bb_air_state *air, int c, int stratum) {
    const float air_k = air->strata.air_k[stratum], warming_k = air_k * bb_min(air->density_deficit[c], 0.1f);
    return air->strata.vapour_field[c] + air->vapour_frac[c] >
           air->strata.saturation_frac[stratum] * (0.9999f + bb_saturation_rise_per_k(air_k) * warming_k);
}

typedef float find_moist_layers_terms;

// One more than k, or 0 for a cell that is surely dry.
BB_INLINE float find_moist_layers_read(const find_moist_layers_args *a, int i, int j, int k) {
    const bb_air_state *air = &a->air;
    const int c = bb_cell(&air->mesh.layout, i, j, k);
    const float dryness_frac = air->strata.least_dryness_frac[k] +
                               air->strata.most_drying_frac[k] * bb_min(air->density_deficit[c], 0.0f);
    return (holds_water(air, c) | (air->vapour_frac[c] > dryness_frac)) ? (float)(k + 1) : 0.0f;
}

BB_INLINE bb_carry find_moist_layers(const find_moist_layers_args *a, int i, int j, int k, float end,
                                     bb_carry found) {
    const int m = bb_column(&a->air.mesh.layout, i, j);
    found.first = a->first_moist[m] = found.second > 0 ? found.first : (float)k;
    found.second = a->moist_end[m] = bb_max(end, found.second);
    return found;
}
BB_COLUMN_KERNEL(find_moist_layers)

// Eq. 18-24. What one phase loses another gains, and the air takes the latent heat.
BB_INLINE void condense_in_cell(const condense_water_args *a, int c, int stratum) {
    const bb_air_state *air = &a->air;
    const float ambient_k = air->strata.air_k[stratum], deficit = air->density_deficit[c];
    const float vapour = air->strata.vapour_field[c] + air->vapour_frac[c];
    const float cloud = bb_max(air->cloud_frac[c], 0.0f), rain = bb_max(air->rain_frac[c], 0.0f);
    const float air_k = ambient_k / (1 - deficit), pressure_pa = air->strata.pressure_pa[stratum];
    const float rained = bb_rained_out_frac(cloud, rain, a->dt_s),
                excess = bb_excess_vapour_frac(vapour, air_k, pressure_pa);
    const float condensed = bb_max(excess, rained - cloud);
    float evaporated = rain;
    if (rain >= BB_TRACE_OF_WATER) {
        const float wanted =
            a->dt_s * bb_rain_evaporation_per_s(rain, vapour, bb_saturation_frac(air_k, pressure_pa),
                                                density_kg_m3(&air->strata, stratum), pressure_pa);
        evaporated = bb_min(bb_min(wanted, rain), condensed - excess);
    }
    air->cloud_frac[c] += condensed - rained;
    air->rain_frac[c] += rained - evaporated;
    air->vapour_frac[c] += evaporated - condensed;
    const float warming_k = BB_CONDENSATION_K * (condensed - evaporated);
    air->density_deficit[c] = deficit + (1 - deficit) * warming_k / (air_k + warming_k);
    if (condensed > BB_TRACE_OF_WATER) bb_atomic_raise_flag(a->cloudy);
}

BB_INLINE void condense_water(const condense_water_args *a, int n) {
    const bb_layout *layout = &a->air.mesh.layout;
    const int i = n % layout->nx, j = n / layout->nx, m = bb_column(layout, i, j);
    for (int k = (int)a->first_moist[m]; k < (int)a->moist_end[m]; k++) {
        const int c = bb_cell(layout, i, j, k), stratum = bb_stratum_of(&a->air.mesh, m, k);
        if (holds_water(&a->air, c) || might_be_saturated(&a->air, c, stratum))
            condense_in_cell(a, c, stratum);
    }
}
BB_LIST_KERNEL(condense_water)

// Down one column, upwind and implicit.
BB_INLINE void drop_rain(const drop_rain_args *a, int n) {
    const bb_air_state *air = &a->air;
    const bb_layout *layout = &air->mesh.layout;
    const int i = n % layout->nx, j = n / layout->nx, m = bb_column(layout, i, j);
    float falling_m = 0;  // the mixing ratio times a depth of air
    for (int k = (int)a->moist_end[m] - 1; k >= 0; k--) {
        float *rain = &air->rain_frac[bb_cell(layout, i, j, k)];
        if (*rain <= 0 && falling_m == 0) continue;
        const float height_m = air->mesh.thickness_m[k] * air->mesh.squeeze[m],
                    held = *rain + falling_m / height_m;
        const float drop_m =
            a->dt_s * bb_rain_fall_m_s(bb_max(*rain, 0.1f * held),
                                       density_kg_m3(&air->strata, bb_stratum_of(&air->mesh, m, k)));
        *rain = held * height_m / (height_m + drop_m);
        falling_m = *rain * drop_m;
    }
    air->rain_kg_m2_s[m] = BB_AIR_KG_M3 * falling_m / a->dt_s;
}
BB_LIST_KERNEL(drop_rain)

#endif
