#include "src/sim/memory.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPARE_BYTES 40e6  // for what does not grow with the work: caches, stacks and pictures

// Of a file that is one line of numbers. NAN where there is none, as for a limit of "max".
static double number_in(const char *path, int place) {
    char line[256] = "", *at = line;
    FILE *file = fopen(path, "re");
    if (!file) return NAN;
    const int is_read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    for (int n = 0; n < place; n++) strtod(at, &at);
    char *end = at;
    const double number = strtod(at, &end);
    return is_read && end != at ? number : NAN;
}

double bb_control_group_bytes(const char *groups, const char *root) {
    double least = INFINITY;
    FILE *file = fopen(groups, "re");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);) {
        const int is_v2 = strncmp(line, "0::", 3) == 0;
        char *group = strchr(line, '/');
        if (!group || !(is_v2 || strstr(line, ":memory:"))) continue;
        // A container sees its own group at the root, whatever the list calls it.
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            char path[2 * PATH_MAX];
            snprintf(path, sizeof path, is_v2 ? "%s%s/memory.max" : "%s/memory%s/memory.limit_in_bytes", root,
                     group);
            least = fmin(least, number_in(path, 0));
        }
    }
    if (file) fclose(file);
    return least;
}

static double ulimit_bytes(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? (double)limit.rlim_cur
                                                                               : INFINITY;
}

typedef enum { MAPPED, RESIDENT, OF_FILES, DATA = 5 } statm_column;

static double held_bytes(statm_column column) {
    return fmax(number_in("/proc/self/statm", column), 0) * (double)sysconf(_SC_PAGESIZE);
}

bb_memory_fit bb_memory_fit_of(bb_memory_need need) {
    const double own_bytes = held_bytes(RESIDENT) - held_bytes(OF_FILES);
    const struct {
        const char *words;
        double bytes, held_bytes, needed_bytes;
    } limits[] = {{"this machine has", (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                   own_bytes, need.written_bytes},
                  {"this container or job allows",
                   bb_control_group_bytes("/proc/self/cgroup", "/sys/fs/cgroup"), own_bytes,
                   need.written_bytes},
                  {"'ulimit -v' allows", ulimit_bytes(RLIMIT_AS), held_bytes(MAPPED), need.reserved_bytes},
                  {"'ulimit -d' allows", ulimit_bytes(RLIMIT_DATA), held_bytes(DATA), need.reserved_bytes}};
    bb_memory_fit fit = {.fitting_frac = INFINITY};
    for (size_t n = 0; n < sizeof limits / sizeof *limits; n++) {
        const double taken_bytes = limits[n].held_bytes + SPARE_BYTES;
        const double frac = fmax(limits[n].bytes - taken_bytes, 0) / fmax(limits[n].needed_bytes, 1);
        if (frac >= fit.fitting_frac) continue;
        fit.fitting_frac = frac;
        snprintf(fit.words, sizeof fit.words, "about %.2f GB of memory, and %s %.2f GB",
                 (taken_bytes + limits[n].needed_bytes) / 1e9, limits[n].words, limits[n].bytes / 1e9);
    }
    return fit;
}
