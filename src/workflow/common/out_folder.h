// The folder of a command's outputs, which appears whole or not at all.
//
// Files are written to a hidden folder beside it, which then takes its place. A hidden list in it names
// the files that backburn wrote; a folder that holds any others is never replaced.
#ifndef BACKBURN_WORKFLOW_COMMON_OUT_FOLDER_H
#define BACKBURN_WORKFLOW_COMMON_OUT_FOLDER_H

#include <glib.h>

#include "backburn/status.h"
#include "db/workspace.h"

typedef struct {
    const char *name;  // as the user gave it
    char *path;        // absolute, with links followed
    bb_workspace workspace;
    char *draft;  // in that; write the files here, or in folders directly under it
    bool published;
} bb_out_folder;

// Finds out, without leaving a trace, whether the folder could be written now.
bb_status bb_out_folder_check(const char *name, bb_error *err);

bb_status bb_out_folder_begin(const char *name, bb_out_folder *folder, bb_error *err);
bb_status bb_out_folder_publish(bb_out_folder *folder, bb_error *err);

// Makes publishing final. Without it, closing puts back what was there before.
void bb_out_folder_keep(bb_out_folder *folder);

void bb_out_folder_close(bb_out_folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_out_folder, bb_out_folder_close)

#endif
