#include "gis/layer_files.h"

#include "backburn/internal/fail.h"

// Their paths within `root`. An ArcInfo grid is the folder that holds its hdr.adf.
static char **list_rasters(const char *root) {
    g_auto(bb_gis_strings) members = VSIReadDirRecursive(root);
    char **rasters = NULL;
    for (char **member = members; member && *member; member++) {
        if (g_regex_match_simple("(^|/)\\.", *member, G_REGEX_RAW, 0)) continue;  // macOS hides ._ copies
        if (EQUAL(CPLGetFilename(*member), "hdr.adf")) {
            rasters = CSLAddString(rasters, CPLGetPath(*member));
        } else if (g_regex_match_simple("\\.(tiff?|img|asc)$", *member, G_REGEX_CASELESS | G_REGEX_RAW, 0)) {
            rasters = CSLAddString(rasters, *member);
        }
    }
    return rasters;
}

static bb_status find_layer(const char *path, const char *root, char **rasters, bb_layer_kind kind,
                            char **found, bb_error *err) {
    g_auto(bb_gis_strings) named = NULL, newer = NULL;
    for (char **raster = rasters; *raster; raster++) {
        g_autofree char *name = g_strdup(CPLGetBasename(*raster));
        if (!bb_name_is_of_layer(name, kind)) continue;
        named = CSLAddString(named, *raster);
        if (kind == BB_LAYER_FUEL && bb_name_is_of_40_models(name)) newer = CSLAddString(newer, *raster);
    }
    char **best = newer ? newer : named;
    if (best && !best[1]) {
        *found = g_build_filename(root, *best, NULL);
        return BB_OK;
    }
    if (!named && bb_layer_is_canopy(kind)) return BB_OK;
    g_autofree char *listed = g_strjoinv(", ", named ? named : rasters);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s holds %s raster that is named as %s; give a stack among them to --landscape, or each "
                   "layer to its own flag, as in %s/%s. It holds: %s",
                   path, named ? "more than one" : "no", bb_layer_name(kind), root,
                   *(named ? named : rasters), listed);
}

bb_status bb_layer_files_find(const char *path, bb_layer_files *files, bb_error *err) {
    *files = (bb_layer_files){0};
    const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!is_folder && !EQUAL(CPLGetExtension(path), "zip")) return BB_OK;
    g_autofree char *root = g_strconcat(is_folder ? "" : "/vsizip/", path, NULL);
    g_auto(bb_gis_strings) rasters = list_rasters(root);
    bb_status status = BB_OK;
    if (CSLCount(rasters) < 2) return BB_OK;
    for (int kind = 0; kind <= BB_LAYER_CANOPY_DENSITY && status == BB_OK; kind++)
        status = find_layer(path, root, rasters, kind, &files->path[kind], err);
    return status;
}

void bb_layer_files_free(bb_layer_files *files) {
    for (int kind = 0; kind < BB_LAYER_KINDS; kind++) g_free(files->path[kind]);
    *files = (bb_layer_files){0};
}
