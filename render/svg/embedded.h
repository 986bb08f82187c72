/* embedded.h: the files of render/viewer, which the build joins. */
#ifndef FG_EMBEDDED_H
#define FG_EMBEDDED_H

extern const char fg_viewer_script[], fg_viewer_style[];

#endif
