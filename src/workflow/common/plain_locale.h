// The "C" locale for the length of a public call. printf and GDAL follow the caller's otherwise: they write
// decimal commas, and in Turkish take "LINESTRING" and "linestring" for different words.
#ifndef BACKBURN_WORKFLOW_COMMON_PLAIN_LOCALE_H
#define BACKBURN_WORKFLOW_COMMON_PLAIN_LOCALE_H

#include <locale.h>

typedef struct {
    locale_t locale;
    char *loads_spatialite;
} bb_callers_locale;

bb_callers_locale bb_use_plain_locale(void);
void bb_restore_locale(bb_callers_locale *callers);

// Until its block ends, and only on this thread.
#define BB_USE_PLAIN_LOCALE()                                                                                \
    __attribute__((cleanup(bb_restore_locale), unused)) bb_callers_locale callers_locale =                   \
        bb_use_plain_locale()

#endif
