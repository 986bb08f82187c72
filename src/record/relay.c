#include "record/relay.h"

#include "record/encoding.h"

#include <unistd.h>

/* Of two copies of an event, the one that is heard first counts. */
static bool is_repeat(struct fg_relay *relay, const struct fg_perf_record *record)
{
    uint64_t thread = fg_hash_pair((uint32_t)record->tid,
                                   fg_map_at(&relay->births, (uint32_t)record->tid)->number);
    union fg_value *source = fg_map_at(
        &relay->sources,
        fg_hash_pair(thread, fg_hash_pair((uintptr_t)record->event, (uint32_t)record->cpu)));
    if (!source->number)
        source->number = record->id;
    return source->number != record->id;
}

/* The kernel's copy of a stack ends at the first page that was never touched, as in the middle of
 * a large buffer. Reading such pages maps the shared page of zeros, which costs the process
 * nothing and lets the next copies through. */
static void fill_hole(struct fg_relay *relay, const struct fg_perf_record *sample)
{
    const struct fg_arch *arch = relay->chains.unwinder.arch;
    size_t copied = fg_cursor_left(&sample->stack), wanted = sample->event->attr.sample_stack_user;
    uint64_t top, page = (uint64_t)sysconf(_SC_PAGESIZE);
    if (!fg_perf_record_register(sample, arch->perf_numbers[arch->stack_pointer], &top) ||
        copied >= wanted || (copied && (top + copied) % page) ||
        fg_map_at(&relay->holes, fg_hash_pair((uint32_t)sample->tid, (top + copied) / page))
            ->number++)
        return;
    char *scratch = fg_reallocate(NULL, wanted, 1);
    fg_read_memory(sample->tid, top, scratch, wanted);
    free(scratch);
}

static const struct fg_addresses *chain_of(struct fg_relay *relay,
                                           const struct fg_perf_record *sample)
{
    const struct fg_addresses *chain = &relay->chains.chain;
    fg_chain_build(&relay->chains, sample,
                   fg_tasks_space(&relay->outlet->consumer->tasks, sample->pid));
    if (chain->count && fg_vector_last(chain) == FG_CUT_ADDRESS)
        fill_hole(relay, sample);
    return chain;
}

static void relay_sample(struct fg_relay *relay, const struct fg_perf_record *sample)
{
    const struct fg_record_options *options = relay->plan->options;
    if (options->allocations) {
        bool is_entry = sample->event == relay->plan->probes.events[FG_PROBE_ENTER];
        fg_allocations_take(&relay->allocations, sample, is_entry ? chain_of(relay, sample) : NULL);
        return;
    }
    const struct fg_addresses *chain = chain_of(relay, sample);
    relay->hidden_samples += fg_map_find(&relay->hidden, (uint32_t)sample->pid) != NULL;
    /* Thread 0 is the idle loop, but also any thread outside fgraph's pid namespace. */
    if (!sample->tid && fg_chain_has_user_part(chain)) {
        relay->foreign_samples++;
    } else if (!sample->tid && !options->keeps_idle && fg_is_idle(&relay->idle, chain)) {
        relay->idle_samples++;
        return;
    }
    fg_outlet_sample(relay->outlet,
                     fg_outlet_event(relay->outlet, sample->event->name, &sample->event->attr),
                     sample, chain);
}

static void relay_other(struct fg_relay *relay, const struct fg_perf_record *record)
{
    struct fg_cursor body = record->body;
    fg_cursor_u64(&body);
    if (record->type == PERF_RECORD_LOST) {
        relay->lost += fg_cursor_u64(&body);
        fg_allocations_lose(&relay->allocations);
    } else if (record->type == PERF_RECORD_FORK && relay->may_repeat) {
        fg_map_at(&relay->births, fg_cursor_u32(&body))->number = record->time;
    }
    fg_buffer_add(fg_outlet_begin(relay->outlet, record->type, record->misc),
                  fg_text_between(record->body.at, record->body.end));
    fg_outlet_end(relay->outlet, record);
}

static void deliver(void *context, struct fg_text bytes)
{
    struct fg_relay *relay = context;
    struct fg_perf_record record;
    fg_perf_record_open(&record, bytes, false);
    fg_perf_record_identify(&record, &relay->plan->events);
    if (relay->may_repeat &&
        (record.type == PERF_RECORD_SAMPLE || record.type == PERF_RECORD_SWITCH) &&
        is_repeat(relay, &record))
        return;
    if (record.type != PERF_RECORD_SAMPLE)
        relay_other(relay, &record);
    else if (fg_perf_record_parse_sample(&record))
        relay_sample(relay, &record);
    else
        relay->outlet->consumer->mishaps.damaged++;
}

void fg_relay_init(struct fg_relay *relay, const struct fg_plan *plan, struct fg_outlet *outlet)
{
    struct fg_dsos *dsos = &outlet->consumer->dsos;
    *relay =
        (struct fg_relay){plan, outlet, .order = {deliver, relay},
                          .chains.unwinder = {fg_arch_native(), dsos}, .idle = {&dsos->kernel}};
    if (plan->options->allocations) {
        fg_allocations_init(&relay->allocations, plan, outlet);
        return;
    }
    for (size_t i = 0; i < plan->events.list.count; i++) {
        const struct fg_perf_event *event = plan->events.list.items[i];
        if (!fg_is_tracker(event))
            fg_outlet_event(outlet, event->name, &event->attr);
    }
}

void fg_relay_free(struct fg_relay *relay)
{
    fg_order_free(&relay->order);
    fg_chain_builder_free(&relay->chains);
    fg_allocations_free(&relay->allocations);
    fg_map_free(&relay->idle.interrupts);
    fg_map_free(&relay->sources);
    fg_map_free(&relay->births);
    fg_map_free(&relay->holes);
    fg_map_free(&relay->hidden);
}

void fg_relay_take(struct fg_relay *relay, struct fg_text records)
{
    struct fg_consumer *consumer = relay->outlet->consumer;
    for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
        if (record.type == FG_RECORD_FINISHED_ROUND) {
            fg_order_end_round(&relay->order);
        } else if (fg_perf_record_identify(&record, &relay->plan->events)) {
            fg_tasks_anticipate(&consumer->tasks, &record);
            memcpy(fg_order_add(&relay->order, record.time, record.bytes.length), record.bytes.data,
                   record.bytes.length);
        } else {
            consumer->mishaps.damaged++;
        }
    }
}

/* A ring reports a loss only before its next record, and there may have been none. */
void fg_relay_finish(struct fg_relay *relay, uint64_t lost, uint64_t time)
{
    fg_order_flush(&relay->order);
    if (lost <= relay->lost)
        return;
    struct fg_buffer *body = fg_outlet_begin(relay->outlet, PERF_RECORD_LOST, 0);
    fg_put_u64(body, relay->outlet->consumer->events.list.items[0]->ids.items[0]);
    fg_put_u64(body, lost - relay->lost);
    fg_outlet_end(relay->outlet, &(struct fg_perf_record){.time = time});
}
