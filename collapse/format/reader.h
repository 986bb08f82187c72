/* reader.h: what an input format provides. A new format is one file, and one row in detect.c. */
#ifndef FG_FORMAT_READER_H
#define FG_FORMAT_READER_H

#include "collapse/options.h"
#include "profile/profile.h"

struct fg_input {
    struct fg_stream *stream;
    const char *directory; /* set if the stream is the `data` file in perf's output directory */
    struct fg_text head;   /* what the probe saw; valid until the stream is read */
    const struct fg_read_options *options;
    /* A copy of the options. A reader of aggregated input clears those that it applies itself. */
    struct fg_read_options unmet;
    bool marks_threads; /* starts as the reader's default; `read` may change it */
};

struct fg_reader {
    const char *name;
    /* Tells whether this is the format. `head` is the input's start. For a format without a
     * signature, it ends with a whole line. */
    bool (*probe)(struct fg_text head);
    /* Fills an empty profile. */
    bool (*read)(struct fg_input *input, struct fg_profile *profile, struct fg_error *error);
    /* The format lists individual samples, which the reader filters through an aggregator. For
     * other formats the selection options are applied afterwards, where possible. */
    bool has_samples;
    /* The reader marks thread frames itself, so a first frame is not assumed to be a thread. */
    bool marks_threads;
};

/* Whether a reader of aggregated input must also fill the timeline. */
static inline bool fg_wants_timeline(const struct fg_read_options *options, bool timed)
{
    return timed ? options->keep_timeline || options->window.given : options->keep_order;
}

extern const struct fg_reader fg_perf_data_reader;
extern const struct fg_reader fg_jfr_reader;
extern const struct fg_reader fg_svg_reader;
extern const struct fg_reader fg_pprof_reader;
extern const struct fg_reader fg_speedscope_reader;
extern const struct fg_reader fg_cpuprofile_reader;
extern const struct fg_reader fg_trace_event_reader;
extern const struct fg_reader fg_firefox_reader;
extern const struct fg_reader fg_jstack_json_reader;
extern const struct fg_reader fg_bpftrace_json_reader;
extern const struct fg_reader fg_bpftrace_reader;
extern const struct fg_reader fg_bcc_histogram_reader;
extern const struct fg_reader fg_bcc_reader;
extern const struct fg_reader fg_dtrace_reader;
extern const struct fg_reader fg_systemtap_reader;
extern const struct fg_reader fg_jstack_reader;
extern const struct fg_reader fg_gdb_reader;
extern const struct fg_reader fg_values_reader;
extern const struct fg_reader fg_perf_script_reader;
extern const struct fg_reader fg_folded_diff_reader;
extern const struct fg_reader fg_folded_reader;

#endif
