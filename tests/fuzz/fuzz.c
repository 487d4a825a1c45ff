#include "tests/fuzz/fuzz.h"

#include <stdio.h>

#include "gis/session.h"

const fuzz_target fuzz_targets[] = {
    {"weather", fuzz_weather}, {"farsite", fuzz_farsite},     {"sounding", fuzz_sounding},
    {"fuels", fuzz_fuels},     {"inventory", fuzz_inventory}, {"growth", fuzz_growth},
    {"words", fuzz_words},     {"saved", fuzz_saved},         {0}};

bb_error fuzz_error;

static char *folder;

bool fuzz_accepts(bb_status status) {
    if (status == BB_OK) return true;
    if ((status != BB_BAD_INPUT && status != BB_BAD_USAGE) || !*fuzz_error.message)
        g_error("status %d: '%s'", status, fuzz_error.message);
    *fuzz_error.message = '\0';
    return false;
}

static void remove_folder(void) {
    VSIRmdirRecursive(folder);
}

const char *fuzz_path(const char *name) {
    if (!folder) {
        bb_gis_init();
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
        folder = g_dir_make_tmp("backburn-fuzz-XXXXXX", NULL);
        FUZZ_REQUIRE(folder && atexit(remove_folder) == 0);
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_intern_string(path);
}

const char *fuzz_file(const char *name, const char *bytes, size_t size) {
    const char *path = fuzz_path(name);
    remove(path);  // a file that is cut to nothing and written again is flushed to the disk
    FILE *file = fopen(path, "wb");
    FUZZ_REQUIRE(file);
    const size_t written = fwrite(bytes, 1, size, file);
    FUZZ_REQUIRE(fclose(file) == 0 && written == size);
    return path;
}
