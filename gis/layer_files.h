// A landscape that comes as a folder or a zip archive with one file for each layer, as LANDFIRE's may.
#ifndef BACKBURN_GIS_LAYER_FILES_H
#define BACKBURN_GIS_LAYER_FILES_H

#include "gis/bands.h"

typedef struct {
    char *path[BB_LAYER_KINDS];  // NULL for a layer that is not there
} bb_layer_files;

// Finds them by their names. It leaves `files` empty unless `path` holds several rasters, and then it is an
// error if elevation or fuel is missing.
bb_status bb_layer_files_find(const char *path, bb_layer_files *files, bb_error *err);

void bb_layer_files_free(bb_layer_files *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bb_layer_files, bb_layer_files_free)

#endif
