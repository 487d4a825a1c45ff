// Keeps GDAL off the network, unless a user names something on it.
#ifndef BACKBURN_GIS_NETWORK_H
#define BACKBURN_GIS_NETWORK_H

#include "backburn/status.h"

void bb_network_close(void);

// For a name that a user gave. A URL opens the network to the process from then on. A local file that takes
// its data from elsewhere is refused.
bb_status bb_network_admit(const char *source, bb_error *err);

#endif
