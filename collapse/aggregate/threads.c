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
                              enum fg_group group, const struct fg_event *sample)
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

static bool is_same_thread(const struct fg_last_thread *a, const struct fg_event *b,
                           enum fg_group group)
{
    return a->comm.data && a->fields == b->fields && a->tid == b->tid && a->pid == b->pid &&
           (group != FG_GROUP_CPU || a->cpu == b->cpu) && fg_text_equal(a->comm, b->comm);
}

static struct fg_comm *get_comm(struct fg_threads *threads, const struct fg_pattern *wanted,
                                struct fg_text *name)
{
    fg_name_id id = fg_names_intern(&threads->comms, *name);
    *name = fg_names_text(&threads->comms, id);
    if (id == threads->by_comm.count) {
        fg_spell_thread(&threads->label, *name);
        bool is_wanted = !wanted || fg_pattern_matches(wanted, *name) ||
                         fg_pattern_matches(wanted, fg_buffer_text(&threads->label));
        fg_vector_push(&threads->by_comm, (struct fg_comm){.is_wanted = is_wanted});
    }
    return &threads->by_comm.items[id];
}

fg_stack_id fg_threads_stack(struct fg_threads *threads, struct fg_profile *profile,
                             const struct fg_read_options *options, const struct fg_event *sample)
{
    struct fg_last_thread *last = &threads->last;
    if (is_same_thread(last, sample, options->group_by))
        return last->stack;
    *last = (struct fg_last_thread){.fields = sample->fields,
                                    .pid = sample->pid,
                                    .tid = sample->tid,
                                    .cpu = sample->cpu,
                                    .comm = sample->comm,
                                    .stack = FG_NO_STACK};
    struct fg_comm *comm = get_comm(threads, options->comm, &last->comm);
    if (!comm->is_wanted)
        return FG_NO_STACK;
    bool is_by_name = options->group_by == FG_GROUP_COMM && sample->fields & FG_HAS_COMM &&
                      fg_text_trim(sample->comm).length;
    last->stack = is_by_name && comm->stack
                      ? comm->stack
                      : make_stack(&threads->label, profile, options->group_by, sample);
    if (is_by_name)
        comm->stack = last->stack;
    return last->stack;
}

void fg_threads_free(struct fg_threads *threads)
{
    fg_names_free(&threads->comms);
    free(threads->by_comm.items);
    fg_buffer_free(&threads->label);
}
