/* evidence.h: the runs of a comparison, arranged so that any function or stack can be tallied. */
#ifndef FG_DIFF_EVIDENCE_H
#define FG_DIFF_EVIDENCE_H

#include "diff/noise.h"
#include "profile/functions.h"

enum fg_extent { FG_SELF, FG_TOTAL, FG_EXTENT_COUNT };

struct fg_evidence;

/* All four must outlive the result. Of the model, only the runs' periods and blocks are read. */
struct fg_evidence *fg_evidence_new(const struct fg_profile *comparison, const struct fg_tree *tree,
                                    const struct fg_functions *functions,
                                    const struct fg_noise *noise, bool omits_preemption);
void fg_evidence_free(struct fg_evidence *evidence);

struct fg_count fg_evidence_sum(const struct fg_evidence *evidence);

/* Each of these returns a tally, which is valid until the next call. `node` is an index into the
 * tree. A stack's self weight includes the frames that are charged to it. */
const struct fg_count *fg_evidence_of_function(struct fg_evidence *evidence, size_t function,
                                               enum fg_extent extent);
const struct fg_count *fg_evidence_of_node(struct fg_evidence *evidence, size_t node,
                                           enum fg_extent extent);

/* Whether a node other than the root has all of the total of the node before it. */
bool fg_evidence_repeats_total(const struct fg_evidence *evidence, size_t node);

#endif
