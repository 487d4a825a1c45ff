// A run's drops of water and retardant, as edits of the coupled model's ground and as the others' orders.
#include <inttypes.h>

#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "src/sim/sampling.h"
#include "src/workflow/common/report.h"
#include "src/workflow/run/state.h"

// One kind of drop while it is read.
typedef struct {
    bb_run_state *run;
    const char *noun, *flag;
    bb_edit_kind kind;
} tanker;

typedef struct {
    bb_run_state *run;
    bb_ground_edit edit;
} falling;

bb_status bb_drop_check(const char *name, bb_drop_measure measure, double value, bb_error *err) {
    static const struct {
        double low, high;
        const char *unit;
    } ranges[] = {
        [BB_DROP_WIDTH] = {BB_COUPLED_CELL_M, 500, "m"}, [BB_DROP_COVERAGE] = {0.01, 50, "litres per m2"}};
    if (value >= ranges[measure].low && value <= ranges[measure].high) return BB_OK;
    return bb_fail(err, BB_BAD_INPUT, "%s is %g; give a value from %g to %g %s", name, value,
                   ranges[measure].low, ranges[measure].high, ranges[measure].unit);
}

static bb_status read_measure(const bb_ignition *source, const bb_feature *feature, bb_drop_measure measure,
                              double *value, bb_error *err) {
    if (!feature) return BB_OK;
    const char *field = measure == BB_DROP_WIDTH ? "width_m" : "litres_m2";
    const bb_status status = bb_place_number(source, feature, field, "it", value, err);
    g_autofree char *name =
        g_strdup_printf("%s: the %s of feature %" PRId64, source->file, field, feature->id);
    return status == BB_OK ? bb_drop_check(name, measure, *value, err) : status;
}

static void clear_drop(void *element) {
    const bb_drop *drop = element;
    g_free(drop->name);
    OGR_G_DestroyGeometry(drop->area);
}

GArray *bb_drops_new(void) {
    GArray *drops = g_array_new(FALSE, FALSE, sizeof(bb_drop));
    g_array_set_clear_func(drops, clear_drop);
    return drops;
}

bb_status bb_drops_add(GArray *drops, const char *name, OGRGeometryH drawn, double width_m,
                       bb_ground_edit edit, bb_error *err) {
    OGRGeometryH area = bb_geometry_ground(drawn, width_m);
    if (!area)
        return bb_fail(err, BB_BAD_INPUT, "%s could not be given its width (%s); draw it again", name,
                       bb_gis_last_error());
    g_array_append_vals(drops, &(bb_drop){g_strdup(name), area, edit}, 1);
    return BB_OK;
}

// Around a focus the front decides what burns.
static void wet_cell(void *user, size_t cell) {
    falling *own = user;
    const bb_run_state *run = own->run;
    size_t under;
    if (run->focus && !(bb_cell_under(run->grid, run->window, cell, &under) && run->focus[under])) return;
    own->edit.cell = (int32_t)cell;
    g_array_append_val(run->events.edits, own->edit);
}

static bb_status let_fall(bb_run_state *run, const bb_drop *drop, bb_error *err) {
    const bool is_coupled = run->def->fire.model == BB_MODEL_COUPLED;
    const guint before = run->events.edits ? run->events.edits->len : 0;
    const bb_status status = run->events.edits ? bb_rasterize_each(drop->area, run->window, wet_cell,
                                                                   &(falling){run, drop->edit}, err)
                                               : BB_OK;
    g_auto(OGRGeometryH) inside = bb_geometry_clip(drop->area, BB_POLYGONS, bb_grid_extent(run->grid));
    if (!inside)
        return bb_fail(err, BB_BAD_INPUT, "%s could not be cut to the map (%s); draw it again", drop->name,
                       bb_gis_last_error());
    const double wet_m2 = is_coupled && run->events.edits
                              ? (run->events.edits->len - before) * run->window.cell_m * run->window.cell_m
                              : round(OGR_G_Area(inside));
    const char *where = is_coupled ? "window" : "map";
    if (wet_m2 == 0) {
        bb_report_warn(run->report, "Nothing came of %s: it misses the cells of the %s.", drop->name, where);
        return status;
    }
    if (OGR_G_Area(inside) < (1 - 1e-9) * OGR_G_Area(drop->area))
        bb_report_warn(run->report, "Part of %s is outside the %s, and had no effect.", drop->name, where);
    const bool is_water = drop->edit.kind == BB_EDIT_WATER;
    if (!is_coupled) {
        bb_orders_add_area(&run->ground.orders, inside, run->grid,
                           (bb_ordered_drop){.time_s = drop->edit.time_s,
                                             .litres_m2 = drop->edit.amount,
                                             .is_retardant = !is_water});
    }
    OGRGeometryH *covered = is_water ? &run->water_drops : &run->retardant_drops;
    if (!*covered) *covered = OGR_G_CreateGeometry(wkbGeometryCollection);
    bb_geometry_add_parts(*covered, drop->area, BB_POLYGONS);
    json_array_append_new(json_object_get(run->report, "drops"),
                          json_pack("{ss so sf so}", "of", is_water ? "water" : "retardant", "minutes",
                                    bb_json_number(drop->edit.time_s / 60, 2), "area_m2", wet_m2, "litres",
                                    bb_json_number(wet_m2 * drop->edit.amount, 0)));
    return status;
}

bb_status bb_run_let_drops_fall(bb_run_state *run, const GArray *drops, bb_error *err) {
    if (!json_object_get(run->report, "drops")) json_object_set_new(run->report, "drops", json_array());
    bb_status status = BB_OK;
    for (guint i = 0; status == BB_OK && i < drops->len; i++)
        status = let_fall(run, &g_array_index(drops, bb_drop, i), err);
    return status;
}

static bb_status add_drop(void *user, bb_timed_place drop, const bb_feature *feature, bb_error *err) {
    tanker *own = user;
    const bb_run_def *def = own->run->def;
    double width_m = def->drop_width_m, coverage_l_m2 = def->drop_coverage_l_m2;
    bb_status status = read_measure(drop.source, feature, BB_DROP_WIDTH, &width_m, err);
    if (status == BB_OK) status = read_measure(drop.source, feature, BB_DROP_COVERAGE, &coverage_l_m2, err);
    if (status != BB_OK) return status;
    g_autofree char *place = bb_place_name(own->noun, drop.source);
    g_autofree char *name =
        feature ? g_strdup_printf("%s (feature %" PRId64 ")", place, feature->id) : g_strdup(place);
    if (!(drop.start_s >= 0)) {
        return bb_fail(err, BB_BAD_INPUT, "%s falls at minute %g, before the run; give a time of 0 or more",
                       name, drop.start_s / 60);
    }
    if (drop.start_s >= def->fire.duration_s) {
        bb_report_warn(own->run->report,
                       "Nothing came of %s: it falls at minute %g, after the end of the run.", name,
                       drop.start_s / 60);
        return BB_OK;
    }
    // A litre on a square metre is 1 mm deep.
    const bb_ground_edit edit = {own->kind, .time_s = (float)drop.start_s, .amount = (float)coverage_l_m2};
    return bb_drops_add(own->run->drops, name, drop.geometry, width_m, edit, err);
}

static bb_status read_kind(tanker own, bb_db *db, const bb_ignition *sources, int count, bb_error *err) {
    const bb_place_reader reader = {
        db, own.run->def->fire.source_crs, own.noun, own.flag, own.run->report, add_drop, &own};
    return bb_places_read(&reader, sources, count, err);
}

bb_status bb_run_read_drops(bb_run_state *run, bb_db *db, bb_error *err) {
    const bb_run_def *def = run->def;
    const tanker water = {run, "water drop", "water-drop", BB_EDIT_WATER};
    const tanker retardant = {run, "retardant drop", "retardant-drop", BB_EDIT_RETARDANT};
    run->drops = bb_drops_new();
    const bb_status status = read_kind(water, db, def->water_drops, def->water_drop_count, err);
    return status == BB_OK ? read_kind(retardant, db, def->retardant_drops, def->retardant_drop_count, err)
                           : status;
}
