/* messages.h: the warnings that `&>` mixes into a tool's output. */
#ifndef FG_TEXT_MESSAGES_H
#define FG_TEXT_MESSAGES_H

#include "base/text.h"

/* Returns where a known message starts in the line, or NULL. It need not be at the start: output
 * to a file is written in blocks, and a warning lands wherever the last block ended. */
const char *fg_message_find(struct fg_text line);

#endif
