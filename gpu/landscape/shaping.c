// From the weather of a period to the pace of each cell.
#include "gpu/backend/kernel.h"
#include "gpu/landscape/wildfire_state.h"

BB_SHARED void bb_set_conditions(bb_wildfire *fire) {
    bb_conditions *now = &fire->now;
    const bb_weather_period *period = &fire->def.weather.periods[fire->period];
    now->foliar_moisture_frac = period->weather.foliar_moisture_frac;
    now->air_c = period->air_c;
    now->sunshine_frac = period->sunshine_frac;
    now->limit_wind = fire->def.rules.limit_wind;
    fire->find_fuels(fire);
}

// A span's cells side by side, so that their surface fires are found in one pass of vector instructions.
typedef float lanes[BB_SPAN];
typedef struct {
    lanes calm_m_s, depth_m, wind_factor, wind_exponent, slope_factor, slope_cap, wind_limit_m_s;
    lanes cover_frac, height_m, base_m, wind_x, wind_y, slope_x, slope_y;
    lanes head_m_s, length_to_breadth, heading_x, heading_y, centre_m_s, long_m_s, short_m_s;
    lanes xx, xy, yy, drift_x, drift_y;
} span_fires;

// A cell, or a patch of one.
typedef struct {
    bb_place place;
    bb_vegetation vegetation;
    bb_pace *pace;
    bool holds_centre;
} plot;

BB_LOCAL void gather(const bb_wildfire *fire, const plot *ground, span_fires *span, int n) {
    const bb_land *land = &fire->map->land;
    const bb_place place = ground->place;
    const bb_fuel_bed *bed = &fire->now.beds[ground->vegetation.fuel];
    const bb_vector wind_m_s = bb_open_wind_m_s(&fire->now, place), slope = bb_land_slope(land, place);
    span->calm_m_s[n] = bed->calm_m_s * bb_vigour(ground->vegetation);
    span->depth_m[n] = bed->depth_m;
    span->wind_factor[n] = bed->wind_factor;
    span->wind_exponent[n] = bed->wind_exponent;
    span->slope_factor[n] = bed->slope_factor;
    span->slope_cap[n] = bed->slope_cap;
    span->wind_limit_m_s[n] = fire->now.limit_wind ? bed->wind_limit_m_s : INFINITY;
    span->cover_frac[n] = ground->vegetation.canopy.cover_frac;
    span->height_m[n] = ground->vegetation.canopy.height_m;
    span->base_m[n] = ground->vegetation.canopy.base_m;
    span->wind_x[n] = wind_m_s.x;
    span->wind_y[n] = wind_m_s.y;
    span->slope_x[n] = slope.x;
    span->slope_y[n] = slope.y;
}

BB_INLINE void keep_shape(span_fires *span, int n, bb_fire_shape shape) {
    span->heading_x[n] = shape.heading.x;
    span->heading_y[n] = shape.heading.y;
    span->centre_m_s[n] = bb_dot(shape.centre_m_s, shape.heading);
    span->long_m_s[n] = shape.long_m_s;
    span->short_m_s[n] = shape.short_m_s;
}

BB_INLINE bb_fire_shape shape_of(const span_fires *span, int n) {
    const bb_vector heading = {span->heading_x[n], span->heading_y[n]};
    return (bb_fire_shape){bb_scaled(heading, span->centre_m_s[n]), heading, span->long_m_s[n],
                           span->short_m_s[n]};
}

BB_INLINE void burn_surface(span_fires *span, int n) {
    const bb_fuel_bed bed = {.calm_m_s = span->calm_m_s[n],
                             .wind_factor = span->wind_factor[n],
                             .wind_exponent = span->wind_exponent[n],
                             .slope_factor = span->slope_factor[n],
                             .slope_cap = span->slope_cap[n],
                             .wind_limit_m_s = span->wind_limit_m_s[n]};
    const bb_canopy canopy = {span->cover_frac[n], span->height_m[n], span->base_m[n], 0};
    const bb_vector slope = {span->slope_x[n], span->slope_y[n]};
    const bb_vector wind_m_s = bb_wind_on_slope(bb_vector_of(span->wind_x[n], span->wind_y[n]), slope);
    const bb_surface_fire head = bb_surface_fire_of(
        &bed, bb_scaled(wind_m_s, bb_midflame_share(canopy, span->depth_m[n])), slope, true);
    span->head_m_s[n] = head.head_m_s;
    span->length_to_breadth[n] = head.length_to_breadth;
    keep_shape(span, n, bb_shape_of(head));
}

BB_INLINE bb_surface_fire head_of(const span_fires *span, int n) {
    return (bb_surface_fire){.head_m_s = span->head_m_s[n],
                             .length_to_breadth = span->length_to_breadth[n],
                             .heading = {span->heading_x[n], span->heading_y[n]}};
}

BB_INLINE void solve_pace(span_fires *span, int n) {
    const bb_pace pace =
        bb_pace_of(bb_shape_on_map(shape_of(span, n), bb_vector_of(span->slope_x[n], span->slope_y[n])));
    span->xx[n] = pace.xx;
    span->xy[n] = pace.xy;
    span->yy[n] = pace.yy;
    span->drift_x[n] = pace.drift.x;
    span->drift_y[n] = pace.drift.y;
}

BB_VECTOR_TARGETS BB_LOCAL void burn_surfaces(span_fires *span) {
    BB_EIGHT_ABREAST
    for (int n = 0; n < BB_SPAN; n++) burn_surface(span, n);
}

BB_VECTOR_TARGETS BB_LOCAL void solve_paces(span_fires *span) {
    BB_EIGHT_ABREAST
    for (int n = 0; n < BB_SPAN; n++) solve_pace(span, n);
}

// False if the fire stays on the surface.
BB_LOCAL bool burn_crowns(bb_wildfire *fire, const plot *ground, span_fires *span, int n) {
    const bb_canopy canopy = ground->vegetation.canopy;
    const float intensity_kw_m = fire->now.beds[ground->vegetation.fuel].heat_kj_m2 * span->head_m_s[n];
    if (!bb_has_crowns(canopy) || ground->vegetation.retardant ||
        intensity_kw_m < bb_torching_kw_m(canopy.base_m, fire->now.foliar_moisture_frac))
        return false;
    const bb_fire_site site = bb_site_at(&fire->map->land, &fire->now, ground->place, ground->vegetation);
    const bb_crown_fire crown = bb_crown_fire_of(&site, span->head_m_s[n], fire->def.rules.crown_method);
    const bb_surface_fire head = bb_with_crowns(head_of(span, n), crown, site.wind_20ft_m_s);
    if (ground->holds_centre)
        fire->crowning[ground->place.cell] = bb_crowning_of(crown, canopy, head.head_m_s);
    keep_shape(span, n, bb_shape_over(bb_shape_of(head), shape_of(span, n)));
    return true;
}

BB_LOCAL void shape_plots(bb_wildfire *fire, const plot *plots, int count) {
    span_fires span;
    for (int n = 0; n < BB_SPAN; n++) gather(fire, &plots[n < count ? n : 0], &span, n);
    burn_surfaces(&span);
    for (int n = 0; n < count; n++) {
        const bool crowns = fire->def.rules.crowns && burn_crowns(fire, &plots[n], &span, n);
        if (plots[n].holds_centre) fire->crowns[plots[n].place.cell] = crowns;
    }
    solve_paces(&span);
    for (int n = 0; n < count; n++) {
        *plots[n].pace = (bb_pace){span.xx[n], span.xy[n], span.yy[n], {span.drift_x[n], span.drift_y[n]}};
        if (!fire->map->models[plots[n].vegetation.fuel]) plots[n].pace->xx = BB_PACE_NEVER;
    }
}

// Gives the patches of a cell their paces, after the cell's own.
BB_LOCAL void shape_patches(bb_wildfire *fire, const plot *cell) {
    const bb_patches *patches = &fire->def.treated.patches;
    for (int patch = bb_first_patch(patches, cell->place.cell); patch;
         patch = bb_next_patch(patches, patch)) {
        const plot part = {cell->place, fire->def.treated.vegetation[patch], &fire->queue.patch_pace[patch],
                           patch == bb_patch_under(patches, cell->place.cell, bb_centre_of(cell->place))};
        if (patches->items[patch].edge_count == 0)
            *part.pace = *cell->pace;
        else
            shape_plots(fire, &part, 1);
    }
}

BB_SHARED void bb_shape_cells(void *model, bb_place first, int count, bb_pace *paces) {
    bb_wildfire *fire = (bb_wildfire *)model;
    const bb_patches *patches = &fire->def.treated.patches;
    plot cells[BB_SPAN] = {0};
    for (int n = 0; n < count; n++) {
        const bb_place place = bb_place_at(&fire->queue.tiling, first.i + n, first.j);
        const int patch = bb_first_patch(patches, place.cell);
        const bool is_whole = patch && patches->items[patch].edge_count == 0;
        cells[n] = (plot){place, bb_vegetation_of(fire, place.cell, is_whole ? patch : 0), &paces[n], true};
    }
    shape_plots(fire, cells, count);
    for (int n = 0; n < count; n++) shape_patches(fire, &cells[n]);
}
