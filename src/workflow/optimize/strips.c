// A proposed line as a geometry, without the stretches on which there is nothing to treat.
#include "src/workflow/optimize/search.h"

#define LEAST_GAP_M 30.0  // a line goes on across a road or a stream

typedef struct {
    bb_vector from;
    bool is_vertex, has_fuel;
} piece;

// A quarter of a cell long. The last is only the line's end.
static GArray *pieces_of(const bb_line_ground *ground, const bb_break_line *line) {
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(piece));
    for (int n = 1; n < line->count; n++) {
        const bb_vector path = bb_toward(line->points[n - 1], line->points[n]);
        const int count = (int)(4 * bb_length(path)) + 1;
        for (int k = 0; k < count; k++) {
            const bb_vector from = bb_moved(line->points[n - 1], path, (float)k / (float)count),
                            to = bb_moved(line->points[n - 1], path, (float)(k + 1) / (float)count);
            const piece next = {from, k == 0,
                                bb_strip_has_fuel(ground, from, path) || bb_strip_has_fuel(ground, to, path)};
            g_array_append_val(pieces, next);
        }
    }
    return g_array_append_vals(pieces, &(piece){line->points[line->count - 1], true, true}, 1);
}

static void add_point(OGRGeometryH part, bb_grid grid, bb_vector at) {
    OGR_G_AddPoint_2D(part, grid.west_m + at.x * grid.cell_m, grid.north_m - at.y * grid.cell_m);
}

static void end_part(OGRGeometryH parts, OGRGeometryH part) {
    if (OGR_G_Length(part) > 0) OGR_G_AddGeometry(parts, part);
    OGR_G_Empty(part);
}

OGRGeometryH bb_search_strip_of(const bb_plan_search *search, const bb_break_line *line) {
    const bb_grid grid = search->land.untreated.grid;
    g_autoptr(GArray) pieces = pieces_of(&search->ground, line);
    const piece *all = (const piece *)pieces->data;
    g_auto(OGRGeometryH) part = OGR_G_CreateGeometry(wkbLineString);
    OGRGeometryH parts = OGR_G_CreateGeometry(wkbMultiLineString);
    for (guint first = 0, end = 0; first < pieces->len; first = ++end) {
        double gap_m = 0;
        for (; !all[end].has_fuel; end++)
            gap_m += bb_length(bb_toward(all[end].from, all[end + 1].from)) * grid.cell_m;
        if (gap_m >= LEAST_GAP_M) {
            add_point(part, grid, all[first].from);
            end_part(parts, part);
            add_point(part, grid, all[end].from);
        }
        for (guint n = first; gap_m < LEAST_GAP_M && n <= end; n++)
            if (all[n].is_vertex) add_point(part, grid, all[n].from);
    }
    end_part(parts, part);
    return OGR_G_GetGeometryCount(parts) == 1 ? OGR_G_ForceToLineString(parts) : parts;
}
