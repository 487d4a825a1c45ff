// A user's layer as it is now, whatever its format, and however many files that takes.
#ifndef BACKBURN_GIS_LAYER_COPY_H
#define BACKBURN_GIS_LAYER_COPY_H

#include <glib.h>

// The bytes of a GeoPackage that holds only that layer; NULL on failure. `source` is a file, or FILE:LAYER.
GBytes *bb_layer_copy(const char *source);

#endif
