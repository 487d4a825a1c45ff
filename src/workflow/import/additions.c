#include "src/workflow/import/additions.h"

#include <string.h>

#include "db/rasters.h"

static const bb_addition *const additions[] = {&bb_fuel_models_addition, &bb_roads_addition,
                                               &bb_water_addition,       &bb_assets_addition,
                                               &bb_buildings_addition,   &bb_species_addition,
                                               &bb_stands_addition,      &bb_canopy_model_addition,
                                               &bb_trees_addition,       NULL};
static const char *const sentence_lists[] = {"assumptions", "warnings", NULL};

static const char *source_of(const bb_import_def *def, const bb_addition *addition) {
    return *(const char *const *)((const char *)def + addition->source_member);
}

bool bb_import_has_additions(const bb_import_def *def) {
    for (const bb_addition *const *addition = additions; *addition; addition++) {
        if (source_of(def, *addition)) return true;
    }
    return false;
}

bb_status bb_import_read_additions(bb_import_job *job, bool with_map, bb_error *err) {
    bb_status status = BB_OK;
    for (const bb_addition *const *addition = additions; *addition && status == BB_OK; addition++) {
        const char *source = source_of(job->def, *addition);
        if (!source || (*addition)->needs_map != with_map) continue;
        json_t *part =
            json_pack("{s:o, s:[], s:[]}", "source", bb_json_text(source), "assumptions", "warnings");
        json_object_set_new(json_object_get(job->report, "added"), (*addition)->name, part);
        status = (*addition)->read(job, part, err);
    }
    return status;
}

static void repeat_sentences(json_t *report, const json_t *part) {
    for (const char *const *list = sentence_lists; *list; list++) {
        json_array_extend(json_object_get(report, *list), json_object_get(part, *list));
    }
}

static void remove_one(json_t *sentences, const json_t *sentence) {
    size_t place = 0;
    while (place < json_array_size(sentences) && !json_equal(json_array_get(sentences, place), sentence))
        place++;
    json_array_remove(sentences, place);
}

static void withdraw_sentences(json_t *report, const json_t *part) {
    for (const char *const *list = sentence_lists; *list; list++) {
        const json_t *sentences = json_object_get(part, *list);
        for (size_t i = 0; i < json_array_size(sentences); i++) {
            remove_one(json_object_get(report, *list), json_array_get(sentences, i));
        }
    }
}

bb_status bb_import_store_additions(bb_import_job *job, bb_db *db, bb_error *err) {
    bb_status status = BB_OK;
    for (const bb_addition *const *addition = additions; *addition && status == BB_OK; addition++) {
        json_t *part = json_object_get(json_object_get(job->report, "added"), (*addition)->name);
        if (!part) continue;
        if ((*addition)->store) status = (*addition)->store(job, db, part, err);
        repeat_sentences(job->report, part);
    }
    return status;
}

// Runs repeat the stored assumptions, so those of a layer that was replaced must go.
static bb_status amend_stored_report(bb_db *db, json_t *stored, json_t *added, bb_error *err) {
    if (!stored) return BB_OK;
    const char *name;
    json_t *part, *earlier = json_object_get(stored, "added");
    json_object_foreach(added, name, part) {
        withdraw_sentences(stored, json_object_get(earlier, name));
        repeat_sentences(stored, part);
        json_object_set(earlier, name, part);
    }
    char *after = NULL;
    bb_status status = bb_report_to_text(stored, &after, err);
    if (status == BB_OK) status = bb_db_write_import_report(db, after, err);
    free(after);
    return status;
}

// The project is closed again, since a layer to read may be in its own file.
static bb_status peek_at_map(bb_import_job *job, bb_error *err) {
    if (!g_file_test(job->def->project, G_FILE_TEST_EXISTS)) {
        return bb_fail(err, BB_BAD_INPUT,
                       "there is no project %s to add these layers to; check the path, or make it by also "
                       "giving --dem with --cover or --fuel, or --landscape",
                       job->def->project);
    }
    g_autoptr(bb_db) db = NULL;
    const bb_status status = bb_db_open(job->def->project, BB_DB_READ, &db, err);
    if (status != BB_OK) return status;
    if (job->def->surface_model)
        return bb_db_read_layers(db, bb_grid_extent(bb_db_grid(db)), BB_DB_ELEVATION, &job->land, err);
    job->land = (bb_landscape){.grid = bb_db_grid(db), .crs_wkt = strdup(bb_db_crs_wkt(db))};
    return job->land.crs_wkt ? BB_OK : bb_out_of_memory(err, "the project's CRS");
}

bb_status bb_import_additions_alone(bb_import_job *job, bb_error *err) {
    g_autoptr(bb_db) db = NULL;
    bb_status status = peek_at_map(job, err);
    if (status == BB_OK) status = bb_import_read_additions(job, false, err);
    if (status == BB_OK) status = bb_import_read_additions(job, true, err);
    if (status == BB_OK) status = bb_db_open(job->def->project, BB_DB_WRITE, &db, err);
    g_autofree char *before = NULL;
    if (status == BB_OK) status = bb_db_read_import_report(db, &before, err);
    json_auto_t *stored = status == BB_OK ? json_loads(before, 0, NULL) : NULL;
    if (status == BB_OK) status = bb_import_forest(job, db, NULL, stored, err);
    if (status == BB_OK) status = bb_import_store_additions(job, db, err);
    if (status == BB_OK) status = amend_stored_report(db, stored, json_object_get(job->report, "added"), err);
    return status == BB_OK ? bb_db_commit(db, err) : status;
}
