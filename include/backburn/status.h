// How every call reports failure and progress.
#ifndef BACKBURN_STATUS_H
#define BACKBURN_STATUS_H

#include <stdbool.h>

#ifdef __cplusplus
#define BB_BEGIN_DECLS extern "C" {
#define BB_END_DECLS }
#else
#define BB_BEGIN_DECLS
#define BB_END_DECLS
#endif

// Later releases may add failures.
typedef enum {
    BB_OK = 0,
    BB_BAD_INPUT,  // a file or a value cannot be used
    BB_BAD_USAGE,  // settings are missing or contradict each other
    BB_NO_MEMORY,
    BB_IO_ERROR,
    BB_CANCELLED,
    BB_FAILED,  // the device or a solver failed
    BB_LOCKED   // another program holds the project; the same call may work later
} bb_status;

// Filled when a call fails: it names the input, the cause and the cure. May be passed as NULL.
typedef struct {
    char message[2048];
} bb_error;

// `report` may be NULL. It is called on the calling thread, and returns false to cancel.
typedef struct {
    bool (*report)(void *user, const char *stage, double done_frac);
    void *user;
} bb_progress;

#endif
