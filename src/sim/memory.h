// Whether work fits the machine's memory, that of the process's control group, and its `ulimit -v` and `-d`.
#ifndef BACKBURN_SIM_MEMORY_H
#define BACKBURN_SIM_MEMORY_H

// On top of what the process holds already.
typedef struct {
    double written_bytes;
    double reserved_bytes;  // those, and zeros that may never be written, which only ulimit counts
} bb_memory_need;

// Against the tightest of the limits.
typedef struct {
    double fitting_frac;  // of the need; under 1 if it does not fit
    char words[96];       // as in "about 3.1 GB of memory, and this machine has 2.0 GB"
} bb_memory_fit;

bb_memory_fit bb_memory_fit_of(bb_memory_need need);

// The least limit of a control group and those over it, or INFINITY. `groups` is a process's list of them,
// and `root` is where they are mounted.
double bb_control_group_bytes(const char *groups, const char *root);

#endif
