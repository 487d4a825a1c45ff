// A fire's perimeters as GeoJSON, a Shapefile or KML, for programs that read no GeoPackage.
#ifndef BACKBURN_GIS_PERIMETER_COPIES_H
#define BACKBURN_GIS_PERIMETER_COPIES_H

#include "gis/burn_sheet.h"

// `formats` is some of "geojson,shp,kml", or NULL for none.
bb_status bb_perimeter_formats_check(const char *formats, bb_error *err);

// Writes the sheet's `perimeter_formats`, which have passed the check.
bb_status bb_write_perimeter_copies(const bb_burn_sheet *sheet, const char *folder, bb_error *err);

#endif
