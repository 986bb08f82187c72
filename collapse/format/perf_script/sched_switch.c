#include "collapse/format/perf_script/sched_switch.h"

/* A thread's name may hold anything, so the fields are taken from the right. They are either
 * "... prev_pid=12 prev_prio=120" or, with libtraceevent's plugin, "name:12 [120]". */
static bool take_tid(struct fg_text side, int32_t *tid)
{
    fg_text_take_last_word(&side);
    struct fg_text word = fg_text_take_last_word(&side);
    const char *digits = fg_text_end(word);
    while (digits > word.data && fg_is_digit(digits[-1]))
        digits--;
    uint64_t number;
    if (!fg_text_to_decimal(fg_text_from(word, digits), &number) || number > INT32_MAX)
        return false;
    *tid = (int32_t)number;
    return true;
}

void fg_parse_sched_switch(struct fg_event *sample, struct fg_text payload)
{
    if (!fg_text_starts(sample->name, "sched:sched_switch"))
        return;
    const char *arrow = fg_text_find(payload, " ==> next_comm=");
    if (!arrow && !(arrow = fg_text_find(payload, " ==> ")))
        return;
    struct fg_text before = fg_text_before(payload, arrow);
    struct fg_text state = fg_text_take_last_word(&before);
    fg_text_drop_prefix(&state, "prev_state=");
    if (!state.length || !take_tid(before, &sample->prev_tid) ||
        !take_tid(payload, &sample->next_tid))
        return;
    sample->fields |= FG_HAS_SWITCH;
    sample->prev_state = state.data[0] == 'R'           ? FG_STATE_PREEMPTED
                         : strchr("XxZ", state.data[0]) ? FG_STATE_DEAD
                                                        : FG_STATE_BLOCKED;
}
