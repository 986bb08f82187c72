/* matching.h: giving a function one name on both sides of a comparison. */
#ifndef FG_DIFF_MATCHING_H
#define FG_DIFF_MATCHING_H

#include "base/buffer.h"
#include "profile/profile.h"

/* Appends the name without what differs between builds and runs: addresses, pids, JIT tiers, Rust's
 * hashes and compilers' suffixes. */
void fg_stable_name(struct fg_buffer *stable, struct fg_text name);

/* Merges the frames that have the same stable name, whatever their modules and kinds. */
void fg_profile_match_frames(struct fg_profile *profile);

/* Writes each hexadecimal number as "0x...", as difffolded.pl -s does. */
void fg_profile_strip_addresses(struct fg_profile *profile);

#endif
