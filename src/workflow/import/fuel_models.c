// Adds the models of --fuel-models to the project's own.
#include "db/fuel_models.h"
#include "db/rasters.h"
#include "src/workflow/common/fuel_model_file.h"
#include "src/workflow/import/additions.h"

static bb_status read_models(bb_import_job *job, json_t *part, bb_error *err) {
    return bb_fuel_model_file_read(job->def->fuel_models, &job->custom_fuels, part, err);
}

static bool is_any_used(const bb_landscape *land, bb_custom_fuels custom) {
    bool is_custom[BB_FUEL_NUMBERS] = {0};
    for (size_t i = 0; i < custom.count; i++) is_custom[custom.models[i].number] = true;
    for (size_t cell = 0; cell < bb_grid_cells(land->grid); cell++) {
        if (land->fuel[cell] < BB_FUEL_NUMBERS && is_custom[land->fuel[cell]]) return true;
    }
    return false;
}

static void report_models(bb_custom_fuels given, bb_custom_fuels stored, json_t *part) {
    json_t *numbers = json_array();
    for (size_t i = 0; i < given.count; i++)
        json_array_append_new(numbers, json_integer(given.models[i].number));
    json_object_set_new(part, "numbers", numbers);
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < stored.count; i++) {
        g_string_append_printf(list, "%s%d (%s)", i ? ", " : "", stored.models[i].number,
                               stored.models[i].code);
    }
    bb_report_assume(part, "These fuel models are custom ones, not standard: %s.", list->str);
}

static bb_status store_models(bb_import_job *job, bb_db *db, json_t *part, bb_error *err) {
    bb_landscape stored = {0};
    bb_status status = bb_db_put_fuel_models(db, job->custom_fuels, err);
    if (status == BB_OK) {
        status = job->land.fuel
                     ? bb_db_read_fuel_models(db, &stored.custom_fuels, err)
                     : bb_db_read_layers(db, bb_grid_extent(bb_db_grid(db)), BB_DB_FUEL, &stored, err);
    }
    if (status == BB_OK) report_models(job->custom_fuels, stored.custom_fuels, part);
    if (status == BB_OK && !is_any_used(job->land.fuel ? &job->land : &stored, job->custom_fuels)) {
        bb_report_warn(
            part,
            "No cell of the map has a model of %s. To use one, import the map with a fuel raster or a "
            "legend that has its number.",
            job->def->fuel_models);
    }
    bb_landscape_free(&stored);
    return status;
}

const bb_addition bb_fuel_models_addition = {"fuel_models", offsetof(bb_import_def, fuel_models), false,
                                             read_models, store_models};
