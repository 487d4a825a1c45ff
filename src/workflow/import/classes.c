// Turns the codes of the fuel or cover raster into fuel and canopy, and reports what each became.
#include <math.h>

#include "gis/align.h"
#include "gis/voids.h"
#include "gpu/physics/crown_fire.h"
#include "gpu/physics/fuel_model.h"
#include "src/forest/species.h"
#include "src/workflow/import/class_census.h"

static void set_canopy(bb_landscape *land, size_t cell, const bb_legend_class *class) {
    land->canopy_cover_frac[cell] = class->canopy_cover_frac;
    land->canopy_height_m[cell] = class->canopy_height_m;
    land->canopy_base_m[cell] = class->canopy_base_m;
    land->canopy_density_kg_m3[cell] = class->canopy_density_kg_m3;
}

static void paint_cells(bb_import_job *job, const float *codes, GArray *census) {
    static const bb_legend_class treeless = {0};
    bb_landscape *land = &job->land;
    const bool canopy_is_measured = bb_import_has(job, BB_LAYER_CANOPY_COVER);
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        bb_class_count *count =
            job->cell_state[cell] == BB_CELL_ON_MAP ? bb_class_count_of(census, (int)codes[cell]) : NULL;
        if (!count || count->fuel_model == BB_FUEL_OFF_MAP) {
            set_canopy(land, cell, &treeless);
            continue;
        }
        const bb_legend_class *class = count->in_legend ? count->in_legend : &treeless;
        land->fuel[cell] = (uint16_t)count->fuel_model;
        if (!canopy_is_measured) set_canopy(land, cell, class);
        if (land->canopy_cover_frac[cell] == 0) continue;
        land->species[cell] = (uint16_t) class->species_id;
        count->tree_cells++;
        count->cover_sum_frac += land->canopy_cover_frac[cell];
        count->height_sum_m += land->canopy_height_m[cell];
        count->base_sum_m += land->canopy_base_m[cell];
        count->density_sum_kg_m3 += land->canopy_density_kg_m3[cell];
    }
}

static json_t *report_class(const bb_import_job *job, const bb_class_count *count) {
    const bb_legend_class *class = count->in_legend;
    const bb_fuel_model *model = bb_fuel_model_among(job->custom_fuels, count->fuel_model);
    const bb_species *species = class && count->tree_cells ? bb_species_by_id(class->species_id) : NULL;
    const char *name = class && *class->name ? class->name : model ? model->name : "No data";
    const double tree_cells = count->tree_cells ? (double)count->tree_cells : NAN;
    json_t *row = json_object();
    json_object_set_new(row, "code", json_integer(count->code));
    json_object_set_new(row, "name", bb_json_text(name));
    json_object_set_new(row, "area_ha", bb_json_number(bb_import_hectares(job, count->cells), 2));
    json_object_set_new(row, "fuel_model", model ? json_integer(model->number) : json_null());
    json_object_set_new(row, "fuel_code", bb_json_text(model ? model->code : NULL));
    json_object_set_new(row, "wooded_ha", bb_json_number(bb_import_hectares(job, count->tree_cells), 2));
    json_object_set_new(row, "species", bb_json_text(species ? species->code : NULL));
    json_object_set_new(row, "canopy_cover_pct", bb_json_number(100 * count->cover_sum_frac / tree_cells, 1));
    json_object_set_new(row, "canopy_height_m", bb_json_number(count->height_sum_m / tree_cells, 2));
    json_object_set_new(row, "canopy_base_m", bb_json_number(count->base_sum_m / tree_cells, 2));
    json_object_set_new(row, "canopy_density_kg_m3",
                        bb_json_number(count->density_sum_kg_m3 / tree_cells, 4));
    json_object_set_new(row, "assumed", json_boolean(class != NULL));
    json_object_set_new(row, "source", bb_json_text(class && *class->source ? class->source : NULL));
    return row;
}

// How codes were read, where there is more than one way.
static void report_readings(bb_import_job *job, const GArray *census) {
    const char *name = bb_import_class_layer(job)->name;
    bool by_grid_code = false;
    for (guint i = 0; i < census->len; i++) {
        const bb_class_count *count = &g_array_index(census, bb_class_count, i);
        by_grid_code |= count->in_legend && count->in_legend->code != count->code;
        if (count->in_legend || count->code != BB_FUEL_OFF_MAP) continue;
        bb_report_assume(
            job->report,
            "Fuel model 0, on %.1f ha of %s, was taken as no data. If it is ground that does not "
            "burn, give it the row 0,99 in --legend TABLE.csv.",
            bb_import_hectares(job, count->cells), name);
    }
    if (by_grid_code)
        bb_report_assume(job->report, "The codes of %s were read as the legend's grid_code.", name);
}

static void report_legend(bb_import_job *job) {
    const bb_import_def *def = job->def;
    const char *climate = def->climate == BB_CLIMATE_HUMID ? "humid" : "arid";
    json_object_set_new(job->report, "legend", bb_json_text(def->legend));
    if (!def->legend) return;
    bb_report_assume(job->report, "Fuel models were assumed %s the legend %s.",
                     def->cover ? "from land cover by" : "for the codes that are listed in", def->legend);
    if (job->legend.depends_on_climate) {
        json_object_set_new(job->report, "climate", json_string(climate));
        bb_report_assume(job->report, "The legend's fuel models are those for the %s climate (--climate).",
                         climate);
    } else if (def->climate != BB_CLIMATE_UNSTATED) {
        bb_report_warn(job->report,
                       "--climate changed nothing: no humid_fuel_model in %s differs from its fuel_model.",
                       def->legend);
    }
}

static void report_canopy_source(bb_import_job *job, size_t tree_cells) {
    const bool is_measured = bb_import_has(job, BB_LAYER_CANOPY_COVER);
    json_object_set_new(job->report, "canopy",
                        json_string(!tree_cells   ? "none"
                                    : is_measured ? "layers"
                                                  : "legend"));
    if (!tree_cells) {
        bb_report_assume(job->report, BB_NO_TREES_ASSUMPTION);
    } else if (!is_measured) {
        bb_report_assume(job->report,
                         "The canopy was assumed from the legend %s, not measured, and it decides whether "
                         "fire reaches the crowns.",
                         job->def->legend);
    }
}

enum { GALE_KM_H = 60 };

// On level ground, with very dry fuel.
static bool torches_in_a_gale(const bb_legend_class *class, const bb_fuel_model *model) {
    bb_fire_site site = {.bed = bb_fuel_bed_of(model, (bb_moisture){0.03F, 0.04F, 0.05F, 0.3F, 0.6F}),
                         .canopy = {class->canopy_cover_frac, class->canopy_height_m, class->canopy_base_m,
                                    class->canopy_density_kg_m3},
                         .foliar_moisture_frac = 1,
                         .limit_wind = true};
    site.midflame_share = bb_midflame_share(site.canopy, site.bed.depth_m);
    const bb_vector wind_20ft_m_s = bb_vector_of(GALE_KM_H / 3.6F / BB_WIND_10M_PER_20FT, 0);
    return bb_site_surface_fire(&site, wind_20ft_m_s).head_m_s >= bb_torching_m_s(&site);
}

// Conifers that our own guesses make proof against crown fire would be taken for a finding.
static void report_safe_conifers(bb_import_job *job, const GArray *census) {
    if (!bb_legend_is_builtin(job->def->legend) || bb_import_has(job, BB_LAYER_CANOPY_COVER)) return;
    size_t cells = 0;
    for (guint i = 0; i < census->len; i++) {
        const bb_class_count *count = &g_array_index(census, bb_class_count, i);
        const int species = count->tree_cells ? count->in_legend->species_id : 0;
        if (species != BB_SPECIES_CONIFER && species != BB_SPECIES_PINE && species != BB_SPECIES_MIXED)
            continue;
        if (!torches_in_a_gale(count->in_legend, bb_fuel_model_among(job->custom_fuels, count->fuel_model)))
            cells += count->tree_cells;
    }
    if (cells == 0) return;
    bb_report_assume(job->report,
                     "On %.1f ha with conifers, the legend's fuel is too light to reach the crowns on level "
                     "ground, even very dry in a wind of %d km/h. If such forest has crown fires there, edit "
                     "the table that `backburn legend %s` prints.",
                     bb_import_hectares(job, cells), GALE_KM_H, job->def->legend);
}

static bb_status report_classes(bb_import_job *job, const GArray *census, size_t void_cells, bb_error *err) {
    const bb_raster *layer = bb_import_class_layer(job);
    size_t map_cells = 0, burnable_cells = 0, tree_cells = 0;
    json_t *classes = json_array();
    json_object_set_new(job->report, "classes", classes);
    for (guint i = 0; i < census->len; i++) {
        const bb_class_count *count = &g_array_index(census, bb_class_count, i);
        json_array_append_new(classes, report_class(job, count));
        *(count->fuel_model == BB_FUEL_OFF_MAP ? &void_cells : &map_cells) += count->cells;
        if (bb_fuel_model_burns(bb_fuel_model_among(job->custom_fuels, count->fuel_model)))
            burnable_cells += count->cells;
        tree_cells += count->tree_cells;
    }
    if (map_cells == 0) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s has no data on any cell that the other layers cover (0%% overlap); give files "
                       "that hold data for the same ground",
                       layer->name);
    }
    if (!job->only_fuel) bb_import_report_layer(job, layer, "codes", void_cells);
    json_object_set_new(job->report, "area_ha", bb_json_number(bb_import_hectares(job, map_cells), 2));
    json_object_set_new(job->report, "burnable_ha",
                        bb_json_number(bb_import_hectares(job, burnable_cells), 2));
    if (burnable_cells == 0)
        bb_report_warn(job->report, "Nothing in %s can burn.", job->only_fuel ? job->def->fuel : layer->name);
    report_legend(job);
    report_readings(job, census);
    report_canopy_source(job, tree_cells);
    report_safe_conifers(job, census);
    return BB_OK;
}

static void assume_codes(bb_import_job *job, float *codes) {
    for (size_t cell = 0; cell < bb_grid_cells(job->land.grid); cell++)
        codes[cell] = (float)job->only_fuel->number;
    json_object_set_new(job->report, "fuel_is_uniform", json_true());
    bb_report_assume(
        job->report,
        "All the ground was assumed to be fuel model %d (%s), lakes and towns too: no map of fuel was given.",
        job->only_fuel->number, job->only_fuel->code);
}

static bb_status read_codes(bb_import_job *job, float *codes, bb_error *err) {
    const bb_raster *layer = bb_import_class_layer(job);
    size_t blended = 0;
    bb_status status = bb_raster_align(layer, job->land.grid, job->land.crs_wkt, BB_ALIGN_NEAREST,
                                       job->def->progress, codes, err);
    if (status == BB_OK) status = bb_unblend_codes(job->land.grid, codes, &blended, err);
    if (blended == 0) return status;
    bb_report_warn(
        job->report,
        "%s holds fractions instead of class codes on %.1f ha, because it was interpolated. Each such cell "
        "took the code of a class beside it, so small patches may be lost. Give the original if you can, or "
        "reproject it by nearest neighbour (gdalwarp -r near).",
        layer->name, bb_import_hectares(job, blended));
    bb_report_assume(job->report, "On %.1f ha the class was taken from neighbouring cells.",
                     bb_import_hectares(job, blended));
    return BB_OK;
}

static bb_status apply_codes(bb_import_job *job, const float *codes, bb_error *err) {
    const size_t void_cells = bb_import_count_voids(job, codes, true);
    g_autoptr(GArray) census = NULL;
    const bb_status status = bb_class_census(job, codes, &census, err);
    if (status != BB_OK) return status;
    paint_cells(job, codes, census);
    return report_classes(job, census, void_cells, err);
}

bb_status bb_import_classes(bb_import_job *job, bb_error *err) {
    float *codes = calloc(bb_grid_cells(job->land.grid), sizeof *codes);
    if (!codes) return bb_out_of_memory(err, "the landscape");
    if (job->only_fuel) assume_codes(job, codes);
    bb_status status = job->only_fuel ? BB_OK : read_codes(job, codes, err);
    if (status == BB_OK) status = apply_codes(job, codes, err);
    free(codes);
    return status;
}
