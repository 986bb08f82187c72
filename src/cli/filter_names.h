/* filter_names.h: saying in a profile which filters it went through. */
#ifndef FG_FILTER_NAMES_H
#define FG_FILTER_NAMES_H

#include "cli/settings.h"

/* Adds the command line's filters to the profile's FG_FILTERS_FACT, unless it ends with them. */
void fg_name_filters(const struct fg_settings *settings, struct fg_profile *profile);

#endif
