// The limit on the vertices of a layer, which is checked before any of them is worked on.
#ifndef BACKBURN_GIS_VERTICES_H
#define BACKBURN_GIS_VERTICES_H

#include <glib.h>
#include <ogr_api.h>

#include "backburn/status.h"

// Adds those of `geometry`, which may be NULL, to `*count`, and refuses `source` once that is too many.
bb_status bb_count_vertices(const char *source, OGRGeometryH geometry, size_t *count, bb_error *err);

// For an array of structures that have their geometry at that offset.
bb_status bb_check_vertices(const char *source, const GArray *rows, size_t geometry_offset, bb_error *err);

// GDAL parses all of a GeoJSON or KML file to open it, which for a large one takes many seconds. This refuses
// such a file without opening it, and passes any other.
bb_status bb_check_text_vector(const char *path, bb_error *err);

#endif
