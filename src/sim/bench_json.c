#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/sim/bench.h"

static void write_result(FILE *stream, const bb_bench_result *r) {
    fprintf(stream, "  {\"scene\": \"%s\", \"figure\": %d, \"backend\": \"%s\", \"threads\": %d,\n",
            r->scene->name, r->scene->figure, r->backend, r->threads);
    fprintf(
        stream,
        "   \"cells\": %zu, \"cell_m\": %g, \"trees\": %zu, \"modules\": %zu, \"heat_release_mw\": %.4g,\n",
        r->cells, r->scene->cell_m, r->trees, r->modules, r->heat_release_mw);
    fprintf(stream,
            "   \"step_ms\": %.4g, \"time_step_s\": %.4g, \"simulated_s_per_s\": %.4g, "
            "\"pressure_iterations\": %.3g,\n",
            r->step_ms, r->time_step_s, r->simulated_s_per_s, r->pressure_iterations);
    fprintf(stream, "   \"cloudy\": %s, \"transfers_per_step\": %.3g, \"streaming_ms\": %.4g,\n",
            r->cloudy ? "true" : "false", r->transfers_per_step, r->streaming_ms);
    fprintf(stream, "   \"peak_memory_mb\": %.0f, \"bandwidth_gb_s\": %.4g, \"paper_step_ms\": %g}",
            r->peak_memory_mb, r->bandwidth_gb_s, r->scene->paper_step_ms);
}

char *bb_bench_json(const bb_bench_result *results, int count) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);  // the caller's might print decimal commas
    if (!plain) return NULL;
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream) {
        locale_t callers = uselocale(plain);
        for (int n = 0; n < count; n++) {
            fputs(n == 0 ? "[\n" : ",\n", stream);
            write_result(stream, &results[n]);
        }
        fputs("\n]", stream);
        uselocale(callers);
        fclose(stream);
    }
    freelocale(plain);
    return text;
}
