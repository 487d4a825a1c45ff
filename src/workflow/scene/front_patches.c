// A plan's zones, cut into the patches that they cover of each cell, and the cells in which it cuts trees.
#include "gis/covered_cells.h"
#include "gis/geometry.h"
#include "src/plan/treatment.h"
#include "src/workflow/scene/front_scene.h"

typedef struct {
    int cell;
    bb_patch patch;
    bb_vegetation vegetation;
} piece;

typedef struct {
    const bb_landscape *land;
    bb_fuel_map *map;
    bb_prescription prescription;
    bb_barrier_set *edges;
    GArray *pieces;
    GHashTable *felled;  // from bb_cuts_by_cell
} cutter;

// `part` is NULL for the whole cell. Ground that is left as it was gets no patch, so it burns the very same.
static void add_piece(const cutter *cut, int cell, OGRGeometryH part) {
    const bb_vegetation before = bb_untreated(&cut->map->land, cell);
    if (!cut->map->models[before.fuel]) return;
    const bb_cut_share *felled = g_hash_table_lookup(cut->felled, GSIZE_TO_POINTER(cell));
    bb_treated_patch patch = bb_patch_on(cut->land, cell, cut->prescription);
    if (felled) patch.cut = *felled;
    const bb_vegetation after = {bb_canopy_of_patch(before.canopy, patch),
                                 patch.prescription.fuel_model ? patch.prescription.fuel_model : before.fuel,
                                 patch.prescription.retardant};
    cut->map->models[after.fuel] = bb_landscape_fuel_model(cut->land, after.fuel);
    if (after.fuel == before.fuel && !after.retardant &&
        after.canopy.cover_frac == before.canopy.cover_frac && after.canopy.base_m == before.canopy.base_m &&
        after.canopy.density_kg_m3 == before.canopy.density_kg_m3)
        return;
    piece added = {cell, {.first_edge = (int32_t)cut->edges->edges.count}, after};
    if (part) bb_barrier_set_add_area(cut->edges, 0, part, cut->land->grid);
    added.patch.edge_count = (int32_t)cut->edges->edges.count - added.patch.first_edge;
    if (!part || added.patch.edge_count > 0) g_array_append_val(cut->pieces, added);
}

static void add_covered(void *cut, size_t cell, OGRGeometryH part) {
    add_piece(cut, (int)cell, part);
}

// What the zones leave of a cell in which trees are cut. False if the geometry fails.
static bool add_rest(const cutter *cut, const GArray *zones, bb_cut_cell felled) {
    size_t cell;
    if (!bb_grid_cell_at(cut->land->grid, felled.east_m, felled.north_m, &cell)) return true;
    g_auto(OGRGeometryH) square = bb_geometry_of_extent(bb_cut_extent(felled));
    g_auto(OGRGeometryH) rest = bb_geometry_parts(square, BB_POLYGONS);
    for (guint i = 0; i < zones->len && rest; i++) {
        g_auto(OGRGeometryH) before = rest;
        rest = bb_area_outside(before, g_array_index(zones, bb_plan_zone, i).area);
    }
    if (!rest) return false;
    const double left = OGR_G_Area(rest) / (felled.side_m * felled.side_m);
    if (left >= BB_WHOLE_BUT_CELLS) add_piece(cut, (int)cell, left > 1 - BB_SLIVER_CELLS ? NULL : rest);
    return true;
}

// A whole cell comes first among its pieces.
static int compare_pieces(const void *a, const void *b) {
    const piece *first = a, *second = b;
    return first->cell != second->cell ? first->cell - second->cell
                                       : first->patch.edge_count - second->patch.edge_count;
}

static void file_pieces(GArray *pieces, bb_front_ground *ground) {
    g_array_sort(pieces, compare_pieces);
    ground->patches = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(bb_patch)), pieces->len + 1);
    ground->vegetation = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(bb_vegetation)), pieces->len + 1);
    bb_patch *patches = &g_array_index(ground->patches, bb_patch, 0);
    bb_vegetation *vegetation = &g_array_index(ground->vegetation, bb_vegetation, 0);
    for (int patch = (int)pieces->len; patch > 0; patch--) {
        const piece *next = &g_array_index(pieces, piece, patch - 1);
        patches[patch] = next->patch;
        patches[patch].is_last = !ground->first_patch_of_cell[next->cell];
        vegetation[patch] = next->vegetation;
        ground->first_patch_of_cell[next->cell] = patch;
    }
    ground->ground.treated = (bb_treated_ground){
        {ground->first_patch_of_cell, patches, ground->patch_edges.edges.items, (int)pieces->len + 1},
        vegetation};
}

bb_status bb_front_ground_treat(const bb_landscape *land, bb_fuel_map *map, const bb_plan_shape *plan,
                                bb_front_ground *ground, bb_error *err) {
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(piece));
    g_autoptr(GHashTable) felled = bb_cuts_by_cell(plan->cuts, land->grid);
    cutter cut = {land, map, bb_no_prescription(), &ground->patch_edges, pieces, felled};
    bool is_sound = true;
    for (guint i = 0; i < plan->cuts->len && is_sound; i++)
        is_sound = add_rest(&cut, plan->zones, g_array_index(plan->cuts, bb_cut_cell, i));
    for (guint i = 0; i < plan->zones->len && is_sound; i++) {
        const bb_plan_zone *zone = &g_array_index(plan->zones, bb_plan_zone, i);
        cut.prescription = zone->prescription;
        is_sound = bb_each_covered_cell(zone->area, land->grid, add_covered, &cut);
    }
    if (!is_sound) {
        return bb_plan_cutting_failed(err);
    }
    ground->first_patch_of_cell = calloc(bb_grid_cells(land->grid), sizeof(int32_t));
    if (!ground->first_patch_of_cell || ground->patch_edges.out_of_memory)
        return bb_out_of_memory(err, "the plan");
    file_pieces(pieces, ground);
    return BB_OK;
}
