#include "src/workflow/common/plain_locale.h"

#include <cpl_conv.h>
#include <glib.h>

// GDAL loads SpatiaLite into each GeoPackage, and that resets the locale of the whole process for good.
#define SPATIALITE "SPATIALITE_LOAD"

// glibc's "C" is static, so making it cannot fail.
bb_callers_locale bb_use_plain_locale(void) {
    const bb_callers_locale callers = {uselocale(newlocale(LC_ALL_MASK, "C", NULL)),
                                       g_strdup(CPLGetThreadLocalConfigOption(SPATIALITE, NULL))};
    CPLSetThreadLocalConfigOption(SPATIALITE, "NO");
    return callers;
}

void bb_restore_locale(bb_callers_locale *callers) {
    freelocale(uselocale(callers->locale));
    CPLSetThreadLocalConfigOption(SPATIALITE, callers->loads_spatialite);
    g_free(callers->loads_spatialite);
}
