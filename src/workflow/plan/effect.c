#include "src/workflow/plan/effect.h"

#include <string.h>

#include "db/forest.h"
#include "db/rasters.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "gpu/physics/fuel_model.h"
#include "src/plan/treatment.h"
#include "src/workflow/common/report.h"
#include "src/workflow/plan/rules.h"

enum { SEARCH_BLOCK_CELLS = 256 };

// Sets of actions. BB_CLEAR stands for touching any fuel, since clearing would change that.
typedef struct {
    bb_db *db;
    bb_stand *stands;
    size_t stand_count;
    unsigned asked, effective;
} search;

static unsigned actions_of(bb_prescription asked) {
    return BB_CLEAR | (isfinite(asked.to_cover_frac) || isfinite(asked.to_stems_ha) ? BB_THIN : 0) |
           (asked.prune_m > 0 ? BB_PRUNE : 0) | (asked.fuel_model ? BB_CHANGE_FUEL : 0);
}

static unsigned effects_on_cell(const search *found, const bb_landscape *land, size_t cell,
                                bb_prescription asked) {
    const bool burns = bb_fuel_model_burns(bb_landscape_fuel_model(land, land->fuel[cell]));
    const size_t stand = (size_t)land->stand[cell];
    bb_treated_patch patch = {
        .prescription = asked,
        .species_id = stand && stand <= found->stand_count ? found->stands[stand - 1].species_id : 0};
    const bb_canopy after = bb_canopy_under(land, cell, patch);
    patch.prescription.prune_m = 0;
    const bb_canopy unpruned = bb_canopy_under(land, cell, patch);
    return (burns || stand ? BB_CLEAR : 0) |
           (after.density_kg_m3 < land->canopy_density_kg_m3[cell] ? BB_THIN : 0) |
           (after.base_m > unpruned.base_m ? BB_PRUNE : 0) |
           (burns && asked.fuel_model && asked.fuel_model != land->fuel[cell] ? BB_CHANGE_FUEL : 0);
}

static bb_status search_block(search *found, bb_plan_zone zone, bb_grid block, bb_error *err) {
    g_autofree uint8_t *touched = g_new0(uint8_t, bb_grid_cells(block));
    bb_status status = bb_rasterize_touched(zone.area, block, touched, err);
    if (status != BB_OK || !memchr(touched, 1, bb_grid_cells(block))) return status;
    bb_landscape land;
    status = bb_db_read_layers(found->db, bb_grid_extent(block), BB_DB_FUEL | BB_DB_CANOPY | BB_DB_STAND_IDS,
                               &land, err);
    for (size_t cell = 0; status == BB_OK && cell < bb_grid_cells(block); cell++) {
        if (touched[cell]) found->effective |= effects_on_cell(found, &land, cell, zone.prescription);
    }
    bb_landscape_free(&land);
    return status;
}

// Block by block, so that a long break does not read the whole map.
static bb_status search_zone(search *found, bb_plan_zone zone, bb_error *err) {
    const bb_grid grid = bb_db_grid(found->db);
    const unsigned asked = actions_of(zone.prescription);
    found->asked |= asked;
    bb_status status = BB_OK;
    for (int row = 0; row < grid.ny; row += SEARCH_BLOCK_CELLS) {
        for (int column = 0; column < grid.nx && status == BB_OK && (asked & ~found->effective);
             column += SEARCH_BLOCK_CELLS) {
            const bb_grid block = {MIN(SEARCH_BLOCK_CELLS, grid.nx - column),
                                   MIN(SEARCH_BLOCK_CELLS, grid.ny - row), grid.cell_m,
                                   grid.west_m + column * grid.cell_m, grid.north_m - row * grid.cell_m};
            status = search_block(found, zone, block, err);
        }
    }
    return status;
}

static void warn(const search *found, const char *name, bool cuts_trees, json_t *report) {
    static const struct {
        unsigned action;
        const char *name, *reason;
    } idle[] = {
        {BB_THIN, "thinning", "there are no trees, or they are that sparse already"},
        {BB_PRUNE, "pruning", "there are no trees, or their crowns start higher already"},
        {BB_CHANGE_FUEL, "the change of fuel", "the ground has that model already, or does not burn"}};
    if (!(found->effective & BB_CLEAR)) {
        bb_report_warn(report, "plan '%s' touches no fuel%s", name,
                       cuts_trees ? " but the trees that it cuts" : ", so it will change no fire");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++) {
        if (!(found->asked & ~found->effective & idle[i].action)) continue;
        bb_report_warn(report, "in plan '%s', %s changes nothing: %s", name, idle[i].name, idle[i].reason);
    }
}

bb_status bb_plan_warn_of_no_effect(bb_db *db, const char *name, const bb_plan_shape *shape, json_t *report,
                                    bb_error *err) {
    search found = {.db = db};
    bb_status status = bb_db_read_stands(db, &found.stands, &found.stand_count, err);
    if (status == BB_OK)
        status = search_zone(&found, (bb_plan_zone){shape->cleared, bb_no_prescription()}, err);
    for (guint i = 0; i < shape->zones->len && status == BB_OK; i++) {
        status = search_zone(&found, g_array_index(shape->zones, bb_plan_zone, i), err);
    }
    if (status == BB_OK && ((found.effective & BB_CLEAR) || shape->works->len == 0))
        warn(&found, name, shape->trees_cut > 0, report);
    g_free(found.stands);
    return status;
}

static size_t count_kept_but_cleared(const bb_plan_shape *shape) {
    if (shape->trees_kept == 0 || OGR_G_IsEmpty(shape->cleared)) return 0;
    OGRPreparedGeometryH bare = OGRCreatePreparedGeometry(shape->cleared);
    g_auto(OGRGeometryH) stem = OGR_G_CreateGeometry(wkbPoint);
    size_t count = 0;
    for (guint i = 0; bare && i < shape->marks->len; i++) {
        const bb_marked_tree *marked = &g_array_index(shape->marks, bb_marked_tree, i);
        OGR_G_SetPoint_2D(stem, 0, marked->tree.east_m, marked->tree.north_m);
        count += !marked->cut && OGRPreparedGeometryIntersects(bare, stem);
    }
    OGRDestroyPreparedGeometry(bare);
    return count;
}

void bb_plan_warn_of_marks(const char *name, const bb_plan_shape *shape, json_t *report) {
    const size_t cleared = count_kept_but_cleared(shape);
    if (cleared > 0) {
        bb_report_warn(
            report,
            "plan '%s' clears the ground under %zu of the trees that it marks to keep, so they go too", name,
            cleared);
    }
    if (shape->features == 0 && shape->trees_cut == 0 && shape->trees_kept > 0)
        bb_report_warn(report, "plan '%s' only marks trees to keep, so it will change no fire", name);
    if (shape->trees_cut > 0 && shape->cost > 0)
        bb_report_warn(report, "the cost of plan '%s' leaves out the single trees that it cuts", name);
}
