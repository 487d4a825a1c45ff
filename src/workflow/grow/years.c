// The years pass over a whole forest.
#include "db/sites.h"
#include "src/forest/stand_growth.h"
#include "src/forest/tree_canopy.h"
#include "src/forest/tree_growth.h"
#include "src/plan/regrowth.h"
#include "src/workflow/grow/steps.h"

typedef struct {
    double values[BB_SITE_VALUES];
} site_values;

// One for all stands, and then one for each. Release them with g_free.
static site_values *sites_in_year(const bb_woodland *wood, const GArray *sites, int year) {
    site_values *all = g_new(site_values, wood->land.stand_count + 1);
    for (size_t id = 0; id <= wood->land.stand_count; id++) all[id] = (site_values){{NAN, NAN, NAN, NAN}};
    for (guint i = 0; i < sites->len && g_array_index(sites, bb_site_row, i).year <= year; i++) {
        const bb_site_row *row = &g_array_index(sites, bb_site_row, i);
        for (int n = 0; n < BB_SITE_VALUES; n++)
            if (!isnan(row->values[n])) all[row->stand_id].values[n] = row->values[n];
    }
    return all;
}

static float growth_frac_of(const site_values *all, int32_t id) {
    double values[BB_SITE_VALUES];
    for (int n = 0; n < BB_SITE_VALUES; n++)
        values[n] = isnan(all[id].values[n]) ? all[0].values[n] : all[id].values[n];
    return bb_site_growth_frac(
        (bb_site){values[BB_TEMPERATURE], values[BB_RAIN], values[BB_SOIL_WATER], values[BB_NUTRIENTS]});
}

// A stand's measured growth already shows the site that it had, so only the change since the import counts.
float bb_woodland_set_sites(bb_woodland *wood, const GArray *sites) {
    site_values *now = sites_in_year(wood, sites, wood->plots.year), *first = sites_in_year(wood, sites, 0);
    for (bb_stand *stand = wood->land.stands; stand < wood->land.stands + wood->land.stand_count; stand++) {
        stand->growth_frac = growth_frac_of(now, bb_root_of(stand));
        if (stand->site_frac > 0)
            stand->growth_frac *= stand->site_frac / growth_frac_of(first, bb_root_of(stand));
    }
    const float usual = growth_frac_of(now, 0);
    g_free(now);
    g_free(first);
    return usual;
}

bb_status bb_woodland_grow_a_year(bb_woodland *wood, const GArray *sites, bb_error *err) {
    const float usual_frac = bb_woodland_set_sites(wood, sites);
    const bb_growth_def def = {bb_woodland_forest(wood), wood->stored, wood->upsets, usual_frac};
    const bb_status status = bb_grow_trees(&def, &wood->trees, err);
    for (size_t n = 0; n < wood->land.stand_count; n++)
        wood->land.stands[n] = bb_grown_stand(wood->land.stands[n]);
    wood->plots.year++;
    return status;
}

bb_status bb_woodland_refresh(bb_woodland *wood, bb_error *err) {
    bb_landscape *land = &wood->land;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        if (land->stand[cell]) bb_set_cell_canopy(land, cell, &land->stands[land->stand[cell] - 1]);
        const bb_upset upset = wood->upsets[cell];
        if (!upset.kind) continue;
        const int fuel =
            bb_regrown_fuel(land, cell, wood->own_fuel[cell], upset.kind, wood->plots.year - upset.year);
        if (fuel != BB_NOT_REGROWN_YET) land->fuel[cell] = fuel ? (uint16_t)fuel : wood->own_fuel[cell];
    }
    return bb_derive_canopy(land, wood->plots, wood->stored, NULL, &wood->trees, err);
}
