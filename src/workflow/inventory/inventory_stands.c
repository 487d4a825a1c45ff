// Stand polygons. What a polygon does not say comes from the map under it, or from its species.
#include "db/sites.h"
#include "db/species.h"
#include "gis/geometry.h"
#include "gis/rasterize.h"
#include "src/forest/growth_laws.h"
#include "src/forest/tree_canopy.h"
#include "src/forest/tree_growth.h"
#include "src/forest/tree_sizes.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_trees.h"
#include "src/workflow/inventory/inventory.h"
#include "src/workflow/inventory/species_names.h"

#define MOST_BASAL_M2_HA 400

static const struct {
    bb_column_kind kind;
    double least, most;
} numbers[] = {{BB_COLUMN_HEIGHT, 0, 100},       {BB_COLUMN_BASE, 0, 80},     {BB_COLUMN_COVER, 0, 1},
               {BB_COLUMN_DENSITY, 0, 1},        {BB_COLUMN_DBH, 0, 300},     {BB_COLUMN_STEMS, 0, 100000},
               {BB_COLUMN_BASAL_AREA, 0, 300},   {BB_COLUMN_AGE, 0, 1500},    {BB_COLUMN_SITE_INDEX, 0, 60},
               {BB_COLUMN_TEMPERATURE, -15, 32}, {BB_COLUMN_RAIN, 80, 12000}, {BB_COLUMN_SOIL_WATER, 5, 1000},
               {BB_COLUMN_NUTRIENTS, 0, 1}};

typedef struct {
    size_t from_age, from_map, from_size, usual_cover, without_species, empty, unplaced;
} tally;

// The mean of the wooded cells, with the cover of all.
static bb_stand map_under(const bb_landscape *land, const GArray *cells) {
    bb_stand sum = {0};
    float wooded = 0;
    for (guint n = 0; n < cells->len; n++) {
        const size_t cell = g_array_index(cells, size_t, n);
        if (!land->stand[cell] || !(land->canopy_cover_frac[cell] > 0)) continue;
        if (n <= cells->len / 2 || !sum.species_id)
            sum.species_id = land->stands[land->stand[cell] - 1].species_id;
        wooded++;
        sum.cover_frac += land->canopy_cover_frac[cell] / (float)cells->len;
        sum.density_kg_m3 += land->canopy_density_kg_m3[cell] / (float)cells->len;
        sum.height_m += (land->canopy_height_m[cell] - sum.height_m) / wooded;
        sum.base_m += (land->canopy_base_m[cell] - sum.base_m) / wooded;
    }
    return sum;
}

// Zero is how a shapefile says that a size is unknown.
static float size_or_none(double value) {
    return value > 0 ? (float)value : 0;
}

// True if the map gave it.
static bool find_height(const double *said, bb_stand under, bool map_is_measured, bb_stand *stand,
                        tally *counts) {
    const bb_grower usual = bb_grower_of(stand->species_id, 1);
    stand->height_m = size_or_none(said[BB_COLUMN_HEIGHT]);
    if (said[BB_COLUMN_SITE_INDEX] > 0)
        stand->site_frac = (float)said[BB_COLUMN_SITE_INDEX] / usual.species->height_at_50_m;
    else if (stand->height_m > 0 && stand->age_years >= 15)
        stand->site_frac = stand->height_m / bb_height_at_age_m(usual, stand->age_years);
    if (stand->site_frac > 0) stand->site_frac = bb_clamp(stand->site_frac, 0.15f, 2);
    if (stand->height_m > 0) return false;
    if (stand->dbh_cm > 0) {
        stand->height_m = bb_height_of_dbh_m(usual.species, stand->dbh_cm);
        counts->from_size++;
    } else if (!isnan(said[BB_COLUMN_AGE]) && !(map_is_measured && under.height_m > 0)) {
        stand->height_m =
            bb_height_at_age_m(bb_grower_of(stand->species_id, stand->site_frac), stand->age_years);
        counts->from_age++;
    } else {
        stand->height_m = under.height_m;
        counts->from_map += under.height_m > 0;
        return true;
    }
    return false;
}

static bb_stand stand_of(const double *said, int species_id, bb_stand under, bool map_is_measured,
                         tally *counts) {
    const bb_species *species = bb_species_or_conifer(species_id);
    bb_stand stand = {.species_id = species_id,
                      .stems_ha = size_or_none(said[BB_COLUMN_STEMS]),
                      .dbh_cm = size_or_none(said[BB_COLUMN_DBH]),
                      .age_years = size_or_none(said[BB_COLUMN_AGE])};
    const float basal_cm2 = size_or_none(said[BB_COLUMN_BASAL_AREA]) * 1e4f / (float)M_PI_4;
    if (stand.dbh_cm == 0 && stand.stems_ha > 0) stand.dbh_cm = sqrtf(basal_cm2 / stand.stems_ha);
    const bool is_the_maps = find_height(said, under, map_is_measured, &stand, counts);
    if (stand.height_m < BB_BREAST_HEIGHT_M / 2 || (said[BB_COLUMN_COVER] == 0 && stand.stems_ha == 0 &&
                                                    basal_cm2 == 0 && !(said[BB_COLUMN_HEIGHT] > 0))) {
        counts->empty++;
        return (bb_stand){
            .species_id = species_id, .age_years = stand.age_years, .site_frac = stand.site_frac};
    }
    const float dbh_cm = stand.dbh_cm > 0 ? stand.dbh_cm : bb_dbh_of_height_cm(species, stand.height_m),
                radius_m = bb_crown_radius_of_dbh_m(species, dbh_cm);
    if (stand.stems_ha == 0) stand.stems_ha = basal_cm2 / (dbh_cm * dbh_cm);
    stand.cover_frac = said[BB_COLUMN_COVER] > 0
                           ? (float)said[BB_COLUMN_COVER]
                           : bb_cover_of_index(stand.stems_ha / 1e4f * (float)M_PI * radius_m * radius_m);
    counts->usual_cover += stand.cover_frac == 0 && !(map_is_measured && under.cover_frac > 0);
    if (stand.cover_frac == 0)
        stand.cover_frac =
            (map_is_measured || is_the_maps) && under.cover_frac > 0 ? under.cover_frac : BB_USUAL_COVER_FRAC;
    stand.base_m = said[BB_COLUMN_BASE] > 0 ? (float)said[BB_COLUMN_BASE]
                   : is_the_maps            ? under.base_m
                                            : bb_crown_base_of_height_m(species, stand.height_m);
    stand.base_m = fminf(stand.base_m, 0.9f * stand.height_m);
    const bb_stand_structure structure = bb_structure_of(&stand);
    stand.density_kg_m3 = said[BB_COLUMN_DENSITY] > 0 ? (float)said[BB_COLUMN_DENSITY]
                          : is_the_maps ? under.density_kg_m3 * stand.cover_frac / under.cover_frac
                                        : (float)structure.stems_per_m2 *
                                              bb_fine_fuel_kg(species, structure.dbh_cm, stand.height_m) /
                                              (stand.height_m - stand.base_m);
    return stand;
}

// Each number may be possible alone, and yet be in another unit than the rest.
static bb_status check_stand(const bb_records *records, size_t row, const double *said, const bb_stand *stand,
                             bb_error *err) {
    const double basal_m2_ha = stand->stems_ha * M_PI_4 * stand->dbh_cm * stand->dbh_cm / 1e4,
                 slenderness = said[BB_COLUMN_HEIGHT] >= 10 && stand->dbh_cm > 0
                                   ? 100 * stand->height_m / stand->dbh_cm
                                   : NAN;
    const char *fault = basal_m2_ha > MOST_BASAL_M2_HA         ? "basal area"
                        : slenderness < 8 || slenderness > 300 ? "height for its diameter"
                                                               : bb_stand_fault(stand);
    if (!fault) return BB_OK;
    g_autofree char *place = bb_record_place(records, row);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s: read as %.0f stems a hectare, %.3g cm thick and %.3g m tall, the stand has an "
                   "impossible %s; correct it, or check --dbh-units, --height-units and --per-area",
                   place, stand->stems_ha, stand->dbh_cm, stand->height_m, fault);
}

static void list_cell(void *cells, size_t cell) {
    g_array_append_val(cells, cell);
}

typedef struct {
    bb_inventory *inventory;
    bb_column columns[BB_COLUMN_KINDS];
    int *species;
    uint8_t *taken;  // by cell
    tally counts;
} mapper;

static bb_status add_stand(mapper *own, size_t row, bb_error *err) {
    bb_inventory *inventory = own->inventory;
    const bb_landscape *land = &inventory->wood->land;
    const bb_feature *feature = &inventory->files->stands.features.items[row];
    g_auto(OGRGeometryH) outline = bb_geometry_parts(feature->geometry, BB_POLYGONS);
    g_autoptr(GArray) inside = g_array_new(FALSE, FALSE, sizeof(size_t)),
                      cells = g_array_new(FALSE, FALSE, sizeof(size_t));
    double said[BB_COLUMN_KINDS];
    bb_status status = bb_rasterize_each(outline, land->grid, list_cell, inside, err);
    for (size_t n = 0; n < G_N_ELEMENTS(numbers) && status == BB_OK; n++)
        status = bb_record_number(own->columns[numbers[n].kind], row, numbers[n].least, numbers[n].most,
                                  &said[numbers[n].kind], err);
    for (guint n = 0; n < inside->len; n++) {
        const size_t cell = g_array_index(inside, size_t, n);
        if (land->fuel[cell] != BB_FUEL_OFF_MAP && !own->taken[cell]) g_array_append_val(cells, cell);
    }
    own->counts.unplaced += cells->len == 0;
    if (status != BB_OK || cells->len == 0) return status;
    const bb_stand under = map_under(land, cells);
    const int species_id = own->species[row]             ? own->species[row]
                           : inventory->usual_species_id ? inventory->usual_species_id
                           : under.species_id            ? under.species_id
                                              : bb_db_species_of_group(inventory->db, BB_SPECIES_CONIFER);
    own->counts.without_species += !own->species[row];
    const bb_stand stand = stand_of(said, species_id, under, inventory->canopy_is_measured, &own->counts);
    g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, feature->id);
    const char *name = bb_record_text(own->columns[BB_COLUMN_NAME], row);
    int32_t id = 0;
    status = check_stand(&inventory->files->stands, row, said, &stand, err);
    if (status == BB_OK) status = bb_inventory_add_stand(inventory, stand, name ? name : number, &id, err);
    for (guint n = 0; n < cells->len; n++) {
        const size_t cell = g_array_index(cells, size_t, n);
        own->taken[cell] = 1;
        land->stand[cell] = id;
        bb_set_cell_canopy(land, cell, &stand);
    }
    g_array_append_vals(inventory->sites,
                        &(bb_site_row){id,
                                       0,
                                       {said[BB_COLUMN_TEMPERATURE], said[BB_COLUMN_RAIN],
                                        said[BB_COLUMN_SOIL_WATER], said[BB_COLUMN_NUTRIENTS]}},
                        1);
    return status;
}

bb_status bb_inventory_regenerate(bb_inventory *inventory, const uint8_t *taken, bb_error *err) {
    bb_woodland *wood = inventory->wood;
    const bb_grid grid = wood->land.grid;
    uint8_t *mapped = g_malloc0(bb_grid_cells(grid)), *plots = g_malloc0(bb_woodland_plots(wood));
    size_t left = 0, cell;
    for (bb_tree *tree = wood->trees.trees; tree < wood->trees.trees + wood->trees.count; tree++) {
        const bool is_taken = bb_grid_cell_at(grid, tree->east_m, tree->north_m, &cell) && taken[cell];
        if (is_taken && tree->origin == BB_TREE_GENERATED) continue;
        if (is_taken) {
            mapped[cell] = 1;
            tree->stand_id = wood->land.stand[cell];
        }
        wood->trees.trees[left++] = *tree;
    }
    wood->trees.count = left;
    for (cell = 0; cell < bb_grid_cells(grid); cell++)
        if (taken[cell])
            plots[bb_plot_of_cell(wood, cell) - 1] = wood->stored[bb_plot_of_cell(wood, cell) - 1];
    const bb_forest forest = bb_woodland_forest(wood);
    bb_tree_list made = {0};
    bb_status status = BB_OK;
    for (size_t n = 0; n < bb_woodland_plots(wood) && status == BB_OK; n++)
        if (plots[n]) status = bb_plot_trees(&forest, (int32_t)n + 1, &made, err);
    for (const bb_tree *tree = made.trees; tree < made.trees + made.count && status == BB_OK; tree++)
        if (bb_grid_cell_at(grid, tree->east_m, tree->north_m, &cell) && taken[cell] && !mapped[cell])
            status = bb_inventory_plant(inventory, *tree, NULL, err);
    bb_tree_list_free(&made);
    bb_sort_trees_by_plot(&wood->trees);
    if (status == BB_OK)
        status = bb_derive_canopy(&wood->land, wood->plots, plots, mapped, &wood->trees, err);
    g_free(mapped);
    g_free(plots);
    return status;
}

static void report_counts(const char *source, tally counts, json_t *report) {
    const struct {
        size_t count;
        const char *what;
    } assumed[] = {
        {counts.from_age, "took their height from their age and species"},
        {counts.from_size, "took their height from their diameter"},
        {counts.from_map, "took their canopy from the mean of the map under them"},
        {counts.usual_cover, "have no measured cover or stems, so those are assumed"},
        {counts.without_species, "name no species, and have --default-species, the map's or conifer"},
        {counts.empty, "have no trees yet, or say nothing of them"}};
    for (size_t n = 0; n < G_N_ELEMENTS(assumed); n++) {
        if (assumed[n].count)
            bb_report_assume(report, "Of the stands of %s, %zu %s.", source, assumed[n].count,
                             assumed[n].what);
    }
    bb_report_assume(
        report,
        "A crown base or a bulk density that neither %s nor the map gives was estimated from the species.",
        source);
    if (counts.unplaced) {
        bb_report_warn(report,
                       "%s: %zu features hold no cell's centre on the map, or only those of an earlier one, "
                       "and are left out.",
                       source, counts.unplaced);
    }
}

bb_status bb_inventory_add_stands(bb_inventory *inventory, json_t *report, bb_error *err) {
    const bb_records *records = &inventory->files->stands;
    bb_column_kind wanted[G_N_ELEMENTS(numbers) + 3] = {BB_COLUMN_NAME, BB_COLUMN_SPECIES};
    for (size_t n = 0; n <= G_N_ELEMENTS(numbers); n++)
        wanted[2 + n] = n < G_N_ELEMENTS(numbers) ? numbers[n].kind : BB_COLUMN_KINDS;
    mapper own = {inventory, .taken = g_malloc0(bb_grid_cells(inventory->wood->land.grid))};
    bb_status status = bb_find_columns(records, wanted, own.columns, report, err);
    if (status == BB_OK)
        status = bb_read_species_column(inventory->db, own.columns[BB_COLUMN_SPECIES],
                                        inventory->def->inventory.default_species, &own.species, report, err);
    for (size_t row = 0; row < records->count && status == BB_OK; row++) status = add_stand(&own, row, err);
    if (status == BB_OK && own.counts.unplaced == records->count) {
        status = bb_fail(
            err, BB_BAD_INPUT,
            "%s has no polygon on the map; check its CRS against the extent that 'backburn info' shows",
            records->source);
    }
    if (status == BB_OK) status = bb_inventory_regenerate(inventory, own.taken, err);
    json_object_set_new(report, "stands", json_integer((json_int_t)(records->count - own.counts.unplaced)));
    report_counts(records->source, own.counts, report);
    if (records->features.without_geometry)
        bb_report_warn(report, "%s: %zu features have no geometry, and are left out.", records->source,
                       records->features.without_geometry);
    g_free(own.species);
    g_free(own.taken);
    return status;
}
