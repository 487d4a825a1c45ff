// A comparison's sums so far: gathered from its processes, and saved beside its folder for --resume.
#include <errno.h>
#include <glib/gstdio.h>

#include "backburn/backburn.h"
#include "gpu/physics/random.h"
#include "src/workflow/common/report.h"
#include "src/workflow/compare/state.h"

// Most of a tally is zeros where no fire went, and is neither sent nor saved.
enum { CHUNK = 4096 };

#define DRAFT "-draft"

typedef struct {
    uint64_t fingerprint;
    int64_t done;
} file_header;

typedef struct {
    int64_t forest, first;
} chunk_header;

static uint64_t mix_words(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(size - at, sizeof word));
        hash = bb_address(hash, word);
    }
    return hash;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    return bb_address(mix_words(hash, bytes, size), size);
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return mix(hash, text, text ? strlen(text) : 0);
}

static uint64_t mix_geometry(uint64_t hash, OGRGeometryH geometry) {
    g_autofree unsigned char *bytes = g_malloc(OGR_G_WkbSize(geometry));
    OGR_G_ExportToWkb(geometry, wkbNDR, bytes);
    return mix(hash, bytes, OGR_G_WkbSize(geometry));
}

static uint64_t mix_plan(uint64_t hash, const bb_compared_plan *plan) {
    hash = mix_geometry(mix_text(hash, plan->name), plan->shape.cleared);
    hash = mix(hash, plan->stretches.gates.items, plan->stretches.gates.count * sizeof(bb_gate));
    for (guint i = 0; i < plan->shape.zones->len; i++) {
        const bb_plan_zone *zone = &g_array_index(plan->shape.zones, bb_plan_zone, i);
        const bb_prescription *does = &zone->prescription;
        const float values[] = {does->retardant,   (float)does->fuel_model, does->to_cover_frac,
                                does->to_stems_ha, does->prune_m,           (float)does->age_years};
        hash = mix(mix_geometry(hash, zone->area), values, sizeof values);
    }
    for (guint i = 0; i < plan->shape.works->len; i++) {
        const bb_plan_work *work = &g_array_index(plan->shape.works, bb_plan_work, i);
        hash = mix(bb_address(mix_geometry(hash, work->geometry), work->actions), work->numbers,
                   sizeof work->numbers);
        hash = mix(hash, &work->width_m, sizeof work->width_m);
    }
    for (guint i = 0; i < plan->shape.marks->len; i++) {
        const bb_marked_tree *marked = &g_array_index(plan->shape.marks, bb_marked_tree, i);
        hash = bb_address(bb_address(hash, marked->tree.id), marked->cut);
    }
    return mix(hash, plan->shape.cuts->data, plan->shape.cuts->len * sizeof(bb_cut_cell));
}

static uint64_t mix_land(uint64_t hash, const bb_run_state *untreated) {
    const bb_landscape *land = &untreated->land;
    const float *const layers[] = {land->elevation_m, land->canopy_cover_frac, land->canopy_height_m,
                                   land->canopy_base_m, land->canopy_density_kg_m3};
    for (size_t n = 0; n < G_N_ELEMENTS(layers); n++)
        hash = mix(hash, layers[n], bb_grid_cells(land->grid) * sizeof(float));
    hash = mix(hash, land->fuel, bb_grid_cells(land->grid) * sizeof *land->fuel);
    hash = mix(hash, land->regrowth->stages, land->regrowth->count * sizeof(bb_regrowth_stage));
    hash = mix(hash, land->stands, land->stand_count * sizeof(bb_stand));
    hash = mix(hash, land->custom_fuels.models, land->custom_fuels.count * sizeof(bb_fuel_model));
    hash = mix(hash, untreated->ground.barriers.edges.items,
               untreated->ground.barriers.edges.count * sizeof(bb_edge));
    for (const bb_mapped_building *building = untreated->buildings.items;
         building < untreated->buildings.items + untreated->buildings.count; building++)
        hash =
            bb_address(bb_address(mix_geometry(hash, building->outline), building->type), building->floors);
    return untreated->lit ? mix(hash, untreated->lit->data, untreated->lit->len * sizeof(bb_lit_point))
                          : hash;
}

uint64_t bb_compare_fingerprint(const bb_comparison *comparison) {
    json_auto_t *settings = json_copy(json_object_get(comparison->untreated.report, "settings"));
    for (const char *const *key =
             (const char *[]){"project", "out", "threads", "rank_by", "upkeep_below_pct", "no_fading", NULL};
         *key; key++)
        json_object_del(settings, *key);
    if (comparison->def->fire.model == BB_MODEL_FRONT) json_object_del(settings, "backend");
    g_autofree char *text = json_dumps(settings, JSON_SORT_KEYS);
    uint64_t hash = mix_text(mix_text(bb_fire_draws_fingerprint(comparison->draws), text), bb_version());
    hash = mix_land(bb_address(hash, comparison->tallies[0].block_size), &comparison->untreated);
    size_t size;
    const void *stock = bb_forest_stock_bytes(comparison->stock, &size);
    hash = mix(hash, stock, size);
    const bb_sounding *sounding = &comparison->untreated.sounding;
    hash = mix(hash, sounding->levels, sounding->count * sizeof *sounding->levels);
    for (int plan = 1; plan < comparison->plan_count; plan++) hash = mix_plan(hash, &comparison->plans[plan]);
    for (size_t n = 0; n < comparison->assets.count; n++)
        hash = mix_geometry(hash, comparison->assets.items[n].geometry);
    return mix(hash, comparison->assets.map.loss,
               comparison->assets.count * BB_FLAME_CLASSES * sizeof(double));
}

static size_t chunk_size(const bb_tally *tally, size_t first) {
    return MIN(tally->block_size - first, CHUNK);
}

static bool holds_any(const bb_tally *tally, size_t first) {
    static const int64_t zeros[CHUNK];
    return memcmp(tally->block + first, zeros, chunk_size(tally, first) * sizeof(int64_t)) != 0;
}

void bb_compare_gather(bb_comparison *comparison) {
    const bb_cluster *cluster = &comparison->def->cluster;
    for (bb_tally *tally = comparison->tallies;
         cluster->size > 1 && tally < comparison->tallies + comparison->forest_count; tally++) {
        const size_t chunks = (tally->block_size + CHUNK - 1) / CHUNK;
        g_autofree int64_t *senders = g_new0(int64_t, chunks);
        for (size_t n = 0; (comparison->is_unsaved || !bb_leads_comparison(comparison)) && n < chunks; n++)
            senders[n] = holds_any(tally, n * CHUNK);
        cluster->add_up(cluster->user, senders, chunks);
        for (size_t n = 0; n < chunks; n++) {
            if (!senders[n]) continue;
            cluster->add_up(cluster->user, tally->block + n * CHUNK, chunk_size(tally, n * CHUNK));
            if (!comparison->is_unsaved && !bb_leads_comparison(comparison))
                memset(tally->block + n * CHUNK, 0, chunk_size(tally, n * CHUNK) * sizeof(int64_t));
        }
    }
}

// `state` is that of an earlier year, or 0.
static char *path_in_state(const bb_comparison *comparison, int state, const char *suffix) {
    g_autofree char *folder = g_canonicalize_filename(comparison->def->out, NULL);
    return state ? g_strdup_printf("%s.backburn-resume-%d%s", folder, state, suffix)
                 : g_strconcat(folder, ".backburn-resume", suffix, NULL);
}

static char *saved_path(const bb_comparison *comparison, const char *suffix) {
    return path_in_state(comparison, comparison->is_earlier_year ? comparison->untreated.forest.state : 0,
                         suffix);
}

// All pieces are whole words, so their check is that of the file.
static void put(FILE *file, const void *bytes, size_t size, uint64_t *check) {
    *check = mix_words(*check, bytes, size);
    fwrite(bytes, 1, size, file);
}

static bool write_sums(const bb_comparison *comparison, uint64_t fingerprint, FILE *file) {
    uint64_t check = 0;
    put(file, &(file_header){fingerprint, comparison->done}, sizeof(file_header), &check);
    for (int forest = 0; forest < comparison->forest_count; forest++) {
        const bb_tally *tally = &comparison->tallies[forest];
        for (size_t first = 0; first < tally->block_size; first += CHUNK) {
            if (!holds_any(tally, first)) continue;
            put(file, &(chunk_header){forest, (int64_t)first}, sizeof(chunk_header), &check);
            put(file, tally->block + first, chunk_size(tally, first) * sizeof(int64_t), &check);
        }
    }
    fwrite(&check, sizeof check, 1, file);
    const bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

// Piece by piece, so that saving takes no memory.
bb_status bb_compare_save(const bb_comparison *comparison, uint64_t fingerprint, bb_error *err) {
    g_autofree char *path = saved_path(comparison, "");
    g_autofree char *draft = saved_path(comparison, DRAFT);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777);
    FILE *file = fopen(draft, "wb");
    if (file && write_sums(comparison, fingerprint, file) && g_rename(draft, path) == 0) return BB_OK;
    const int cause = errno;
    g_unlink(draft);
    return bb_fail(
        err, BB_IO_ERROR,
        "the comparison's progress could not be saved as %s (%s); make room, or choose another --out", path,
        g_strerror(cause));
}

static bool load_chunks(bb_comparison *comparison, const char *bytes, size_t size) {
    while (size > sizeof(chunk_header)) {
        chunk_header chunk;
        memcpy(&chunk, bytes, sizeof chunk);
        if (chunk.forest < 0 || chunk.forest >= comparison->forest_count) return false;
        bb_tally *tally = &comparison->tallies[chunk.forest];
        if (chunk.first < 0 || (size_t)chunk.first >= tally->block_size) return false;
        const size_t length = sizeof chunk + chunk_size(tally, chunk.first) * sizeof(int64_t);
        if (length > size) return false;
        memcpy(tally->block + chunk.first, bytes + sizeof chunk, length - sizeof chunk);
        bytes += length;
        size -= length;
    }
    return size == 0;
}

bb_status bb_compare_resume(bb_comparison *comparison, uint64_t fingerprint, bb_error *err) {
    g_autofree char *path = saved_path(comparison, "");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);  // a copy would double the sums
    if (!file) {
        if (!comparison->def->resume) return BB_OK;
        bb_report_warn(comparison->untreated.report,
                       "There was no stopped comparison to resume, so it started from the first fire.");
        return BB_OK;
    }
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    file_header header = {0};
    uint64_t check = 0;
    if (size >= sizeof header + sizeof check) {
        size -= sizeof check;
        memcpy(&header, bytes, sizeof header);
        memcpy(&check, bytes + size, sizeof check);
    }
    const bool is_whole = size > 0 && check == mix_words(0, bytes, size) && header.done >= 0;
    // The results are the same either way, so work is not thrown away for want of the flag.
    if (!comparison->def->resume && !(is_whole && header.fingerprint == fingerprint)) return BB_OK;
    if (is_whole && header.fingerprint != fingerprint) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s is from a comparison with other settings, plans or data; repeat that command "
                       "exactly, or leave out --resume to start again",
                       path);
    }
    if (!is_whole || header.done > comparison->fires * comparison->forest_count ||
        !load_chunks(comparison, bytes + sizeof header, size - sizeof header))
        return bb_fail(err, BB_BAD_INPUT, "%s is damaged; delete it to start again", path);
    comparison->done = (int)header.done;
    json_object_set_new(comparison->untreated.report, "resumed_at_fire", json_integer(header.done));
    return BB_OK;
}

void bb_compare_forget_saved(const bb_comparison *comparison) {
    for (guint n = 0; n < comparison->lineage->len; n++) {
        const int state = n + 1 < comparison->lineage->len
                              ? g_array_index(comparison->lineage, bb_forest_time, n).state
                              : 0;
        g_autofree char *path = path_in_state(comparison, state, ""),
                        *draft = path_in_state(comparison, state, DRAFT);
        g_unlink(path);
        g_unlink(draft);
    }
}
