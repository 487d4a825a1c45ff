#include "gis/session.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "backburn/internal/fail.h"
#include "gis/network.h"
#include "gis/vertices.h"

static void *set_up(void *unused) {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");  // or reading a .gz leaves a file beside it
    GDALAllRegister();
    bb_network_close();
    return unused;
}

void bb_gis_init(void) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, set_up, NULL);
}

const char *bb_gis_last_error(void) {
    const char *message = CPLGetLastErrorMsg();
    return *message ? message : "GDAL gave no reason";
}

static GDALDatasetH open_as(const char *path, unsigned kind, const char *const *open_options) {
    return GDALOpenEx(path, kind | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR, NULL, open_options, NULL);
}

// Files that GDAL can open by themselves, but that only accompany another.
static bool is_sidecar(const char *member) {
    static const char *const extensions[] = {"ovr", "aux", "rrd", "msk", "xml", "dbf", "shx", "jpg", "pdf"};
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        if (EQUAL(CPLGetExtension(member), extensions[i])) return true;
    }
    if (EQUAL(CPLGetExtension(member), "adf")) return !EQUAL(CPLGetFilename(member), "hdr.adf");
    return g_str_has_prefix(member, "__MACOSX/") || g_str_has_suffix(member, "/");
}

// Finds the only data set of that kind in an archive. Leaves `found` NULL if there is none.
static bb_status find_in_zip(const char *path, unsigned kind, char **found, bb_error *err) {
    g_autofree char *root = g_strdup_printf("/vsizip/%s", path);
    g_auto(bb_gis_strings) members = VSIReadDirRecursive(root);
    g_auto(bb_gis_strings) usable = NULL;
    g_autofree char *too_large = NULL;
    for (char **member = members; member && *member; member++) {
        if (is_sidecar(*member)) continue;
        g_autofree char *inner = g_strdup_printf("%s/%s", root, *member);
        const bb_status status = bb_network_admit(inner, err);
        if (status != BB_OK) return status;
        if (!too_large && bb_check_text_vector(inner, NULL) != BB_OK) {
            too_large = g_steal_pointer(&inner);
            continue;
        }
        g_auto(GDALDatasetH) dataset = open_as(inner, kind, NULL);
        if (dataset) usable = CSLAddString(usable, *member);
    }
    if (too_large && (!usable || kind == GDAL_OF_VECTOR)) return bb_check_text_vector(too_large, err);
    if (!usable) return BB_OK;
    if (usable[1]) {
        g_autofree char *names = g_strjoinv(", ", usable);
        return bb_fail(err, BB_BAD_INPUT, "%s holds several data sets; name one, as in %s/%s. It holds: %s",
                       path, root, usable[0], names);
    }
    *found = g_strdup_printf("%s/%s", root, usable[0]);
    return BB_OK;
}

static bb_status explain_failure(const char *path, unsigned kind, bb_error *err) {
    const bool wants_raster = kind == GDAL_OF_RASTER;
    const char *wanted = wants_raster ? "a raster" : "a vector file";
    const char *example = wants_raster ? "GeoTIFF" : "GeoPackage";
    g_autofree char *reason = g_strdup(bb_gis_last_error());
    const bool is_local = !g_str_has_prefix(path, "/vsi") && !strstr(path, "://");
    if (is_local && access(path, R_OK) != 0) {
        return bb_fail(err, BB_BAD_INPUT, "%s cannot be opened: %s; check the path", path, g_strerror(errno));
    }
    g_auto(GDALDatasetH) other = open_as(path, wants_raster ? GDAL_OF_VECTOR : GDAL_OF_RASTER, NULL);
    if (other) {
        return bb_fail(err, BB_BAD_INPUT, "%s holds %s; give %s here, such as a %s", path,
                       wants_raster ? "vector features or a table" : "a raster", wanted, example);
    }
    return bb_fail(err, BB_BAD_INPUT,
                   "%s cannot be read as %s (%s); check that it is complete, or export it again as a %s",
                   path, wanted, reason, example);
}

bb_status bb_gis_open(const char *path, unsigned kind, const char *const *open_options, GDALDatasetH *dataset,
                      bb_error *err) {
    bb_gis_init();
    *dataset = NULL;
    bb_status status = bb_network_admit(path, err);
    if (status == BB_OK) status = bb_check_text_vector(path, err);
    if (status != BB_OK) return status;
    CPLErrorReset();
    *dataset = open_as(path, kind, open_options);
    if (!*dataset && EQUAL(CPLGetExtension(path), "zip")) {
        g_autofree char *member = NULL;
        status = find_in_zip(path, kind, &member, err);
        if (status != BB_OK) return status;
        if (member) *dataset = open_as(member, kind, open_options);
    }
    return *dataset ? BB_OK : explain_failure(path, kind, err);
}
