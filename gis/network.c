#include "gis/network.h"

#include <cpl_http.h>
#include <cpl_minixml.h>
#include <string.h>

#include "backburn/internal/fail.h"
#include "gis/session.h"

#define ONLY_REMOTE_FILE "CPL_VSIL_CURL_ALLOWED_FILENAME"

enum { MOST_NESTED = 8 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CPLXMLNode, CPLDestroyXMLNode)

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList options, GDALProgressFunc progress,
                                   void *progress_user, CPLHTTPFetchWriteFunc write, void *write_user,
                                   void *user) {
    (void)progress, (void)progress_user, (void)write, (void)write_user, (void)user;
    CPLHTTPResult *result = CPLCalloc(1, sizeof *result);
    if (CSLFetchNameValue(options, "CLOSE_PERSISTENT")) return result;
    result->nStatus = 1;
    result->pszErrBuf = CPLStrdup(CPLSPrintf("%.300s was not fetched, since no URL was given", url));
    return result;
}

void bb_network_close(void) {
    OSRSetPROJEnableNetwork(FALSE);
    CPLHTTPSetFetchCallback(refuse_fetch, NULL);
    CPLSetConfigOption(ONLY_REMOTE_FILE, "none");
}

// A URL, one of GDAL's names for cloud storage, or a database.
static bool is_remote(const char *name) {
    return g_regex_match_simple(
        "(https?|ftps?|dap4|dods)://|/vsi(curl|s3|gs|az|adls|oss|swift|webhdfs|hdfs)[/_?]|"
        "^(PG|MySQL|MSSQL|ODBC|OCI|HANA|MongoDBv3|georaster|gltp):",
        name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static char *remote_source_of(const char *file, GHashTable *seen, int depth);

// NOLINTNEXTLINE(misc-no-recursion)
static char *remote_source_in(const CPLXMLNode *node, const char *folder, GHashTable *seen, int depth) {
    char *found = NULL;
    for (; node && !found; node = node->psNext) {
        if (node->eType != CXT_Element) continue;
        if (!EQUAL(node->pszValue, "SourceFilename") && !EQUAL(node->pszValue, "SourceDataset") &&
            !EQUAL(node->pszValue, "SrcDataSource")) {
            found = remote_source_in(node->psChild, folder, seen, depth);
            continue;
        }
        const char *name = CPLGetXMLValue(node, "", "");
        if (is_remote(name)) return g_strdup(name);
        const bool is_relative = CPLTestBool(CPLGetXMLValue(node, "relativeToVRT", "0"));
        g_autofree char *file = g_strdup(is_relative ? CPLProjectRelativeFilename(folder, name) : name);
        found = remote_source_of(file, seen, depth + 1);
    }
    return found;
}

// Map services, databases and netCDF have their own ways onto the network, which no setting closes. So a
// virtual data set is searched before it is opened. NULL if all of it is local.
static char *remote_source_of(const char *file, GHashTable *seen, int depth) {  // NOLINT(misc-no-recursion)
    if (depth > MOST_NESTED || !g_hash_table_add(seen, g_strdup(file))) return NULL;
    GDALDriverH driver = GDALIdentifyDriverEx(
        file, 0, (const char *[]){"VRT", "OGR_VRT", "WMS", "WMTS", "WCS", "WFS", NULL}, NULL);
    if (!driver) return NULL;
    if (!strstr(GDALGetDriverShortName(driver), "VRT")) return g_strdup("a map service");
    g_autoptr(CPLXMLNode) tree = CPLParseXMLFile(file);
    g_autofree char *folder = g_path_get_dirname(file);
    return remote_source_in(tree, folder, seen, depth);
}

bb_status bb_network_admit(const char *source, bb_error *err) {
    if (is_remote(source)) {
        CPLHTTPSetFetchCallback(NULL, NULL);
        CPLSetConfigOption(ONLY_REMOTE_FILE, NULL);
        return BB_OK;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *remote = remote_source_of(source, seen, 0);
    if (!remote) return BB_OK;
    return bb_fail(
        err, BB_BAD_INPUT,
        "%s takes its data from %.300s, and the network is used only for a URL that you give; give "
        "that in its place, or make a local copy with gdal_translate or ogr2ogr",
        source, remote);
}
