// libFuzzer's way into the target that BACKBURN_FUZZ names.
#include <stdint.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const fuzz_target *target = fuzz_targets;
    while (target->name && g_strcmp0(target->name, g_getenv("BACKBURN_FUZZ")) != 0) target++;
    if (!target->name) g_error("set BACKBURN_FUZZ to the name of a folder in tests/fuzz/cases");
    g_autofree char *bytes = g_malloc0(size + 1);
    memcpy(bytes, data, size);
    fuzz_path("");
    target->run(bytes, size);
    return 0;
}
