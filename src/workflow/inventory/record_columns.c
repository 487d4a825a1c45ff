// The usual names and units of an inventory's columns.
#include "src/workflow/inventory/record_columns.h"

#include <math.h>

#include "backburn/internal/fail.h"
#include "gpu/physics/fuel_model.h"
#include "src/workflow/common/report.h"
#include "src/workflow/inventory/records.h"

#define ACRES_PER_HA 2.4710538

// The first name is the one that --columns takes. Of several columns of text, the earlier name wins.
static const struct {
    const char *names;
    bb_quantity quantity;
} kinds[BB_COLUMN_KINDS] = {
    [BB_COLUMN_X] = {"x x_m utm_x x_utm easting east x_coord pos_x point_x gx", BB_PLAIN},
    [BB_COLUMN_Y] = {"y y_m utm_y y_utm northing north y_coord pos_y point_y gy", BB_PLAIN},
    [BB_COLUMN_LON] = {"lon long longitude lng lon_public", BB_PLAIN},
    [BB_COLUMN_LAT] = {"lat latitude lat_public", BB_PLAIN},
    [BB_COLUMN_LABEL] = {"label tag tree_id tree_no tree id number no", BB_TEXT},
    [BB_COLUMN_SPECIES] = {"species spcd species_cd species_code sp_code scientific_name latin "
                           "leading_species domspp spp sp species_name common_name baumart essence especie",
                           BB_TEXT},
    [BB_COLUMN_STATUS] = {"status statuscd d_code", BB_TEXT},
    [BB_COLUMN_DEAD] = {"dead is_dead", BB_TEXT},
    [BB_COLUMN_PLOT] = {"plot plt_cn plot_id plot_no", BB_TEXT},
    [BB_COLUMN_STAND] = {"stand stand_id stand_no", BB_TEXT},
    [BB_COLUMN_NAME] = {"name stand stand_id stand_no compartment id", BB_TEXT},
    [BB_COLUMN_DBH] = {"dbh dia diam diameter d13 d130 bhd dap dhp qmd dg", BB_DIAMETER},
    [BB_COLUMN_HEIGHT] = {"height ht h hgt tree_height total_height mean_height stand_height canopy_height",
                          BB_LENGTH},
    [BB_COLUMN_BASE] = {"crown_base crown_base_height base hcb canopy_base", BB_LENGTH},
    [BB_COLUMN_RADIUS] = {"crown_radius", BB_LENGTH},
    [BB_COLUMN_WIDTH] = {"crown_width crown_diameter", BB_LENGTH},
    [BB_COLUMN_RATIO] = {"crown_ratio cr_ratio", BB_PERCENT},
    [BB_COLUMN_STEMS] = {"stems trees expansion expansion_factor ef n tph tpa tpa_unadj", BB_PER_AREA},
    [BB_COLUMN_BASAL_AREA] = {"basal_area ba g", BB_BASAL_AREA},
    [BB_COLUMN_COVER] = {"cover canopy_cover crown_closure cc", BB_PERCENT},
    [BB_COLUMN_DENSITY] = {"density_kg_m3 bulk_density cbd cbd_kg_m3", BB_PLAIN},
    [BB_COLUMN_AGE] = {"age age_years stand_age average_age mean_age proj_age_1", BB_PLAIN},
    [BB_COLUMN_SITE_INDEX] = {"site_index si50", BB_LENGTH},
    [BB_COLUMN_TEMPERATURE] = {"temperature_c mat_c", BB_PLAIN},
    [BB_COLUMN_RAIN] = {"rain_mm precipitation_mm map_mm", BB_PLAIN},
    [BB_COLUMN_SOIL_WATER] = {"soil_water_mm awc_mm", BB_PLAIN},
    [BB_COLUMN_NUTRIENTS] = {"nutrients_frac", BB_PLAIN}};

typedef struct {
    bb_quantity quantity;
    const char *endings, *name;
    double to_si;
} unit;

// Each quantity's are in the order of its flag's choices.
static const unit units[] = {
    {BB_DIAMETER, "mm", "mm", 0.1},
    {BB_DIAMETER, "cm", "cm", 1},
    {BB_DIAMETER, "in inch inches", "inches", 2.54},
    {BB_DIAMETER, "m", "m", 100},
    {BB_LENGTH, "m", "m", 1},
    {BB_LENGTH, "ft feet", "feet", BB_M_PER_FT},
    {BB_LENGTH, "dm", "dm", 0.1},
    {BB_LENGTH, "cm", "cm", 0.01},
    {BB_PER_AREA, "ha perha perhectare tph", "a hectare", 1},
    {BB_PER_AREA, "ac acre perac peracre tpa tpaunadj", "an acre", ACRES_PER_HA},
    {BB_BASAL_AREA, "m2ha ha m2", "m2 a hectare", 1},
    {BB_BASAL_AREA, "ft2ac ft2acre sqftac ac acre", "ft2 an acre", ACRES_PER_HA *BB_M_PER_FT *BB_M_PER_FT},
    {BB_PERCENT, "pct percent", "percent", 0.01},
    {BB_PERCENT, "frac", "a share of 1", 1}};

// In a list with spaces between its words.
static const char *next_word(const char *word) {
    word += strcspn(word, " ");
    return word + (*word == ' ');
}

// How many characters a key starts with that spell a word's first `most`, less its marks; 0 if it does not.
static size_t shared_start(const char *key, const char *word, size_t most) {
    size_t length = 0;
    for (size_t n = 0; n < most && word[n] && word[n] != ' '; n++)
        if (word[n] != '_' && word[n] != key[length++]) return 0;
    return length;
}

static bool is_word(const char *key, const char *word, size_t most) {
    const size_t length = shared_start(key, word, most);
    return length && !key[length];
}

static const unit *unit_ending(bb_quantity quantity, const char *ending) {
    for (const unit *own = units; own < units + G_N_ELEMENTS(units); own++) {
        for (const char *word = own->endings; own->quantity == quantity && *word; word = next_word(word))
            if (is_word(ending, word, SIZE_MAX)) return own;
    }
    return NULL;
}

// The place of the usual name that a key has, or -1. A shapefile cuts names to ten characters. A whole name
// comes before one with a unit: "diam" is not "dia" in metres. `*stated` starts as the unit that the name
// sets apart, if any, so that "Hd_m" is not "h" in decimetres.
static int rank_of(bb_column_kind kind, const char *key, const unit **stated) {
    const unit *apart = *stated;
    int rank = 0, with_unit = -1;
    for (const char *name = kinds[kind].names; *name; name = next_word(name), rank++) {
        if (is_word(key, name, SIZE_MAX) || is_word(key, name, 10)) {
            *stated = apart ? apart : unit_ending(kinds[kind].quantity, key);
            return rank;
        }
        const size_t length = with_unit < 0 ? shared_start(key, name, SIZE_MAX) : 0;
        const unit *ending = length ? unit_ending(kinds[kind].quantity, key + length) : NULL;
        if (!ending || (apart && ending != apart)) continue;
        *stated = ending;
        with_unit = rank;
    }
    return with_unit;
}

bool bb_is_usual_column(const char *key) {
    for (bb_column_kind kind = 0; kind < BB_COLUMN_KINDS; kind++)
        if (rank_of(kind, key, &(const unit *){NULL}) >= 0) return true;
    return false;
}

static char *first_name(bb_column_kind kind) {
    return g_strndup(kinds[kind].names, strcspn(kinds[kind].names, " "));
}

// The name that --columns gives it, or NULL. Release it with g_free.
static char *named_text(const bb_inventory_def *def, bb_column_kind kind) {
    if (!def->columns) return NULL;
    g_auto(GStrv) pairs = g_strsplit(def->columns, ",", -1);
    g_autofree char *wanted = first_name(kind);
    for (char **pair = pairs; *pair; pair++) {
        char *sign = strchr(*pair, '=');
        if (!sign) continue;
        *sign = '\0';
        if (g_ascii_strcasecmp(g_strstrip(*pair), wanted) == 0) return g_strdup(sign + 1);
    }
    return NULL;
}

// The same as a key. The files' readers keep only ASCII, but a name without any must not become a blank,
// which ignores the column.
static char *named_key(const bb_inventory_def *def, bb_column_kind kind) {
    g_autofree char *text = named_text(def, kind);
    if (!text) return NULL;
    g_autoptr(GString) key = g_string_new(NULL);
    for (const char *c = text; *c; c++)
        if (g_ascii_isalnum(*c)) g_string_append_c(key, g_ascii_tolower(*c));
    return key->len ? g_strdup(key->str) : bb_bare_name(text);
}

// A unit in whole last words: "CBH_ft", but not "Stamm". A name that is not a usual one has no other.
static const unit *unit_of_last_words(bb_column column) {
    const bb_records *records = column.records;
    const char *name = records->table.rows
                           ? records->table.columns[column.place]
                           : g_hash_table_lookup(records->features.field_names, bb_column_key(column));
    const unit *found = NULL;
    for (const char *c = name; c && *c && !found; c++) {
        if (g_ascii_isalnum(*c) || *c & 0x80) continue;
        g_autofree char *ending = bb_bare_name(c);
        found = unit_ending(kinds[column.kind].quantity, ending);
    }
    return found;
}

bool bb_is_named_column(const bb_inventory_def *def, const char *key) {
    for (bb_column_kind kind = 0; *key && kind < BB_COLUMN_KINDS; kind++) {
        g_autofree char *named = named_key(def, kind);
        if (g_strcmp0(named, key) == 0) return true;
    }
    return false;
}

static int place_of(const bb_records *records, const char *key) {
    guint place;
    return records->keys && *key && g_ptr_array_find_with_equal_func(records->keys, key, g_str_equal, &place)
               ? (int)place
               : -1;
}

bb_status bb_check_named_columns(const bb_inventory_def *def, const bb_records *const *files, bb_error *err) {
    g_auto(GStrv) pairs = g_strsplit(def->columns ? def->columns : "", ",", -1);
    g_autoptr(GString) known = g_string_new(NULL);
    guint found = 0;
    for (bb_column_kind kind = 0; kind < BB_COLUMN_KINDS; kind++) {
        g_autofree char *key = named_key(def, kind), *name = first_name(kind);
        g_string_append_printf(known, " %s", name);
        bool is_there = !key || !*key;
        for (const bb_records *const *file = files; key && *file; file++)
            is_there |= place_of(*file, key) >= 0;
        if (!is_there) {
            return bb_fail(err, BB_BAD_INPUT,
                           "--columns gives '%.60s' for %s, but no file has such a column with a value in "
                           "it; check its spelling, and that its name has Latin letters",
                           key, name);
        }
        found += key != NULL;
    }
    return found == g_strv_length(pairs)
               ? BB_OK
               : bb_fail(
                     err, BB_BAD_USAGE,
                     "--columns takes pairs such as dbh=DIAM,species=ART, with each of these at most once:%s",
                     known->str);
}

// The US Forest Inventory and Analysis writes inches and feet, under these names.
static bool is_from_fia(const bb_records *records) {
    return place_of(records, "spcd") >= 0 && place_of(records, "dia") >= 0;
}

// Its PLOT repeats in every county and at every visit, so only PLT_CN tells plots apart.
static int place_in_fia(const bb_records *records, bb_column_kind kind) {
    if (kind == BB_COLUMN_PLOT) return place_of(records, "pltcn");
    return kind == BB_COLUMN_RATIO && is_from_fia(records) ? place_of(records, "cr") : -1;
}

static bb_status find_place(const bb_records *records, bb_column *column, const unit **stated,
                            bb_error *err) {
    g_autofree char *named = named_key(records->def, column->kind), *name = first_name(column->kind);
    *stated = NULL;
    column->place = named ? place_of(records, named) : place_in_fia(records, column->kind);
    if (bb_has(*column)) {
        *stated = unit_of_last_words(*column);
        rank_of(column->kind, bb_column_key(*column), stated);
    }
    if (bb_has(*column) || (named && !*named)) return BB_OK;
    int best = INT_MAX;
    for (guint n = 0; n < records->keys->len; n++) {
        const unit *own = unit_of_last_words((bb_column){records, column->kind, (int)n, 1});
        const int rank = rank_of(column->kind, records->keys->pdata[n], &own);
        if (rank < 0 || bb_is_named_column(records->def, records->keys->pdata[n])) continue;
        if (bb_has(*column) && kinds[column->kind].quantity != BB_TEXT) {
            return bb_fail(err, BB_BAD_INPUT,
                           "%s: both '%s' and '%s' could be the %s; choose one, as in --columns %s=%s",
                           records->source, bb_column_key(*column), (char *)records->keys->pdata[n], name,
                           name, bb_column_key(*column));
        }
        if (rank >= best) continue;
        best = rank;
        column->place = (int)n;
        *stated = own;
    }
    return BB_OK;
}

const char *bb_vague_count_key(const bb_records *records) {
    bb_column column = {records, BB_COLUMN_STEMS, -1, 1};
    const unit *stated;
    if (find_place(records, &column, &stated, NULL) != BB_OK || !bb_has(column)) return NULL;
    const char *key = bb_column_key(column);
    const bool is_vague = g_strv_contains((const char *[]){"n", "trees", "stems", NULL}, key);
    return is_vague && !bb_is_named_column(records->def, key) ? key : NULL;
}

static const unit *unit_of_flag(const bb_inventory_def *def, bb_quantity quantity) {
    const int choice = quantity == BB_DIAMETER  ? def->dbh_units
                       : quantity == BB_LENGTH  ? def->height_units
                       : quantity == BB_PERCENT ? -1
                                                : def->per_area;
    const unit *first = units;
    while (first->quantity != quantity) first++;
    return choice < 0 ? NULL : first + choice;
}

static const unit *unit_of_share(bb_column column) {
    double most = 0, value;
    for (size_t n = 0; n < column.records->count; n++)
        if (bb_record_text(column, n) && bb_table_number(bb_record_text(column, n), &value))
            most = fmax(most, value);
    return unit_ending(BB_PERCENT, most <= 1 ? "frac" : "pct");
}

// A length goes with the system of the height or the diameter beside it.
static const unit *unit_of_neighbours(const bb_records *records) {
    for (int n = 0; n < 2; n++) {
        bb_column other = {records, n ? BB_COLUMN_DBH : BB_COLUMN_HEIGHT, -1, 1};
        const unit *stated;
        if (find_place(records, &other, &stated, NULL) != BB_OK || !bb_has(other)) continue;
        if (!stated && n) stated = unit_of_flag(records->def, BB_DIAMETER);
        if (stated)
            return n ? unit_ending(BB_LENGTH, g_str_equal(stated->name, "inches") ? "ft" : "m") : stated;
    }
    return NULL;
}

static bb_status find_unit(bb_column column, const unit **chosen, bb_error *err) {
    const bb_quantity quantity = kinds[column.kind].quantity;
    const char *flag = quantity == BB_DIAMETER ? "--dbh-units mm, cm or in"
                       : quantity == BB_LENGTH ? "--height-units m or ft"
                                               : "--per-area ha or acre";
    if (!*chosen) *chosen = unit_of_flag(column.records->def, quantity);
    if (!*chosen && quantity == BB_PERCENT) *chosen = unit_of_share(column);
    if (!*chosen && quantity <= BB_LENGTH && is_from_fia(column.records))
        *chosen = unit_ending(quantity, quantity == BB_DIAMETER ? "in" : "ft");
    if (!*chosen && quantity == BB_LENGTH) *chosen = unit_of_neighbours(column.records);
    return *chosen ? BB_OK
                   : bb_fail(err, BB_BAD_INPUT,
                             "%s: the column '%s' does not say its unit, and it is never guessed; give %s",
                             column.records->source, bb_column_key(column), flag);
}

bb_status bb_find_column(const bb_records *records, bb_column_kind kind, bb_column *column, json_t *report,
                         bb_error *err) {
    *column = (bb_column){records, kind, -1, 1};
    const unit *chosen = NULL;
    bb_status status = find_place(records, column, &chosen, err);
    if (status != BB_OK || !bb_has(*column)) return status;
    const unit *flagged = chosen ? unit_of_flag(records->def, chosen->quantity) : NULL;
    if (flagged && flagged != chosen) {
        bb_report_warn(report,
                       "%s: the column '%s' was read as its name says (%s), and not as the flag does (%s).",
                       records->source, bb_column_key(*column), chosen->name, flagged->name);
    }
    if (kinds[kind].quantity > BB_PLAIN) status = find_unit(*column, &chosen, err);
    if (chosen) column->to_si = chosen->to_si;
    g_autofree char *name = first_name(kind);
    if (!json_object_get(report, "columns")) json_object_set_new(report, "columns", json_array());
    json_array_append_new(json_object_get(report, "columns"),
                          json_pack("{ss so ss?}", "holds", name, "column",
                                    bb_json_text(bb_column_key(*column)), "unit",
                                    chosen ? chosen->name : NULL));
    return status;
}

bb_status bb_find_columns(const bb_records *records, const bb_column_kind *wanted, bb_column *columns,
                          json_t *report, bb_error *err) {
    bb_status status = BB_OK;
    for (bb_column_kind kind = 0; kind < BB_COLUMN_KINDS; kind++)
        columns[kind] = (bb_column){records, kind, -1, 1};
    for (; *wanted != BB_COLUMN_KINDS && status == BB_OK; wanted++)
        status = bb_find_column(records, *wanted, &columns[*wanted], report, err);
    return status;
}
