/* report.c: what the symbolizer has to say about the DSOs that were sampled. */
#include "symbol/symbolizer.h"
#include "symbol/unnamed.h"

static struct fg_explanation explain(const void *context, struct fg_text module)
{
    const struct fg_symbolizer *symbolizer = context;
    struct fg_explanation found = {0};
    for (size_t i = 0; !found.reason && i < symbolizer->sampled.count; i++) {
        const struct fg_dso *dso = fg_symbolizer_sampled_dso(symbolizer, i);
        if (module.length && fg_text_is(module, dso->path))
            found = (struct fg_explanation){.reason = dso->diagnostic, .advice = dso->advice};
    }
    return found;
}

/* Each of these warns of one kind of problem, and returns whether the DSO has it. */
typedef bool problem_note(const struct fg_symbolizer *symbolizer, const struct fg_dso *dso,
                          struct fg_profile *profile);

static bool note_doubt(const struct fg_symbolizer *symbolizer, const struct fg_dso *dso,
                       struct fg_profile *profile)
{
    (void)symbolizer;
    if (dso->is_doubtful)
        fg_profile_note(profile, FG_WARNING,
                        "names in %s may be wrong: the file here is not the one that ran, and perf "
                        "may have listed its build id in error; record with --buildid-mmap",
                        dso->path);
    return dso->is_doubtful;
}

static bool note_missing_inlines(const struct fg_symbolizer *symbolizer, const struct fg_dso *dso,
                                 struct fg_profile *profile)
{
    (void)symbolizer;
    const char *missing = fg_binary_missing_file(dso->binary);
    bool is_damaged = fg_binary_has_damaged_dwarf(dso->binary);
    if (missing)
        fg_profile_note(profile, FG_HINT,
                        "inlined calls in %s are left out: they are in %s, which is missing or "
                        "cannot be opened safely",
                        dso->path, missing);
    else if (is_damaged)
        fg_profile_note(profile, FG_WARNING,
                        "inlined calls and source lines in %s are left out: its DWARF is damaged, "
                        "or compressed in an unknown way",
                        dso->path);
    return missing || is_damaged;
}

/* Saved symbols name the frames without the file, but may have no lines. */
static bool note_missing_lines(const struct fg_symbolizer *symbolizer, const struct fg_dso *dso,
                               struct fg_profile *profile)
{
    bool is_missing = symbolizer->dsos->options->source_lines && !dso->has_saved_lines &&
                      symbolizer->saved.count && dso->kind == FG_DSO_FILE && !dso->binary &&
                      dso->diagnostic;
    if (is_missing)
        fg_profile_note(profile, FG_WARNING,
                        "source lines in %s are left out, as it has changed or gone since the "
                        "recording: %s",
                        dso->path, dso->diagnostic);
    return is_missing;
}

static void list_builds(const struct fg_symbolizer *symbolizer, struct fg_profile *profile)
{
    for (size_t i = symbolizer->sampled.count; i--;) {
        const struct fg_dso *dso = fg_symbolizer_sampled_dso(symbolizer, i);
        const struct fg_build_id *id = &dso->identity.id;
        if (dso->kind == FG_DSO_FILE)
            fg_builds_add(
                &profile->builds, fg_text_of(dso->path),
                (struct fg_text){(const char *)id->bytes, dso->is_doubtful ? 0 : id->length});
    }
}

/* Each kind of problem is reported for one DSO only. */
void fg_symbolizer_report(const struct fg_symbolizer *symbolizer, struct fg_profile *profile)
{
    static problem_note *const notes[] = {note_doubt, note_missing_inlines, note_missing_lines};
    fg_note_unnamed(profile, explain, symbolizer);
    list_builds(symbolizer, profile);
    for (size_t kind = 0; kind < FG_COUNT(notes); kind++) {
        for (size_t i = 0; i < symbolizer->sampled.count; i++) {
            if (notes[kind](symbolizer, fg_symbolizer_sampled_dso(symbolizer, i), profile))
                break;
        }
    }
}
