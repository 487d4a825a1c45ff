#include "gis/bands.h"

#include <stdlib.h>

#include "backburn/internal/fail.h"
#include "backburn/internal/numbers.h"

// A word of a name stands between anything but letters: "LF2022_CC_CONUS", "US_220CBH", "Canopy cover".
#define WORD(pattern) "(?<![a-z])(" pattern ")(?![a-z])"

static const struct {
    const char *name;
    const char *band_pattern;
    int landfire_position;
} layers[] = {
    [BB_LAYER_ELEVATION] = {"elevation", WORD("elev|elevation|dem|dtm|altitude"), 1},
    [BB_LAYER_FUEL] = {"fuel", WORD("fbfm|fm|f40|f13|fuel.?models?") "|^fuels?$", 4},
    [BB_LAYER_CANOPY_COVER] = {"canopy cover", WORD("cc|canopy.?cover") "|^cover$", 5},
    [BB_LAYER_CANOPY_HEIGHT] = {"canopy height", WORD("ch|(canopy|stand).?height") "|^height$", 6},
    [BB_LAYER_CANOPY_BASE] = {"canopy base", WORD("cbh|base.?height|canopy.?base(.?height)?"), 7},
    [BB_LAYER_CANOPY_DENSITY] = {"canopy density", WORD("cbd|(canopy.?)?bulk.?density|canopy.?density"), 8},
    [BB_LAYER_LAND_COVER] = {"land cover", WORD("land.?cover|discrete.classification"), 0},
    [BB_LAYER_IGNITION_DENSITY] = {"ignition density", WORD("ignitions?"), 0},
};

const char *bb_layer_name(bb_layer_kind kind) {
    return layers[kind].name;
}

static bool matches(const char *pattern, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return g_regex_match_simple(pattern, valid, G_REGEX_CASELESS, 0);
}

bool bb_name_is_of_layer(const char *name, bb_layer_kind kind) {
    return matches(layers[kind].band_pattern, name);
}

bool bb_name_is_of_40_models(const char *name) {
    return matches("(fm|f)_?40", name);
}

static const char *band_name(GDALDatasetH dataset, int band) {
    return GDALGetDescription(GDALGetRasterBand(dataset, band));
}

static char *list_bands(GDALDatasetH dataset) {
    GString *list = g_string_new(NULL);
    for (int band = 1; band <= GDALGetRasterCount(dataset); band++) {
        const char *name = band_name(dataset, band);
        g_string_append_printf(list, "%s%d %s", band > 1 ? ", " : "", band, *name ? name : "(no name)");
    }
    return g_string_free(list, FALSE);
}

// How many bands are named for a layer, and the last of them.
static int count_named(GDALDatasetH dataset, bb_layer_kind kind, bool of_40_models, int *found) {
    int count = 0;
    for (int band = 1; band <= GDALGetRasterCount(dataset); band++) {
        const char *name = band_name(dataset, band);
        if (!bb_name_is_of_layer(name, kind) || (of_40_models && !bb_name_is_of_40_models(name))) continue;
        *found = band;
        count++;
    }
    return count;
}

// Leaves `band` at 0 if there is none. Of LANDFIRE's two sets of fuel models, it takes the newer 40.
static bb_status find_named(GDALDatasetH dataset, const char *path, bb_layer_kind kind, int *band,
                            bb_error *err) {
    *band = 0;
    if (count_named(dataset, kind, false, band) <= 1) return BB_OK;
    if (kind == BB_LAYER_FUEL && count_named(dataset, kind, true, band) == 1) return BB_OK;
    g_autofree char *bands = list_bands(dataset);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has more than one band of %s; keep the bands that you want with gdal_translate -b. "
                   "Its bands are: %s",
                   path, layers[kind].name, bands);
}

static bb_status refuse_without_bands(GDALDatasetH dataset, const char *path, bb_error *err) {
    const char *first = GDALGetMetadataItem(dataset, "SUBDATASET_1_NAME", "SUBDATASETS");
    if (!first) return bb_fail(err, BB_BAD_INPUT, "%s has no raster band; export it again", path);
    return bb_fail(err, BB_BAD_INPUT, "%s holds several rasters; name one as gdalinfo lists them, such as %s",
                   path, first);
}

bb_status bb_band_of_file(GDALDatasetH dataset, const char *path, bb_layer_kind kind, int *band,
                          bb_error *err) {
    const int count = GDALGetRasterCount(dataset);
    if (count == 0) return refuse_without_bands(dataset, path, err);
    *band = 1;
    const GDALColorInterp last = GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, count));
    if (count == 1 || (count == 2 && last == GCI_AlphaBand)) return BB_OK;
    const bb_status status = find_named(dataset, path, kind, band, err);
    if (status != BB_OK || *band) return status;
    if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, 1)) == GCI_RedBand) {
        return bb_fail(err, BB_BAD_INPUT,
                       "%s is a colour picture, not %s values; export the raw data, not a rendered image",
                       path, layers[kind].name);
    }
    g_autofree char *bands = list_bands(dataset);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has %d bands and none is named as %s; extract one with gdal_translate -b, or give a "
                   "LANDFIRE stack to --landscape. Its bands are: %s",
                   path, count, layers[kind].name, bands);
}

static bool has_band_names(GDALDatasetH dataset) {
    for (int band = 1; band <= GDALGetRasterCount(dataset); band++) {
        if (!matches("^(band|layer|lyr|b)?[ _.]?[0-9]*$|^(.*[ _.])?(band)?[ _]?[0-9]$",
                     band_name(dataset, band))) {
            return true;
        }
    }
    return false;
}

bb_status bb_bands_of_stack(GDALDatasetH dataset, const char *path, bb_stack *stack, bb_error *err) {
    const int count = GDALGetRasterCount(dataset);
    if (count == 0) return refuse_without_bands(dataset, path, err);
    *stack = (bb_stack){.by_position = !has_band_names(dataset)};
    // A stack with fewer than eight bands stops at the canopy cover, or goes on with duff and woody debris.
    const int last_position = count >= 8 ? 8 : count >= 5 ? 5 : 0;
    for (int kind = 0; kind <= BB_LAYER_CANOPY_DENSITY; kind++) {
        const int position = layers[kind].landfire_position;
        if (stack->by_position) {
            stack->band[kind] = position <= last_position ? position : 0;
            continue;
        }
        const bb_status status = find_named(dataset, path, kind, &stack->band[kind], err);
        const bool is_needed = kind == BB_LAYER_ELEVATION || kind == BB_LAYER_FUEL;
        if (status != BB_OK) return status;
        if (is_needed && !stack->band[kind]) break;
    }
    if (stack->band[BB_LAYER_ELEVATION] && stack->band[BB_LAYER_FUEL]) return BB_OK;
    g_autofree char *bands = list_bands(dataset);
    return bb_fail(err, BB_BAD_INPUT,
                   "%s has no band of %s, and a landscape needs both elevation and a fuel model (FBFM40 or "
                   "FBFM13); download it again with them, or give separate files to --dem and --fuel. "
                   "Its bands are: %s",
                   path, stack->band[BB_LAYER_ELEVATION] ? "fuel models" : "elevation", bands);
}

const bb_band_unit *bb_band_declared_unit(GDALRasterBandH band, bb_layer_kind kind) {
    // Each list is in the order of the header's own codes.
    static const bb_band_unit elevations[] = {{"m", 1}, {"ft", BB_M_PER_FT}};
    static const bb_band_unit covers[] = {{"classes 1-4", 0}, {"%", 0.01}};
    static const bb_band_unit heights[] = {
        {"m", 1}, {"ft", BB_M_PER_FT}, {"m x 10", 0.1}, {"ft x 10", 0.03048}};
    static const bb_band_unit densities[] = {
        {"kg/m3", 1}, {"lb/ft3", 16.018463}, {"kg/m3 x 100", 0.01}, {"lb/ft3 x 1000", 0.016018463}};
    static const struct {
        const char *key;
        const bb_band_unit *units;
        long first, last;
    } declarations[BB_LAYER_KINDS] = {
        [BB_LAYER_ELEVATION] = {"ELEVATION_UNIT", elevations, 0, 1},
        [BB_LAYER_CANOPY_COVER] = {"CANOPY_COV_UNIT", covers, 0, 1},
        [BB_LAYER_CANOPY_HEIGHT] = {"CANOPY_HT_UNIT", heights, 1, 4},
        [BB_LAYER_CANOPY_BASE] = {"CBH_UNIT", heights, 1, 4},
        [BB_LAYER_CANOPY_DENSITY] = {"CBD_UNIT", densities, 1, 4},
    };
    const char *text =
        declarations[kind].key ? GDALGetMetadataItem(band, declarations[kind].key, NULL) : NULL;
    if (!text || !g_ascii_isdigit(*text)) return NULL;
    const long code = strtol(text, NULL, 10);
    if (code < declarations[kind].first || code > declarations[kind].last) return NULL;
    return &declarations[kind].units[code - declarations[kind].first];
}

bool bb_band_says_metres(GDALRasterBandH band) {
    return matches(WORD("m|met(re|er)s?"), GDALGetRasterUnitType(band));
}

char *bb_band_hint_against_metres(GDALRasterBandH band, const char *path, bb_layer_kind kind, bool *is_feet) {
    const char *feet = WORD("ft|ftus|feet|foot");
    // GDAL gives a GeoTIFF's vertical CRS as the unit of its band.
    const char *unit = GDALGetRasterUnitType(band), *name = GDALGetDescription(band);
    *is_feet = !matches(WORD("[dcmk]m|(deci|centi|milli|kilo)met(re|er)s?"), unit);
    if (!*is_feet || matches(feet, unit)) return g_strdup_printf("its unit is '%s'", unit);
    if (bb_band_says_metres(band)) return NULL;
    if (matches(feet, name)) return g_strdup_printf("its band is named '%s'", name);
    if (matches(feet, CPLGetBasename(path))) return g_strdup("its name says feet");
    OGRSpatialReferenceH crs = GDALGetSpatialRef(GDALGetBandDataset(band));
    if (kind != BB_LAYER_ELEVATION || !crs) return NULL;
    char *crs_unit = NULL;
    OSRGetTargetLinearUnits(crs, OSRIsVertical(crs) ? "VERT_CS" : NULL, &crs_unit);
    return matches(feet, crs_unit) ? g_strdup("its coordinate system is in feet") : NULL;
}
