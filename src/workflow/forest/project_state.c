#include "src/workflow/forest/project_state.h"

#include <math.h>

#include "db/services.h"
#include "db/species.h"
#include "db/states.h"
#include "src/forest/species.h"
#include "src/workflow/common/report.h"

bb_status bb_species_complete(bb_species *species, const char *place, bb_error *err) {
    if (species->group_id < 1 || species->group_id > BB_SPECIES_GROUPS)
        return bb_fail(err, BB_BAD_INPUT, "%s: species '%.60s' has an unknown group_id; give 1 to %d", place,
                       species->code, BB_SPECIES_GROUPS);
    bb_species group = *bb_species_by_id(species->group_id);
    species->form = group.form;
    if (!*species->name) species->name = species->code;
    if (isnan(species->height_at_50_m))
        species->height_at_50_m = species->max_height_m * group.height_at_50_m / group.max_height_m;
    for (int n = 0; n < BB_SPECIES_NUMBERS; n++) {
        const bb_species_number rule = bb_species_numbers[n];
        float *number = bb_number_of_species(species, n);
        if (isnan(*number)) *number = *bb_number_of_species(&group, n);
        if (*number >= rule.least && *number <= rule.most) continue;
        return bb_fail(err, BB_BAD_INPUT, "%s: species '%.60s' has a %s of %g; give %g to %g", place,
                       species->code, rule.name, *number, rule.least, rule.most);
    }
    if (species->height_at_50_m > 0.99f * species->max_height_m)
        return bb_fail(err, BB_BAD_INPUT, "%s: species '%.60s' needs a height_at_50_m below its max_height_m",
                       place, species->code);
    species->id = bb_species_intern(species);
    return species->id ? BB_OK : bb_out_of_memory(err, "the species");
}

static bb_status take_species(void *place, bb_species *row, int *species_id, bb_error *err) {
    bb_species species = *row;
    const bb_status status = bb_species_complete(&species, place, err);
    *species_id = species.id;
    return status;
}

bb_status bb_project_read_species(bb_db *db, bb_error *err) {
    g_autofree char *place = g_strdup_printf("%s, table 'species'", bb_db_path(db));
    return bb_db_read_species(db, take_species, place, err);
}

static bb_status refuse_time(const bb_db *db, const GArray *states, bb_forest_time when, bb_error *err) {
    g_autoptr(GString) years = g_string_new(NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint n = 0; n < states->len; n++) {
        int *year = &g_array_index(states, bb_db_state, n).year;
        if (g_hash_table_add(listed, year)) g_string_append_printf(years, "%s%d", n ? ", " : "", *year);
    }
    if (when.state)
        return bb_fail(err, BB_BAD_INPUT, "%s has no state %d%s; 'backburn info' lists them", bb_db_path(db),
                       when.state, when.year >= 0 ? " of that year" : "");
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no forest of year %d, only of %.200s; years count from the import, and 'backburn "
                   "grow PROJECT --years N' adds one",
                   bb_db_path(db), when.year, years->str);
}

bb_status bb_project_go_to(bb_db *db, bb_forest_time when, bb_error *err) {
    if (when.year < 0 && !when.state) when.state = BB_FIRST_STATE;
    g_autoptr(GArray) states = NULL;
    const bb_status status = bb_db_read_states(db, &states, err);
    if (status != BB_OK) return status;
    for (guint n = states->len; n-- > 0;) {
        const bb_db_state *state = &g_array_index(states, bb_db_state, n);
        if ((when.state && state->id != when.state) || (when.year >= 0 && state->year != when.year)) continue;
        if (when.plan_year < 0 || when.plan_year > state->year) {
            return bb_fail(err, BB_BAD_USAGE,
                           "--plan-year is %d, but the forest is that of year %d; give a later --year",
                           when.plan_year, state->year);
        }
        bb_db_go_to_state(db, state->id, state->year);
        return BB_OK;
    }
    return refuse_time(db, states, when, err);
}

bb_status bb_project_open(const char *path, bb_db_access access, const bb_forest_time *when, bb_db **db,
                          bb_error *err) {
    bb_status status = bb_db_open(path, access, db, err);
    if (status == BB_OK) status = bb_project_read_species(*db, err);
    if (status == BB_OK && when) status = bb_project_go_to(*db, *when, err);
    if (status != BB_OK) {
        g_clear_pointer(db, bb_db_close);
    }
    return status;
}

bb_status bb_project_lineage(bb_db *db, int first_year, GArray **times, bb_error *err) {
    g_autoptr(GArray) states = NULL;
    const bb_status status = bb_db_read_states(db, &states, err);
    *times = g_array_new(FALSE, FALSE, sizeof(bb_forest_time));
    int wanted = bb_db_state_id(db), last_year = -1;
    for (guint n = states->len; n-- > 0;) {
        const bb_db_state *state = &g_array_index(states, bb_db_state, n);
        if (state->id != wanted) continue;
        if (state->year != last_year && state->year >= first_year)
            g_array_prepend_vals(*times, &(bb_forest_time){state->year, state->id, first_year}, 1);
        wanted = state->parent_id;
        last_year = state->year;
    }
    return status;
}

// The nearest of a state and its ancestors that passed no year, and so came of a plan or a fire; or NULL.
static const bb_db_state *last_event(const GArray *states, int id) {
    const bb_db_state *child = NULL;
    for (guint n = states->len; n-- > 0;) {
        const bb_db_state *state = &g_array_index(states, bb_db_state, n);
        if (state->id != (child ? child->parent_id : id)) continue;
        if (child && child->year == state->year) return child;
        child = state;
    }
    return NULL;
}

bb_status bb_project_warn_of_year(bb_db *db, json_t *report, bb_error *err) {
    g_autoptr(GArray) states = NULL;
    const bb_status status = bb_db_read_states(db, &states, err);
    const bb_db_state *event = last_event(states, bb_db_state_id(db));
    if (event) {
        bb_report_warn(
            report,
            "The newest forest of year %d is state %d, which is not the untreated one: it is or grew "
            "from state %d (%.100s). 'backburn info' lists the others, for --state.",
            bb_db_plot_grid(db).year, bb_db_state_id(db), event->id, event->name);
    }
    return status;
}

bb_status bb_project_report_state(bb_db *db, bb_forest_time when, json_t *report, bb_error *err) {
    g_autoptr(GArray) states = NULL;
    const bb_status status = bb_db_read_states(db, &states, err);
    for (guint n = 0; n < states->len; n++) {
        const bb_db_state *state = &g_array_index(states, bb_db_state, n);
        if (state->id != bb_db_state_id(db)) continue;
        json_object_set_new(report, "forest",
                            json_pack("{si si so si}", "year", state->year, "state", state->id, "name",
                                      bb_json_text(state->name), "plan_age_years",
                                      bb_plan_age_years(db, when)));
    }
    return status;
}

bb_status bb_project_report_states(bb_db *db, json_t *report, bb_error *err) {
    g_autoptr(GArray) states = NULL;
    const int id = bb_db_state_id(db), year = bb_db_plot_grid(db).year;
    bb_status status = bb_db_read_states(db, &states, err);
    json_t *rows = json_array();
    for (guint n = 0; n < states->len && status == BB_OK; n++) {
        const bb_db_state *state = &g_array_index(states, bb_db_state, n);
        bb_service_row all;
        bb_db_go_to_state(db, state->id, state->year);
        status = bb_db_read_service_totals(db, &all, err);
        json_array_append_new(rows, json_pack("{si so si so so so so so si}", "state", state->id, "parent",
                                              state->parent_id ? json_integer(state->parent_id) : json_null(),
                                              "year", state->year, "name", bb_json_text(state->name), "stems",
                                              bb_json_number(all.stems, 0), "basal_area_m2",
                                              bb_json_number(all.basal_area_m2, 1), "volume_m3",
                                              bb_json_number(all.volume_m3, 1), "carbon_t",
                                              bb_json_number(all.carbon_t, 1), "species", all.species_count));
    }
    bb_db_go_to_state(db, id, year);
    json_object_set_new(report, "states", rows);
    return status;
}
