/* source_files.h: the source file of each function, as a profile's locations give it. */
#ifndef FG_SOURCE_FILES_H
#define FG_SOURCE_FILES_H

#include "profile/profile.h"

/* Stands for the file of a name that has code in more than one, as two static functions may. */
#define FG_SEVERAL_FILES UINT32_MAX

/* Returns the file of each frame, for the caller to free: a name, FG_SEVERAL_FILES, or FG_NO_NAME
 * if no location tells. Frames with one name and module have one file. */
fg_name_id *fg_source_files_find(const struct fg_profile *profile);

/* Gives the profile a location, without line or address, for each file of a function that only
 * `other` knows. So the table grows with the distinct functions, and not with the inputs. */
void fg_source_files_merge(struct fg_profile *profile, const struct fg_profile *other);

#endif
