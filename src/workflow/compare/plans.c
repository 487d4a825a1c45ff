// The plans of a comparison: their shapes, their stretches, and the cells in which they can change a fire.
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"
#include "src/workflow/plan/rules.h"

enum { MAX_PLANS = 200, MARK_MARGIN_CELLS = 2 };

#define WIDEST_M 5000.0  // across a cleared polygon
#define DEEPEST_M 300.0  // fire that gets this far into a treated polygon has breached its edge

typedef struct {
    bb_compared_plan *plan;
    const bb_plan_part *part;
    bb_grid grid;
    double segment_m;
    bb_stretch_def stretch;
} divider;

static void add_stretch(divider *divide, OGRGeometryH line) {
    g_autofree bb_vector *points = bb_points_on_grid(line, divide->grid);
    divide->stretch.points = points;
    divide->stretch.count = OGR_G_GetPointCount(line);
    bb_stretches_add(&divide->plan->stretches, &divide->stretch);
    const bb_sheet_segment segment = {.line = line,
                                      .feature_id = divide->part->feature_id,
                                      .action = divide->part->action,
                                      .width_m = divide->stretch.polygons ? NAN : divide->part->width_m};
    g_array_append_val(divide->plan->segments, segment);
}

static OGRGeometryH line_from(double east_m, double north_m) {
    OGRGeometryH line = OGR_G_CreateGeometry(wkbLineString);
    OGR_G_AddPoint_2D(line, east_m, north_m);
    return line;
}

// Into stretches of equal length.
static void divide_line(divider *divide, OGRGeometryH line) {
    const double length_m = OGR_G_Length(line);
    if (!(length_m > 0)) return;
    const int count = MAX((int)round(length_m / divide->segment_m), 1);
    divide->stretch.line = (int)divide->plan->segments->len;
    OGRGeometryH stretch = line_from(OGR_G_GetX(line, 0), OGR_G_GetY(line, 0));
    double passed_m = 0;
    for (int i = 1, cut = 1; i < OGR_G_GetPointCount(line); i++) {
        const double x = OGR_G_GetX(line, i - 1), y = OGR_G_GetY(line, i - 1), dx = OGR_G_GetX(line, i) - x,
                     dy = OGR_G_GetY(line, i) - y;
        for (; cut < count && cut * length_m / count < passed_m + hypot(dx, dy); cut++) {
            const double share = (cut * length_m / count - passed_m) / hypot(dx, dy);
            OGR_G_AddPoint_2D(stretch, x + share * dx, y + share * dy);
            add_stretch(divide, stretch);
            stretch = line_from(x + share * dx, y + share * dy);
        }
        OGR_G_AddPoint_2D(stretch, x + dx, y + dy);
        passed_m += hypot(dx, dy);
    }
    add_stretch(divide, stretch);
}

static void divide_part(divider *divide, const bb_barriers *polygons) {
    const bb_plan_part *part = divide->part;
    divide->stretch.half_width = part->width_m / 2 / divide->grid.cell_m;
    for (int n = 0; n < OGR_G_GetGeometryCount(part->lines); n++)
        divide_line(divide, OGR_G_GetGeometryRef(part->lines, n));
    divide->stretch.polygons = polygons;
    divide->stretch.deepest = (part->is_barrier ? WIDEST_M : DEEPEST_M) / divide->grid.cell_m;
    for (int n = 0; n < OGR_G_GetGeometryCount(part->polygons); n++) {
        OGRGeometryH polygon = OGR_G_GetGeometryRef(part->polygons, n);
        for (int ring = 0; ring < OGR_G_GetGeometryCount(polygon); ring++)
            divide_line(divide, OGR_G_GetGeometryRef(polygon, ring));
    }
}

static bb_status divide_plan(const bb_comparison *comparison, bb_compared_plan *plan, bb_error *err) {
    const bb_grid grid = comparison->untreated.grid;
    const GArray *parts = plan->shape.parts;
    bb_barrier_set polygons = {0};
    for (guint i = 0; i < parts->len; i++)
        bb_barrier_set_add_area(&polygons, 0, g_array_index(parts, bb_plan_part, i).polygons, grid);
    bb_status status = bb_barrier_set_finish(&polygons, grid.nx, grid.ny, err);
    plan->stretches.tiling = bb_tiling_of(grid.nx, grid.ny);
    for (guint i = 0; status == BB_OK && i < parts->len; i++) {
        const bb_plan_part *part = &g_array_index(parts, bb_plan_part, i);
        const bb_passage over_bare =
            comparison->def->fire.model == BB_MODEL_FRONT ? BB_BY_JUMP : BB_BY_RADIATION;
        divide_part(&(divider){plan,
                               part,
                               grid,
                               comparison->def->segment_m,
                               {.passage = part->is_barrier ? over_bare : BB_THROUGH_FUEL}},
                    &polygons.barriers);
    }
    bb_barrier_set_free(&polygons);
    return status == BB_OK ? bb_stretches_finish(&plan->stretches, err) : status;
}

bb_status bb_compare_mark_plan(const bb_comparison *comparison, int plan, const bb_plan_shape *shape,
                               bb_error *err) {
    const bb_grid grid = comparison->untreated.grid;
    g_autofree uint8_t *touched = g_try_malloc0(bb_grid_cells(grid));
    const bb_status status =
        touched ? bb_rasterize_touched(shape->area, grid, touched, err) : bb_out_of_memory(err, "the plans");
    const GArray *cuts = shape->cuts;
    for (size_t i = 0, cell; status == BB_OK && i < cuts->len; i++) {
        const bb_cut_cell *cut = &g_array_index(cuts, bb_cut_cell, i);
        if (bb_grid_cell_at(grid, cut->east_m, cut->north_m, &cell)) touched[cell] = 1;
    }
    for (int cell = 0; status == BB_OK && cell < grid.nx * grid.ny; cell++) {
        if (!touched[cell]) continue;
        const int x = cell % grid.nx, y = cell / grid.nx;
        for (int j = MAX(y - MARK_MARGIN_CELLS, 0); j <= MIN(y + MARK_MARGIN_CELLS, grid.ny - 1); j++)
            for (int i = MAX(x - MARK_MARGIN_CELLS, 0); i <= MIN(x + MARK_MARGIN_CELLS, grid.nx - 1); i++)
                comparison->marks[j * grid.nx + i] |= bb_plan_mark(plan);
    }
    return status;
}

static void clear_segment(void *segment) {
    OGR_G_DestroyGeometry(((bb_sheet_segment *)segment)->line);
}

static bb_compared_plan *add_plan(bb_comparison *comparison, const char *name) {
    bb_compared_plan *plan = &comparison->plans[comparison->plan_count++];
    plan->name = g_strdup(name);
    plan->segments = g_array_new(FALSE, FALSE, sizeof(bb_sheet_segment));
    g_array_set_clear_func(plan->segments, clear_segment);
    return plan;
}

static bool is_listed(const bb_comparison *comparison, const char *name) {
    for (int plan = 0; plan < comparison->plan_count; plan++)
        if (g_str_equal(comparison->plans[plan].name, name)) return true;
    return false;
}

bb_status bb_compare_read_shape(const bb_comparison *comparison, bb_db *db, const char *name,
                                bb_plan_shape *shape, json_t *report, bb_error *err) {
    const bb_plan_to_store *proposal = comparison->proposal;
    return proposal ? bb_plan_shape_make(db, name, proposal->origin, proposal->treatments, NULL, shape,
                                         report, err)
                    : bb_plan_shape_read(db, name, shape, report, err);
}

static bb_status read_plan(bb_comparison *comparison, bb_db *db, const char *name, bb_error *err) {
    bb_compared_plan *plan = add_plan(comparison, name);
    bb_status status =
        bb_compare_read_shape(comparison, db, name, &plan->shape, comparison->untreated.report, err);
    if (status == BB_OK)
        status = bb_plan_works_check_model(plan->shape.works, name, &comparison->def->fire, err);
    if (status == BB_OK)
        bb_plan_works_warn_of_late(plan->shape.works, name, comparison->def->fire.duration_s,
                                   comparison->untreated.report);
    if (status == BB_OK)
        status = bb_plan_shape_age(db, name, bb_plan_age_years(db, comparison->untreated.forest),
                                   &plan->shape, comparison->untreated.report, err);
    if (status == BB_OK) status = divide_plan(comparison, plan, err);
    return status == BB_OK ? bb_compare_mark_plan(comparison, comparison->plan_count - 1, &plan->shape, err)
                           : status;
}

bb_status bb_compare_read_plans(bb_comparison *comparison, bb_db *db, bb_error *err) {
    g_auto(GStrv) stored = NULL;
    bb_status status = bb_db_read_plan_names(db, &stored, err);
    if (status != BB_OK) return status;
    const char *const *names = comparison->def->plans ? comparison->def->plans : (const char *const *)stored;
    const guint count = g_strv_length((char **)names);
    if (count > MAX_PLANS)
        return bb_fail(err, BB_BAD_INPUT, "there are %u plans to compare; choose at most %d with --plans",
                       count, MAX_PLANS);
    comparison->plans = g_new0(bb_compared_plan, count + 1);
    comparison->marks = calloc(bb_grid_cells(comparison->untreated.grid), sizeof *comparison->marks);
    if (!comparison->marks) return bb_out_of_memory(err, "the plans");
    add_plan(comparison, BB_BASELINE);
    for (guint i = 0; status == BB_OK && i < count; i++)
        if (!is_listed(comparison, names[i])) status = read_plan(comparison, db, names[i], err);
    return status == BB_OK ? bb_read_stands_of_land(db, &comparison->untreated.land, err) : status;
}

void bb_compare_free_plans(bb_comparison *comparison) {
    for (bb_compared_plan *plan = comparison->plans; plan < comparison->plans + comparison->plan_count;
         plan++) {
        g_free(plan->name);
        bb_plan_shape_free(&plan->shape);
        bb_stretches_free(&plan->stretches);
        g_array_unref(plan->segments);
    }
    g_free(comparison->plans);
    free(comparison->marks);
}
