// What a recorded run was given: its settings, and the files that they name.
#ifndef BACKBURN_DB_RUN_INPUTS_H
#define BACKBURN_DB_RUN_INPUTS_H

#include "db/project.h"

enum { BB_MOST_RUN_FILE_BYTES = 200000000 };

typedef struct {
    char *setting, *name;
    GBytes *content;
} bb_run_file;

// An empty array of bb_run_file, which owns their parts.
GArray *bb_run_files_new(void);

bb_status bb_db_add_run_files(bb_db *db, int64_t run_id, const GArray *files, bb_error *err);

typedef struct {
    char *settings_json;
    int state;
    double burned_ha;
    GArray *files;  // of bb_run_file
} bb_db_run_inputs;

// They must be freed even if this fails.
bb_status bb_db_read_run_inputs(bb_db *db, int64_t run_id, bb_db_run_inputs *inputs, bb_error *err);
void bb_db_run_inputs_free(bb_db_run_inputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_db_run_inputs, bb_db_run_inputs_free)

#endif
