// A folder for each plan, with a name that is safe on Linux, macOS and Windows.
#include <glib.h>

#include "src/workflow/compare_sheet/sheet_parts.h"

enum { MAX_NAME_BYTES = 200 };

static char *safe_name(const char *plan) {
    static const char unsafe[] =
        "[\\p{Cc}\\p{Zl}\\p{Zp}/\\\\:*?\"<>|]|^[. ]|[. ]$"
        "|\\.(?=(csv|db|gpkg|html|json|qgs|qml|tif)\\b)"  // the files beside the folders
        "|^(?=(con|prn|aux|nul|(com|lpt)[0-9¹²³]|conin\\$|conout\\$) *(\\.|$))"  // Windows' devices
        "|^$";
    g_autofree char *cut = g_strndup(plan, MAX_NAME_BYTES);
    g_autofree char *valid = g_utf8_make_valid(cut, -1);
    g_autoptr(GRegex) pattern = g_regex_new(unsafe, G_REGEX_CASELESS, 0, NULL);
    return g_regex_replace_literal(pattern, valid, -1, 0, "_", 0, NULL);
}

// False if it is taken. Some disks tell neither case nor the two spellings of an accent apart.
static bool claim(GHashTable *taken, const char *name) {
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_hash_table_add(taken, g_utf8_normalize(folded, -1, G_NORMALIZE_NFD));
}

void bb_name_plan_folders(const bb_compare_sheet *sheet) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int plan = 0; plan < sheet->plan_count; plan++) {  // names that need no change choose first
        g_autofree char *name = safe_name(sheet->plans[plan].name);
        const bool keeps = g_str_equal(name, sheet->plans[plan].name) && claim(taken, name);
        json_object_set_new(bb_plan_summary(sheet, plan), "folder", keeps ? json_string(name) : json_null());
    }
    for (int plan = 0; plan < sheet->plan_count; plan++) {
        g_autofree char *stem = safe_name(sheet->plans[plan].name);
        for (int number = 1; !bb_plan_folder(sheet, plan); number++) {
            g_autofree char *name = number == 1 ? g_strdup(stem) : g_strdup_printf("%s-%d", stem, number);
            if (claim(taken, name))
                json_object_set_new(bb_plan_summary(sheet, plan), "folder", json_string(name));
        }
    }
}
