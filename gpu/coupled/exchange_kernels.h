// Between the fire and the air, a column at a time: tallies become the air's sources, and its wind the
// fire's.
#ifndef BACKBURN_COUPLED_EXCHANGE_KERNELS_H
#define BACKBURN_COUPLED_EXCHANGE_KERNELS_H

#include "gpu/coupled/fire_state.h"
#include "gpu/physics/turbulence.h"

typedef struct {
    bb_fire_state fire;
    bb_vector *sampled_m_s;
    bb_vector *correction_m_s;  // added to each sample
    const bb_vector *stated_m_s;
    float new_share;  // of the filtered wind
    float air_behind_s;
} feed_air_args, weather_ground_args, read_ground_air_args, sample_wind_args, correct_wind_args,
    filter_wind_args;

// What the air has yet to take of the last step's gift, and this step's, come evenly over the time that it
// has to make up. Most of the field is zeros that no one has written, which a CPU reads without going to its
// memory.
BB_INLINE bool renew_source(const feed_air_args *a, float *rate, float gift, float least_rate) {
    const float even =
        bb_max((*rate * a->air_behind_s + gift) / (a->air_behind_s + BB_FIRE_STEP_S), least_rate);
    const float kept = fabsf(even) < 1e-13f ? 0.0f : even;
    if (*rate != kept) *rate = kept;
    return kept != 0;
}

// Algorithm 1, lines 7-11. Flames are taller than the fuel, so heat and smoke are spread upward from it; put
// into one small cell they would make gas at thousands of degrees.
BB_INLINE void feed_air(const feed_air_args *a, int n) {
    const bb_fire_state *fire = &a->fire;
    const bb_air_mesh *mesh = &fire->air.mesh;
    const int i = n % mesh->layout.nx, j = n / mesh->layout.nx, m = bb_column(&mesh->layout, i, j);
    if (!fire->column_stirred[m] && fire->air.sourceless[m]) return;
    int32_t heated = 0;
    fire->column_stirred[m] = 0;
    float rising_j = 0, rising_kg = 0, rising_water_kg = 0;
    for (int k = 0; k < mesh->layout.nz; k++) {
        const int c = bb_cell(&mesh->layout, i, j, k);
        const float height_m = mesh->thickness_m[k] * mesh->squeeze[m],
                    per_volume = 1 / (height_m * mesh->cell_m * mesh->cell_m);
        if (k < fire->tally_layers) {
            bb_air_tally *tally = &fire->air_tally[(size_t)m * fire->tally_layers + k];
            rising_j += (1 - BB_RADIANT_SHARE) * (float)tally->heat_j;
            rising_kg += BB_SMOKE_YIELD * 1e-9f * (float)tally->burned_ug;
            rising_water_kg += 1e-9f * (float)tally->water_ug;
            tally->heat_j = tally->burned_ug = tally->water_ug = 0;
            fire->air.drag_area_per_m[c] = bb_max(1e-6f * (float)tally->drag_area_mm2 * per_volume, 0.0f);
        }
        const float passing = k + 1 < mesh->layout.nz ? bb_exp(-height_m / fire->heat_rise_m) : 0.0f;
        const float per_m3 = (1 - passing) * per_volume;
        const float most_cooling_per_s = 0.5f * bb_max(fire->air.density_deficit[c], 0.0f) / BB_FIRE_STEP_S;
        heated |= renew_source(a, &fire->air.expansion_per_s[c], rising_j * per_m3 / BB_AIR_ENTHALPY_J_M3,
                               -most_cooling_per_s);
        heated |=
            renew_source(a, &fire->air.vapour_source_per_s[c], rising_water_kg * per_m3 / BB_AIR_KG_M3, 0);
        heated |= renew_source(a, &fire->air.smoke_source_kg_m3_s[c], rising_kg * per_m3, 0);
        rising_j = fabsf(rising_j) > 1e-3f ? rising_j * passing : 0.0f;  // stops short of denormals
        rising_kg = rising_kg > 1e-12f ? rising_kg * passing : 0.0f;
        rising_water_kg = rising_water_kg > 1e-12f ? rising_water_kg * passing : 0.0f;
    }
    fire->air.sourceless[m] = !heated;
}
BB_LIST_KERNEL(feed_air)

BB_INLINE void rain_on(bb_column_ground *ground, float rain_mm_s) {
    ground->rainfall_mm += rain_mm_s * BB_FIRE_STEP_S;
    ground->wet_mm += (rain_mm_s - ground->wet_mm / BB_WATER_DRYING_S) * BB_FIRE_STEP_S;
}

BB_INLINE void weather_ground(const weather_ground_args *a, int n) {
    const bb_layout *layout = &a->fire.air.mesh.layout;
    rain_on(&a->fire.column_ground[bb_column(layout, n % layout->nx, n / layout->nx)], a->fire.rain_mm_s);
}
BB_LIST_KERNEL(weather_ground)

BB_INLINE void read_ground_air(const read_ground_air_args *a, int n) {
    const bb_fire_state *fire = &a->fire;
    const bb_layout *layout = &fire->air.mesh.layout;
    const int i = n % layout->nx, j = n / layout->nx, m = bb_column(layout, i, j);
    bb_column_ground *ground = &fire->column_ground[m];
    rain_on(ground, fire->air.rain_kg_m2_s[m] + fire->rain_mm_s);
    ground->peak_smoke_kg_m3 =
        bb_max(fire->air.smoke_kg_m3[bb_cell(layout, i, j, 0)], ground->peak_smoke_kg_m3);
}
BB_LIST_KERNEL(read_ground_air)

// At the treetops the wind hardly follows the open wind, so it is taken 10 m above them, as a station would.
BB_INLINE void sample_wind(const sample_wind_args *a, int n) {
    const bb_air_state *air = &a->fire.air;
    const bb_layout *layout = &air->mesh.layout;
    const int i = n % layout->nx, j = n / layout->nx, m = bb_column(layout, i, j);
    const float zeta_m = (air->canopy_m[m] + BB_OPEN_WIND_HEIGHT_M) * air->mesh.per_squeeze[m];
    int k = 1;
    while (k < layout->nz - 1 && air->mesh.centre_m[k] < zeta_m) k++;
    const float upper = bb_clamp((zeta_m - air->mesh.centre_m[k - 1]) * air->mesh.per_gap[k], 0, 1);
    const int above = bb_cell(layout, i, j, k), below = above - layout->row;
    const bb_vector correction = a->correction_m_s[m];
    a->sampled_m_s[m] = bb_vector_of(upper * bb_centred_m_s(air, BB_X, above) +
                                         (1 - upper) * bb_centred_m_s(air, BB_X, below) + correction.x,
                                     upper * bb_centred_m_s(air, BB_Y, above) +
                                         (1 - upper) * bb_centred_m_s(air, BB_Y, below) + correction.y);
}
BB_LIST_KERNEL(sample_wind)

// From now on a sample is the stated wind, plus whatever changes in the air.
BB_INLINE void correct_wind(const correct_wind_args *a, int n) {
    const bb_layout *layout = &a->fire.air.mesh.layout;
    const int m = bb_column(layout, n % layout->nx, n / layout->nx);
    a->correction_m_s[m] = bb_moved(a->correction_m_s[m], bb_toward(a->sampled_m_s[m], a->stated_m_s[n]), 1);
}
BB_LIST_KERNEL(correct_wind)

// A mean over a fixed square and time, so that the fire feels the same wind on any size of air cell.
BB_INLINE void filter_wind(const filter_wind_args *a, int n) {
    const bb_layout *layout = &a->fire.air.mesh.layout;
    const int i = n % layout->nx, j = n / layout->nx;
    const float half = 0.5f * BB_WIND_FILTER_M / a->fire.air.mesh.cell_m;
    const int reach = (int)(half + 0.5f), stride = 1 + reach / 8;  // very small cells are sampled
    bb_vector sum = {0, 0};
    float weights = 0;
    for (int dj = -reach / stride * stride; dj <= reach; dj += stride) {
        for (int di = -reach / stride * stride; di <= reach; di += stride) {
            if (i + di < 0 || i + di >= layout->nx || j + dj < 0 || j + dj >= layout->ny) continue;
            const float weight = bb_overlap(-half, half, (float)di - 0.5f, (float)di + 0.5f) *
                                 bb_overlap(-half, half, (float)dj - 0.5f, (float)dj + 0.5f);
            const bb_vector sample = a->sampled_m_s[bb_column(layout, i + di, j + dj)];
            sum = bb_vector_of(sum.x + weight * sample.x, sum.y + weight * sample.y);
            weights += weight;
        }
    }
    bb_vector *wind = &a->fire.fire_wind_m_s[bb_column(layout, i, j)];
    *wind = bb_vector_of(wind->x + a->new_share * (sum.x / weights - wind->x),
                         wind->y + a->new_share * (sum.y / weights - wind->y));
}
BB_LIST_KERNEL(filter_wind)

#endif
