// One cell of the landscape in the present weather, and the fire that it carries.
#ifndef BACKBURN_LANDSCAPE_SITE_H
#define BACKBURN_LANDSCAPE_SITE_H

#include "backburn/internal/burn.h"
#include "backburn/internal/landscape.h"
#include "backburn/internal/prescription.h"
#include "gpu/front/travel.h"
#include "gpu/landscape/wind_field.h"
#include "gpu/physics/crown_fire.h"

// The rasters of a bb_landscape.
typedef struct {
    bb_tiling tiling;
    float cell_m;
    const float *elevation_m;
    const uint16_t *fuel;
    const float *cover_frac, *height_m, *base_m, *density_kg_m3;
} bb_land;

typedef struct {
    bb_fuel_bed beds[BB_FUEL_NUMBERS], timber[BB_FUEL_NUMBERS];  // model 10, at each fuel's moistures
    float dead_1h_frac[BB_FUEL_NUMBERS];
    bb_wind_field wind;
    float foliar_moisture_frac, air_c, sunshine_frac;
    bool limit_wind;
} bb_conditions;

// What grows on a cell, or on a treated patch of one.
typedef struct {
    bb_canopy canopy;
    uint16_t fuel;
    bool retardant;
} bb_vegetation;

BB_INLINE bb_vegetation bb_untreated(const bb_land *land, int cell) {
    const bb_vegetation vegetation = {
        {land->cover_frac[cell], land->height_m[cell], land->base_m[cell], land->density_kg_m3[cell]},
        land->fuel[cell],
        false};
    return vegetation;
}

// Retardant lowers the reaction intensity, and with it both the rate and the heat.
BB_INLINE float bb_vigour(bb_vegetation vegetation) {
    return vegetation.retardant ? BB_RETARDANT_SHARE : 1;
}

// Of the map, or of the mapped ground.
BB_INLINE bool bb_is_at_edge(const bb_land *land, bb_place place) {
    const int nx = land->tiling.nx;
    if (place.i == 0 || place.j == 0 || place.i == nx - 1 || place.j == land->tiling.ny - 1) return true;
    const uint16_t *fuel = land->fuel + place.cell;
    return fuel[-1] == BB_FUEL_OFF_MAP || fuel[1] == BB_FUEL_OFF_MAP || fuel[-nx] == BB_FUEL_OFF_MAP ||
           fuel[nx] == BB_FUEL_OFF_MAP;
}

// By central differences, and one-sided ones at the map's edge.
BB_INLINE bb_vector bb_land_slope(const bb_land *land, bb_place place) {
    const int nx = land->tiling.nx, west = place.i > 0, east = place.i + 1 < nx, north = place.j > 0,
              south = place.j + 1 < land->tiling.ny;
    const float *here_m = land->elevation_m + place.cell, per_m = 1 / land->cell_m;
    return bb_vector_of((here_m[east] - here_m[-west]) * (west && east ? 0.5f : 1) * per_m,
                        (here_m[south * nx] - here_m[-north * nx]) * (north && south ? 0.5f : 1) * per_m);
}

// The open wind at 20 ft, on the map.
BB_INLINE bb_vector bb_open_wind_m_s(const bb_conditions *now, bb_place place) {
    return bb_scaled(bb_wind_10m_m_s(&now->wind, bb_centre_of(place)), 1 / BB_WIND_10M_PER_20FT);
}

BB_INLINE bb_fire_site bb_site_at(const bb_land *land, const bb_conditions *now, bb_place place,
                                  bb_vegetation vegetation) {
    const int fuel = vegetation.fuel;
    const bb_vector slope = bb_land_slope(land, place);
    const bb_canopy canopy = vegetation.canopy;
    const bb_fire_site site = {now->beds[fuel],
                               now->timber[fuel],
                               bb_wind_on_slope(bb_open_wind_m_s(now, place), slope),
                               slope,
                               bb_midflame_share(canopy, now->beds[fuel].depth_m),
                               canopy,
                               now->dead_1h_frac[fuel],
                               now->foliar_moisture_frac,
                               now->limit_wind};
    return site;
}

// What the head of a cell's fire does in the crowns.
typedef struct {
    float burned_frac;  // 0 if it stays on the surface
    float full_m_s;     // the speed from which a front burns that much; negative if it is then an active fire
} bb_crowning;

BB_INLINE bb_crowning bb_crowning_of(bb_crown_fire crown, bb_canopy canopy, float head_m_s) {
    const bb_crowning crowning = {
        crown.burned_frac,
        crown.sustained ? -bb_min(bb_least_active_m_s(canopy.density_kg_m3), head_m_s) : head_m_s};
    return crowning;
}

typedef struct {
    float spread_m_s, intensity_kw_m, heat_kj_m2, canopy_loss_frac;
    int fire_type;
} bb_behaviour;

// Of a front with that `slowness_s_m` on the map. The laws of crown fire are for the head; we let the flanks
// and the back burn less of the crowns as they are slower, and none below the speed that starts torching.
BB_INLINE bb_behaviour bb_behaviour_of(const bb_land *land, const bb_conditions *now, bb_place place,
                                       bb_vegetation vegetation, bb_crowning crowning,
                                       bb_vector slowness_s_m) {
    const bb_vector slope = bb_land_slope(land, place);
    const float uphill = bb_dot(slowness_s_m, slope);
    const float spread_m_s =
        1 / sqrtf(bb_dot(slowness_s_m, slowness_s_m) - uphill * uphill / (1 + bb_dot(slope, slope)));
    bb_behaviour fire = {spread_m_s, 0, now->beds[vegetation.fuel].heat_kj_m2 * bb_vigour(vegetation), 0,
                         BB_FIRE_SURFACE};
    if (crowning.burned_frac > 0) {
        const bb_canopy canopy = vegetation.canopy;
        const float torching_m_s =
            bb_torching_kw_m(canopy.base_m, now->foliar_moisture_frac) / fire.heat_kj_m2;
        const float span_m_s = 0.999f * fabsf(crowning.full_m_s) - torching_m_s;  // less the pace's rounding
        const float share = bb_clamp((spread_m_s - torching_m_s) / bb_max(span_m_s, 1e-9f), 0, 1);
        fire.canopy_loss_frac = share * crowning.burned_frac;
        fire.heat_kj_m2 += fire.canopy_loss_frac * bb_canopy_heat_kj_m2(canopy);
        if (share > 0)
            fire.fire_type =
                share == 1 && crowning.full_m_s < 0 ? BB_FIRE_ACTIVE_CROWN : BB_FIRE_PASSIVE_CROWN;
    }
    fire.intensity_kw_m = fire.heat_kj_m2 * spread_m_s;
    return fire;
}

BB_INLINE float bb_flame_length_m(float intensity_kw_m, int fire_type) {
    return fire_type == BB_FIRE_SURFACE ? bb_surface_flame_length_m(intensity_kw_m)
                                        : bb_crown_flame_length_m(intensity_kw_m);
}

#endif
