// The fuzz targets. Each gives its bytes to some readers, checks what they accept, and says whether any did.
#ifndef BACKBURN_TESTS_FUZZ_H
#define BACKBURN_TESTS_FUZZ_H

#include <glib.h>
#include <stdbool.h>

#include "backburn/status.h"

// A zero follows the bytes.
typedef bool fuzz_function(const char *bytes, size_t size);
fuzz_function fuzz_weather, fuzz_farsite, fuzz_sounding, fuzz_fuels, fuzz_inventory, fuzz_growth, fuzz_words,
    fuzz_saved;

typedef struct {
    const char *name;
    fuzz_function *run;
} fuzz_target;

extern const fuzz_target fuzz_targets[];  // ends in {0}

// It aborts, which is what tells libFuzzer.
#define FUZZ_REQUIRE(claim) g_assert(claim)

// False for a NAN.
static inline bool fuzz_within(double value, double least, double most) {
    return value >= least && value <= most;
}

extern bb_error fuzz_error;

// A refusal must blame the input, and have left a message in `fuzz_error`.
bool fuzz_accepts(bb_status status);

// In a temporary folder that goes when the program ends. The text lasts as long.
const char *fuzz_path(const char *name);
const char *fuzz_file(const char *name, const char *bytes, size_t size);

#endif
