#include "src/workflow/inventory/species_names.h"

#include "db/species.h"
#include "src/forest/species.h"
#include "src/workflow/common/report.h"
#include "src/workflow/forest/project_state.h"

enum { MOST_NAMES = 2000, MOST_LISTED = 12 };

// Each maps a bare name to an array of the ids that it could mean. Two letters of each Latin name only hint
// at a species: the table holds few of the trees that share them, so being alone in it proves nothing.
typedef struct {
    GHashTable *whole, *initials, *genera;
} name_index;

static void clear_index(name_index *names) {
    g_hash_table_unref(names->whole);
    g_hash_table_unref(names->initials);
    g_hash_table_unref(names->genera);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(name_index, clear_index)

static GHashTable *new_names(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
}

// The later of two species with one name comes first, so that a user's outranks a built-in one.
static void enter(GHashTable *names, const char *name, int id) {
    g_autofree char *key = bb_bare_name(name);
    if (!*key) return;
    GArray *ids = g_hash_table_lookup(names, key);
    if (!ids) g_hash_table_insert(names, g_steal_pointer(&key), ids = g_array_new(FALSE, FALSE, sizeof(int)));
    g_array_prepend_val(ids, id);
}

static bb_status enter_species(void *user, bb_species *row, int *id, bb_error *err) {
    name_index *names = user;
    bb_species species = *row;
    const bb_status status = bb_species_complete(&species, "the table 'species'", err);
    *id = species.id;
    g_autofree char *all = g_strjoin("|", row->code, row->name, row->latin, row->aliases, NULL);
    g_auto(GStrv) whole = g_strsplit(all, "|", -1), latin = g_strsplit(row->latin, " ", -1);
    for (char **name = whole; *name; name++) enter(names->whole, *name, *id);
    if (!latin[0] || !latin[1]) return status;
    g_autofree char *initials = g_strdup_printf("%.2s%.2s", latin[0], latin[g_strv_length(latin) - 1]);
    enter(names->initials, initials, *id);
    enter(names->genera, latin[0], *id);
    return status;
}

static bb_status read_index(bb_db *db, name_index *names, bb_error *err) {
    *names = (name_index){new_names(), new_names(), new_names()};
    return bb_db_read_species(db, enter_species, names, err);
}

static const GArray *look_up(GHashTable *names, const char *name) {
    g_autofree char *key = bb_bare_name(name);
    return g_hash_table_lookup(names, key);
}

static int species_of(const name_index *names, const char *text) {
    g_auto(GStrv) words = g_strsplit_set(text, " _", -1);
    g_autofree char *binomial = words[0] && words[1] ? g_strconcat(words[0], words[1], NULL) : g_strdup(text);
    double number;
    g_autofree char *code = bb_table_number(text, &number) ? g_strdup_printf("%.0f", number) : g_strdup(text);
    const GArray *ids = look_up(names->whole, code);
    if (!ids && words[0] && look_up(names->genera, words[0]))
        ids = look_up(names->whole, binomial);  // with an author, or a variety
    return ids ? g_array_index(ids, int, 0) : 0;
}

bb_status bb_species_named(bb_db *db, const char *name, int *id, bb_error *err) {
    g_auto(name_index) names = {0};
    const bb_status status = read_index(db, &names, err);
    *id = species_of(&names, name);
    return status;
}

// The commonest among them; 0 if their forms differ.
static int group_among(const GArray *ids) {
    int votes[BB_SPECIES_GROUPS + 1] = {0}, best = 0;
    for (guint n = 0; ids && n < ids->len; n++) {
        const bb_species *species = bb_species_or_conifer(g_array_index(ids, int, n));
        if (best &&
            (species->form == BB_FORM_CONIFER) != (bb_species_or_conifer(best)->form == BB_FORM_CONIFER))
            return 0;
        if (++votes[species->group_id] > votes[best]) best = species->group_id;
    }
    return best;
}

// By its number in the US Forest Inventory and Analysis, its genus or its last word ("scarlet oak").
static int group_of(const name_index *names, const char *text, bool is_fia_number) {
    double number;
    if (bb_table_number(text, &number)) {
        return !is_fia_number                  ? 0
               : number >= 300                 ? BB_SPECIES_BROADLEAF
               : number >= 100 && number < 200 ? BB_SPECIES_PINE
                                               : BB_SPECIES_CONIFER;
    }
    g_auto(GStrv) words = g_strsplit_set(text, " _-", -1);
    const int group = group_among(look_up(names->genera, words[0]));
    return group ? group : group_among(look_up(names->whole, words[g_strv_length(words) - 1]));
}

typedef struct {
    const char *text;
    size_t rows;
    int id, group_id;  // the second if it is unknown
    int hinted_id;     // a species whose Latin name has these initials, or 0
} reading;

static int most_rows_first(const void *first, const void *second) {
    const reading *a = *(reading *const *)first, *b = *(reading *const *)second;
    return a->rows != b->rows ? (a->rows < b->rows ? 1 : -1) : strcmp(a->text, b->text);
}

static int commonest_group(const GPtrArray *readings) {
    size_t rows[BB_SPECIES_GROUPS + 1] = {0};
    int best = BB_SPECIES_CONIFER;
    for (guint n = 0; n < readings->len; n++) {
        const reading *name = readings->pdata[n];
        const int group = name->id ? bb_species_or_conifer(name->id)->group_id : name->group_id;
        if (group && group < BB_SPECIES_SHRUB && (rows[group] += name->rows) > rows[best]) best = group;
    }
    return best;
}

static bb_status add_unknown(bb_db *db, reading *name, int like_id, bb_error *err) {
    g_autofree char *code = g_utf8_make_valid(name->text, -1),
                    *source = g_strdup_printf("Unknown: the values of %s", bb_species_by_id(like_id)->code);
    bb_species species = *bb_species_by_id(like_id);
    species.code = species.name = code;
    species.latin = species.aliases = "";
    species.source = source;
    if (species.group_id == BB_SPECIES_MIXED) species.group_id = BB_SPECIES_CONIFER;
    name->group_id = like_id;
    const bb_status status = bb_species_complete(&species, bb_db_path(db), err);
    name->id = species.id;
    return status == BB_OK ? bb_db_write_species(db, &species, &(int){0}, err) : status;
}

// Such as SP, which is sugar pine in California and Scots pine in Britain.
static void warn_of_short_codes(const char *source, const GPtrArray *readings, json_t *report) {
    g_autoptr(GString) listed = g_string_new(NULL);
    size_t count = 0;
    for (guint n = 0; n < readings->len; n++) {
        const reading *name = readings->pdata[n];
        const bb_species *species = bb_species_or_conifer(name->id);
        if (name->group_id || g_ascii_strcasecmp(name->text, species->code) == 0 ||
            !(name->hinted_id ||
              g_regex_match_simple("^[a-z]{2}$", name->text, G_REGEX_CASELESS | G_REGEX_RAW, 0)))
            continue;
        if (count++ < MOST_LISTED)
            g_string_append_printf(listed, "%s%s as %.40s", count > 1 ? ", " : "", name->text, species->name);
    }
    if (count) {
        bb_report_warn(
            report,
            "%s: codes of two or four letters differ between countries, and were read so: %s%s. Correct any "
            "with a row of that code in --species.",
            source, listed->str, count > MOST_LISTED ? " and others" : "");
    }
}

static void report_readings(const char *source, const GPtrArray *readings, json_t *report) {
    json_t *rows = json_array();
    g_autoptr(GString) unknown = g_string_new(NULL), hints = g_string_new(NULL);
    size_t names = 0, records = 0, hinted = 0;
    for (guint n = 0; n < readings->len; n++) {
        const reading *name = readings->pdata[n];
        const bb_species *species = bb_species_or_conifer(name->group_id ? name->group_id : name->id);
        const bool is_known = !name->group_id && !g_str_has_prefix(species->source, "Unknown");
        json_array_append_new(rows, json_pack("{so sI so sb}", "written", bb_json_text(name->text), "rows",
                                              (json_int_t)name->rows, "read_as", bb_json_text(species->name),
                                              "known", is_known));
        if (is_known) continue;
        records += name->rows;
        if (name->hinted_id && hinted++ < MOST_LISTED)
            g_string_append_printf(hints, " %.30s,%.60s", name->text,
                                   bb_species_by_id(name->hinted_id)->code);
        if (names++ < MOST_LISTED)
            g_string_append_printf(unknown, "%s%.30s (as %s)", names > 1 ? ", " : "", name->text,
                                   bb_species_or_conifer(species->group_id)->code);
    }
    json_object_set_new(report, "species", rows);
    warn_of_short_codes(source, readings, report);
    if (names) {
        bb_report_warn(report,
                       "%s: %zu unknown species, in %zu rows, took the values of their group: %s%s. Give "
                       "them with --species, or edit the table 'species'.",
                       source, names, records, unknown->str, names > MOST_LISTED ? " and others" : "");
    }
    if (hinted) {
        bb_report_warn(
            report,
            "%s: %zu of the unknown codes fit a known species, but other trees too. Give --species a "
            "table with the header code,like and those of these rows that are right:%s",
            source, hinted, hints->str);
    }
}

static bb_status settle(bb_db *db, bb_column column, const char *fallback, GPtrArray *readings,
                        bb_error *err) {
    g_auto(name_index) names = {0};
    bb_status status = read_index(db, &names, err);
    g_ptr_array_sort(readings, most_rows_first);
    for (guint n = 0; n < readings->len; n++) {
        reading *name = readings->pdata[n];
        const bool is_fia_column = g_str_equal(bb_column_key(column), "spcd");
        // Other inventories number their species in their own ways.
        const bool is_other_number = !is_fia_column && bb_table_number(name->text, &(double){0});
        name->id = species_of(&names, name->text);
        if (is_other_number && name->id <= bb_builtin_species_count()) name->id = 0;
        const GArray *hinted = look_up(names.initials, name->text);
        name->hinted_id = hinted ? g_array_index(hinted, int, 0) : 0;
        if (!name->id) name->group_id = group_of(&names, name->text, is_fia_column);
    }
    const int usual =
        fallback && species_of(&names, fallback) ? species_of(&names, fallback) : commonest_group(readings);
    for (guint n = 0; n < readings->len && status == BB_OK; n++) {
        reading *name = readings->pdata[n];
        const int like = name->group_id ? name->group_id : usual;
        if (!name->id)
            status = add_unknown(db, name,
                                 like <= BB_SPECIES_GROUPS ? bb_db_species_of_group(db, like) : like, err);
    }
    return status;
}

bb_status bb_read_species_column(bb_db *db, bb_column column, const char *fallback, int **ids, json_t *report,
                                 bb_error *err) {
    const bb_records *records = column.records;
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func(g_free), of_row = g_ptr_array_new();
    *ids = g_new0(int, records->count);
    for (size_t n = 0; n < records->count && readings->len <= MOST_NAMES; n++) {
        const char *text = bb_record_text(column, n);
        g_autofree char *key = bb_bare_name(text ? text : "");
        reading *name = g_hash_table_lookup(by_name, key);
        if (!name && *key) {
            g_ptr_array_add(readings, name = g_memdup2(&(reading){.text = text}, sizeof *name));
            g_hash_table_insert(by_name, g_steal_pointer(&key), name);
        }
        if (name) name->rows++;
        g_ptr_array_add(of_row, name);
    }
    if (readings->len > MOST_NAMES) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s: the column '%s' has over %d different values, so it is hardly the species; name "
                       "that as --columns species=NAME",
                       records->source, bb_column_key(column), MOST_NAMES);
    }
    const bb_status status = readings->len ? settle(db, column, fallback, readings, err) : BB_OK;
    for (guint n = 0; n < of_row->len; n++)
        (*ids)[n] = of_row->pdata[n] ? ((reading *)of_row->pdata[n])->id : 0;
    report_readings(records->source, readings, report);
    return status;
}
