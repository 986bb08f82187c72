#include "render/svg/embedded.h"

#include "base/embed.h"

FG_EMBED(fg_viewer_script, "viewer.js");
FG_EMBED(fg_viewer_style, "viewer.css");
