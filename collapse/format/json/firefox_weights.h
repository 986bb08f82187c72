/* firefox_weights.h: what the samples of a Firefox profile weigh.
 *
 * A thread is sampled whether it runs or waits. So by default a sample weighs the CPU time that its
 * thread used since the one before. */
#ifndef FG_JSON_FIREFOX_WEIGHTS_H
#define FG_JSON_FIREFOX_WEIGHTS_H

#include "collapse/format/json/firefox_file.h"

struct fg_firefox_weighing {
    const char *event; /* NULL unless the weights are of the CPU */
    enum fg_unit unit;
    double scale;                 /* from the file's numbers to that unit */
    uint64_t waiting, unmeasured; /* samples that used no CPU, and those that do not say */
};

/* Takes on --event. `tracks` has one for each thread. */
bool fg_firefox_choose_weighing(struct fg_firefox_weighing *weighing,
                                const struct fg_firefox_file *file, const struct fg_track *tracks,
                                struct fg_importer *importer, struct fg_error *error);

/* Gives a sample its weight, which is 0 if it is to be left out, and its count. */
bool fg_firefox_weigh(struct fg_firefox_weighing *weighing, const struct fg_firefox_thread *thread,
                      size_t row, struct fg_timed_sample *sample, struct fg_error *error);

/* Whether the sample weighs CPU time, but its thread did not run on after it. Its stack then shows
 * where the thread waited, and not where it used that time. */
bool fg_firefox_has_stopped(const struct fg_firefox_weighing *weighing,
                            const struct fg_firefox_thread *thread, size_t row);

/* Gives the profile its unit and event, and notes what was left out. */
void fg_firefox_describe_weights(const struct fg_firefox_weighing *weighing,
                                 const struct fg_importer *importer);

#endif
