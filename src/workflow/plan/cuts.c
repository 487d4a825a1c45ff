#include "src/workflow/plan/cuts.h"

#include "gis/geometry.h"
#include "src/forest/plots.h"

GHashTable *bb_cuts_by_cell(const GArray *cuts, bb_grid grid) {
    GHashTable *shares = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cuts->len; i++) {
        bb_cut_cell *cut = &g_array_index(cuts, bb_cut_cell, i);
        size_t cell;
        if (bb_grid_cell_at(grid, cut->east_m, cut->north_m, &cell))
            g_hash_table_insert(shares, GSIZE_TO_POINTER(cell), &cut->share);
    }
    return shares;
}

uint8_t *bb_marked_plots(bb_plot_grid plots, const GArray *marks, bool only_cut) {
    uint8_t *flags = g_new0(uint8_t, (size_t)plots.nx * plots.ny);
    for (guint i = 0; i < marks->len; i++) {
        const bb_marked_tree *marked = &g_array_index(marks, bb_marked_tree, i);
        const int32_t plot_id = bb_plot_at(plots, marked->tree.east_m, marked->tree.north_m);
        if (plot_id > 0 && (marked->cut || !only_cut)) flags[plot_id - 1] = 1;
    }
    return flags;
}

static int id_against_mark(const void *id, const void *marked) {
    const int64_t a = *(const int64_t *)id, b = ((const bb_marked_tree *)marked)->tree.id;
    return (a > b) - (a < b);
}

const bb_marked_tree *bb_mark_among(const GArray *marks, int64_t tree_id) {
    if (marks->len == 0) return NULL;
    return bsearch(&tree_id, marks->data, marks->len, sizeof(bb_marked_tree), id_against_mark);
}

typedef struct {
    size_t cell;
    double crowns, cut_crowns;  // summed squares of their radii
    double fuel_kg, cut_fuel_kg;
} cell_sums;

// One for each cell with a cut tree. `place` gets each one's position in the array, from 1.
static GArray *start_sums(bb_grid map, const GArray *marks, GHashTable *place) {
    GArray *sums = g_array_new(FALSE, FALSE, sizeof(cell_sums));
    for (guint i = 0; i < marks->len; i++) {
        const bb_marked_tree *marked = &g_array_index(marks, bb_marked_tree, i);
        cell_sums added = {0};
        if (!marked->cut || !bb_grid_cell_at(map, marked->tree.east_m, marked->tree.north_m, &added.cell) ||
            g_hash_table_contains(place, GSIZE_TO_POINTER(added.cell))) {
            continue;
        }
        g_array_append_val(sums, added);
        g_hash_table_insert(place, GSIZE_TO_POINTER(added.cell), GUINT_TO_POINTER(sums->len));
    }
    return sums;
}

static void add_tree(cell_sums *sums, const bb_tree *tree, bool cut) {
    const double crown = (double)tree->crown_radius_m * tree->crown_radius_m;
    sums->crowns += crown;
    sums->fuel_kg += tree->fine_fuel_kg;
    if (!cut) return;
    sums->cut_crowns += crown;
    sums->cut_fuel_kg += tree->fine_fuel_kg;
}

static bb_cut_cell cut_of(bb_grid map, cell_sums sums) {
    const bb_map_point centre = bb_cell_centre(map, sums.cell);
    return (bb_cut_cell){centre.east_m,
                         centre.north_m,
                         map.cell_m,
                         {(float)(sums.cut_crowns / sums.crowns),
                          sums.fuel_kg > 0 ? (float)(sums.cut_fuel_kg / sums.fuel_kg) : 0}};
}

void bb_weigh_cuts(bb_grid map, const GArray *marks, const GArray *trees, OGRGeometryH cleared,
                   GArray *cuts) {
    g_autoptr(GHashTable) place = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) sums = start_sums(map, marks, place);
    g_auto(OGRGeometryH) stem = OGR_G_CreateGeometry(wkbPoint);
    OGRPreparedGeometryH bare = OGR_G_IsEmpty(cleared) ? NULL : OGRCreatePreparedGeometry(cleared);
    for (guint i = 0; i < trees->len; i++) {
        const bb_tree *tree = &g_array_index(trees, bb_tree, i);
        size_t cell;
        if (!bb_grid_cell_at(map, tree->east_m, tree->north_m, &cell)) continue;
        const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(place, GSIZE_TO_POINTER(cell)));
        OGR_G_SetPoint_2D(stem, 0, tree->east_m, tree->north_m);
        if (!number || (bare && OGRPreparedGeometryIntersects(bare, stem))) continue;
        const bb_marked_tree *marked = bb_mark_among(marks, tree->id);
        add_tree(&g_array_index(sums, cell_sums, number - 1), tree, marked && marked->cut);
    }
    OGRDestroyPreparedGeometry(bare);
    for (guint i = 0; i < sums->len; i++) {
        if (g_array_index(sums, cell_sums, i).cut_crowns == 0) continue;
        const bb_cut_cell cut = cut_of(map, g_array_index(sums, cell_sums, i));
        g_array_append_val(cuts, cut);
    }
}
