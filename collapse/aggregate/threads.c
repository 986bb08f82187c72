#include "collapse/aggregate/threads.h"

void fg_spell_thread(struct fg_buffer *label, struct fg_text comm)
{
    label->count = 0;
    fg_add_foldable(label, fg_text_trim(comm));
    for (size_t i = 0; i < label->count; i++) {
        if (label->items[i] == ' ')
            label->items[i] = '_';
    }
}

static void add_id(struct fg_buffer *label, char separator, int32_t id, bool known)
{
    if (known)
        fg_buffer_printf(label, "%c%d", separator, id);
    else
        fg_buffer_printf(label, "%c?", separator);
}

static fg_stack_id make_stack(struct fg_buffer *label, struct fg_profile *profile,
                              enum fg_group group, const struct fg_sample *sample)
{
    if (group == FG_GROUP_NONE || (group == FG_GROUP_COMM && !(sample->fields & FG_HAS_COMM)))
        return FG_ROOT_STACK;
    fg_spell_thread(label, group == FG_GROUP_CPU ? FG_TEXT("cpu") : sample->comm);
    if (!label->count)
        add_id(label, ':', sample->tid, sample->fields & FG_HAS_TID); /* as perf names it */
    if (group == FG_GROUP_CPU)
        add_id(label, '-', sample->cpu, sample->fields & FG_HAS_CPU);
    if (group == FG_GROUP_PID || group == FG_GROUP_TID)
        add_id(label, '-', sample->pid, sample->fields & FG_HAS_PID);
    if (group == FG_GROUP_TID)
        add_id(label, '/', sample->tid, sample->fields & FG_HAS_TID);
    fg_frame_id frame =
        fg_frames_add(&profile->frames, fg_buffer_text(label), FG_TEXT(""), FG_KIND_THREAD, 0);
    return fg_stacks_child(&profile->stacks, FG_ROOT_STACK, frame);
}

static bool is_like(const struct fg_sample *a, const struct fg_sample *b, enum fg_group group)
{
    return a->comm.data && a->fields == b->fields && a->tid == b->tid && a->pid == b->pid &&
           (group != FG_GROUP_CPU || a->cpu == b->cpu) && fg_text_equal(a->comm, b->comm);
}

fg_stack_id fg_threads_stack(struct fg_threads *threads, struct fg_profile *profile,
                             const struct fg_read_options *options, const struct fg_sample *sample)
{
    if (is_like(&threads->last, sample, options->group_by))
        return threads->last_stack;
    fg_name_id id = fg_names_intern(&threads->comms, sample->comm);
    if (id == threads->comm_matches.count) {
        fg_spell_thread(&threads->label, sample->comm);
        fg_vector_push(&threads->comm_matches,
                       !options->comm || fg_pattern_matches(options->comm, sample->comm) ||
                           fg_pattern_matches(options->comm, fg_buffer_text(&threads->label)));
    }
    threads->last = *sample;
    threads->last.comm = fg_names_text(&threads->comms, id);
    threads->last_stack = threads->comm_matches.items[id]
                              ? make_stack(&threads->label, profile, options->group_by, sample)
                              : FG_NO_STACK;
    return threads->last_stack;
}

void fg_threads_free(struct fg_threads *threads)
{
    fg_names_free(&threads->comms);
    free(threads->comm_matches.items);
    fg_buffer_free(&threads->label);
}
