// The three rasters of each plan, and the classes and frames that all plans share.
#include <errno.h>
#include <glib/gstdio.h>

#include "gis/canvas.h"
#include "gis/qgis_style.h"
#include "gis/write.h"
#include "src/workflow/compare_sheet/sheet_parts.h"

static bb_cell_tally tally_at(const bb_plan_cells *cells, size_t cell) {
    return cells->sheet->baseline[cell] + (cells->change ? cells->change[cell] : 0);
}

static int added_fires(const bb_plan_cells *cells, size_t cell) {
    return bb_tally_fires(tally_at(cells, cell)) - bb_tally_fires(cells->sheet->baseline[cell]);
}

static float share_at(const bb_compare_sheet *sheet, size_t cell, int fires) {
    return sheet->land->fuel[cell] == BB_FUEL_OFF_MAP ? NAN : (float)fires / (float)sheet->fires;
}

static float chance_at(const void *source, size_t cell) {
    const bb_plan_cells *cells = source;
    return share_at(cells->sheet, cell, bb_tally_fires(tally_at(cells, cell)));
}

static float change_at(const void *source, size_t cell) {
    const bb_plan_cells *cells = source;
    return share_at(cells->sheet, cell, added_fires(cells, cell));
}

static float flame_at(const void *source, size_t cell) {
    const bb_cell_tally tally = tally_at(source, cell);
    return bb_tally_fires(tally) > 0 ? bb_tally_flame_m(tally) : NAN;
}

const bb_plan_map_kind bb_plan_maps[BB_PLAN_MAPS] = {
    {"burn_probability", "Burn probability, conditional on an ignition", "fraction",
     "The share of the simulated fires that burned the cell. It is conditional on an ignition: not a chance "
     "per year.",
     chance_at},
    {"flame_length", "Mean flame length when burned", "m",
     "The mean flame length of the simulated fires that burned the cell.", flame_at},
    {"burn_probability_change", "Change in burn probability, conditional on an ignition", "fraction",
     "The plan's burn probability less the baseline's, both conditional on an ignition. Negative is better.",
     change_at}};

static void take_in(bb_extent *extent, bb_grid grid, size_t cell) {
    const size_t column = cell % (size_t)grid.nx, row = cell / (size_t)grid.nx;
    const double west_m = grid.west_m + (double)column * grid.cell_m;
    const double north_m = grid.north_m - (double)row * grid.cell_m;
    *extent =
        bb_extent_joined(*extent, (bb_extent){west_m, north_m - grid.cell_m, west_m + grid.cell_m, north_m});
}

bb_map_survey bb_survey_maps(const bb_compare_sheet *sheet) {
    const bb_grid grid = sheet->land->grid;
    bb_map_survey survey = {.burned = bb_no_extent(), .changed = bb_no_extent(), .treated = bb_no_extent()};
    int most_fires = 0, largest_change = 0;
    for (int plan = 0; plan < sheet->plan_count; plan++) {
        const bb_plan_cells cells = {sheet, sheet->plans[plan].change};
        OGRGeometryH treated = sheet->plans[plan].treated;
        if (treated && !OGR_G_IsEmpty(treated))
            survey.treated = bb_extent_joined(survey.treated, bb_geometry_extent(treated));
        for (size_t cell = 0; cell < bb_grid_cells(grid); cell++) {
            if ((cells.change ? cells.change : sheet->baseline)[cell] == 0) continue;
            const int fires = bb_tally_fires(tally_at(&cells, cell)), change = abs(added_fires(&cells, cell));
            most_fires = MAX(most_fires, fires);
            largest_change = MAX(largest_change, change);
            take_in(&survey.burned, grid, cell);
            if (change > 0) take_in(&survey.changed, grid, cell);
        }
    }
    survey.classes[BB_MAP_CHANCE] = bb_chance_classes(most_fires, sheet->fires);
    survey.classes[BB_MAP_FLAME] = bb_flame_length_classes;
    survey.classes[BB_MAP_CHANGE] = bb_change_classes(largest_change, sheet->fires);
    return survey;
}

static double span_m(bb_extent extent) {
    return fmax(extent.east_m - extent.west_m, extent.north_m - extent.south_m);
}

static bool is_empty(bb_extent extent) {
    return !(extent.west_m < extent.east_m && extent.south_m < extent.north_m);
}

bb_extent bb_comparison_frame(bb_grid grid, bb_extent seen, bb_extent treated) {
    const bb_extent map = bb_grid_extent(grid),
                    both = bb_extent_intersection(bb_extent_joined(seen, treated), map);
    if (is_empty(seen) || span_m(both) < 5 * fmax(span_m(seen), 20 * grid.cell_m)) seen = both;
    if (is_empty(seen)) return map;
    seen = bb_extent_intersection(bb_extent_grown(seen, 0.08 * span_m(seen) + 8 * grid.cell_m), map);
    const double shape = (seen.east_m - seen.west_m) / (seen.north_m - seen.south_m);
    return bb_frame_around(seen, 1, 0, CLAMP(shape, 0.9, 1.8));
}

bb_status bb_write_plan_rasters(const bb_compare_sheet *sheet, const bb_map_survey *survey, int plan,
                                const char *folder, bb_error *err) {
    g_autofree char *own = g_build_filename(folder, bb_plan_folder(sheet, plan), NULL);
    bb_status status = g_mkdir(own, 0777) == 0 ? BB_OK : bb_write_failed(own, g_strerror(errno), err);
    const bb_plan_cells cells = {sheet, sheet->plans[plan].change};
    for (bb_plan_map map = 0; map < BB_PLAN_MAPS && status == BB_OK; map++) {
        const bb_plan_map_kind *kind = &bb_plan_maps[map];
        g_autofree char *style = bb_style_ranges(&survey->classes[map]);
        const bb_geotiff raster = {kind->name,           kind->unit,
                                   kind->description,    style,
                                   sheet->land->crs_wkt, .values = {sheet->land->grid, kind->at, &cells}};
        status = bb_write_geotiff(&raster, own, err);
    }
    return status;
}
