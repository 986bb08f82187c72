/* traced.h: frames as tracers print them, and which of them are the kernel's. */
#ifndef FG_DUMPS_TRACED_H
#define FG_DUMPS_TRACED_H

#include "collapse/format/dumps/dump.h"

/* Adds the frame of a line in any of these forms, and drops its offset:
 *
 *     work+4                                      bpftrace, bcc
 *     work+4@/src/app.c:12                        bpftrace, with debug information
 *     401134 work+4 (/usr/bin/app)                bpftrace's perf mode, stackcount -v
 *     app`work+0x1a                               DTrace
 *     0x401134 : work+0x4/0x30 [/usr/bin/app]     SystemTap
 *     work+0x4 [app]                              SystemTap's sprint_ubacktrace()
 *     0x401134
 */
void fg_traced_add_frame(struct fg_dump *dump, struct fg_text line);

/* Whether the line ends as "work+4" does, or as "work+0x4 [app]" does. */
bool fg_traced_has_offset(struct fg_text line);
bool fg_traced_has_offset_and_module(struct fg_text line);

/* Some of bcc's tools print a name as Python shows bytes: b'name'. */
struct fg_text fg_traced_unquote(struct fg_text text);

/* Ends the frames that one call, such as kstack or ustack, printed. Kernel frames that were printed
 * after user frames are moved to the leaf end. */
void fg_traced_end_part(struct fg_dump *dump);

#endif
