#include "gpu/air/strata.h"

#include "gpu/physics/moist_air.h"

// ISO 2533.
#define LAPSE_K_M 0.0065f
#define TROPOPAUSE_M 11000.0f
#define DRY_LAPSE_K_M (BB_GRAVITY_M_S2 / BB_AIR_J_KG_K)

static float standard_pressure_pa(float height_m) {
    return 101325 * bb_pow(1 - LAPSE_K_M * height_m / 288.15f, 5.25588f);
}

static bb_sounding_level level_at(bb_sounding sounding, float height_m) {
    if (sounding.count == 0) return (bb_sounding_level){height_m, 25 - DRY_LAPSE_K_M * height_m, 0};
    const bb_sounding_level *above = sounding.levels, *last = above + sounding.count - 1;
    while (above < last && above->height_m < height_m) above++;
    if (above == sounding.levels || above->height_m < height_m) {
        const float rise_m = bb_min(height_m, TROPOPAUSE_M) - bb_min(above->height_m, TROPOPAUSE_M);
        return (bb_sounding_level){height_m, above->air_c - LAPSE_K_M * rise_m, above->humidity_frac};
    }
    const bb_sounding_level *below = above - 1;
    const float share = (height_m - below->height_m) / (above->height_m - below->height_m);
    return (bb_sounding_level){height_m, below->air_c + share * (above->air_c - below->air_c),
                               below->humidity_frac + share * (above->humidity_frac - below->humidity_frac)};
}

static float *spread_over_mesh(bb_device *device, const bb_air_mesh *mesh, const float *table) {
    const bb_layout *layout = &mesh->layout;
    float *field = bb_array_on_device(device, layout, BB_FIELD),
          *slab = bb_device_host_zeros(device, layout->slab * sizeof(float));
    const int lead = layout->row + 1;
    for (int j = -1; slab && j <= layout->ny; j++) {
        for (int k = -1; k <= layout->nz; k++) {
            for (int i = -1; i <= layout->nx; i++) {
                const int m =
                    bb_column(layout, bb_clamp_int(i, 0, layout->nx - 1), bb_clamp_int(j, 0, layout->ny - 1));
                slab[lead + bb_cell(layout, i, 0, k)] =
                    table[bb_stratum_of(mesh, m, bb_clamp_int(k, 0, layout->nz - 1))];
            }
        }
        bb_device_upload(device, field + bb_cell(layout, 0, j, 0) - lead, slab, layout->slab * sizeof(float));
    }
    return field;
}

static void bound_saturation(bb_device *device, const bb_air_mesh *mesh, const bb_strata *host,
                             bb_strata *strata) {
    const bb_layout *layout = &mesh->layout;
    float *dryness = bb_array_on_host(device, layout, BB_PROFILE),
          *drying = bb_array_on_host(device, layout, BB_PROFILE);
    for (int k = 0; drying && k < layout->nz; k++) {
        dryness[k] = INFINITY;
        for (int n = 0; n < layout->nx * layout->ny; n++) {
            const int stratum = bb_stratum_of(mesh, bb_column(layout, n % layout->nx, n / layout->nx), k);
            const float saturation_frac = host->saturation_frac[stratum];
            dryness[k] = bb_min(0.9999f * saturation_frac - host->vapour_frac[stratum], dryness[k]);
            drying[k] = bb_max(saturation_frac * bb_saturation_rise_per_k(host->air_k[stratum]) *
                                   host->air_k[stratum],
                               drying[k]);
        }
    }
    strata->least_dryness_frac = bb_array_device_copy(device, layout, BB_PROFILE, dryness);
    strata->most_drying_frac = bb_array_device_copy(device, layout, BB_PROFILE, drying);
}

bb_strata bb_strata_create(bb_device *device, bb_sounding sounding, const bb_air_mesh *mesh,
                           bb_strata *host) {
    const int count = (int)(mesh->top_m / BB_STRATUM_M) + 1;
    enum { AIR, PRESSURE, VAPOUR, SATURATION, STABILITY, TABLES };
    float *tables = bb_device_host_zeros(device, (size_t)TABLES * count * sizeof(float));
    if (!tables) return *host = (bb_strata){0};
    float low_pa = standard_pressure_pa(mesh->floor_m);
    for (int n = 0; n < count; n++) {
        const float low_m = mesh->floor_m + (float)n * BB_STRATUM_M;
        const bb_sounding_level low = level_at(sounding, low_m),
                                high = level_at(sounding, low_m + BB_STRATUM_M);
        const float air_k = BB_FREEZING_K + 0.5f * (low.air_c + high.air_c);
        const float high_pa =
            low_pa -
            low_pa * BB_STRATUM_M / (BB_DRY_AIR_GAS_J_KG_K * air_k / BB_GRAVITY_M_S2 + 0.5f * BB_STRATUM_M);
        tables[AIR * count + n] = air_k;
        tables[PRESSURE * count + n] = 0.5f * (low_pa + high_pa);
        tables[SATURATION * count + n] = bb_saturation_frac(air_k, tables[PRESSURE * count + n]);
        tables[VAPOUR * count + n] =
            0.5f * (low.humidity_frac + high.humidity_frac) * tables[SATURATION * count + n];
        // An unstable layer would overturn by itself, so it is taken as already mixed.
        if (sounding.count > 0)
            tables[STABILITY * count + n] =
                bb_max((high.air_c - low.air_c) / BB_STRATUM_M + DRY_LAPSE_K_M, 0.0f) / air_k;
        low_pa = high_pa;
    }
    const float *copies[] = {tables,
                             bb_device_copy_of(device, tables, (size_t)TABLES * count * sizeof(float))};
    bb_strata made[2] = {0};
    for (int n = 0; n < 2 && copies[n]; n++) {
        const float *at = copies[n];
        made[n] = (bb_strata){at + AIR * count,
                              at + PRESSURE * count,
                              at + VAPOUR * count,
                              at + SATURATION * count,
                              at + STABILITY * count,
                              NULL,
                              NULL,
                              NULL,
                              NULL};
    }
    *host = made[0];
    made[1].vapour_field = spread_over_mesh(device, mesh, host->vapour_frac);
    made[1].stability_field_per_m = spread_over_mesh(device, mesh, host->stability_per_m);
    bound_saturation(device, mesh, host, &made[1]);
    return made[1];
}

float bb_cloud_base_m(bb_sounding sounding, float ground_m) {
    const bb_sounding_level ground = level_at(sounding, ground_m);
    const float vapour_frac = ground.humidity_frac * bb_saturation_frac(ground.air_c + BB_FREEZING_K,
                                                                        standard_pressure_pa(ground_m));
    for (int step = 0; step < 1000; step++) {
        const float rise_m = 10 * (float)step;
        if (vapour_frac >= bb_saturation_frac(ground.air_c + BB_FREEZING_K - DRY_LAPSE_K_M * rise_m,
                                              standard_pressure_pa(ground_m + rise_m)))
            return rise_m;
    }
    return INFINITY;
}
