// A hidden folder for work in progress. What a killed program leaves of one, the next to work there removes.
#ifndef BACKBURN_DB_WORKSPACE_H
#define BACKBURN_DB_WORKSPACE_H

#include <stdbool.h>

// A workspace that holds this may have a user's only copy in it, and is never removed.
#define BB_SET_ASIDE "previous"

typedef struct {
    char *path;  // NULL if there is none
    int lock;    // held for as long as the program lives
} bb_workspace;

// False, with errno set, if it cannot be made in `parent`.
bool bb_workspace_make(const char *parent, bb_workspace *workspace);

// Removes it with all that it holds.
void bb_workspace_close(bb_workspace *workspace);

#endif
