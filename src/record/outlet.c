#include "record/outlet.h"

#include "record/encoding.h"
#include "record/system.h"

const struct fg_perf_event *fg_outlet_event(struct fg_outlet *outlet, const char *name,
                                            const struct perf_event_attr *recorded)
{
    struct fg_perf_events *events = &outlet->consumer->events;
    for (size_t i = 0; i < events->list.count; i++) {
        if (!strcmp(events->list.items[i]->name, name))
            return events->list.items[i];
    }
    struct perf_event_attr attr = *recorded;
    attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                       PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
                       PERF_SAMPLE_CALLCHAIN |
                       (recorded->sample_type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW));
    attr.sample_id_all = true;
    attr.sample_max_stack =
        recorded->sample_stack_user ? UINT16_MAX : (uint16_t)fg_perf_setting("max_stack");
    attr.exclude_callchain_user = attr.build_id = false;
    attr.read_format = attr.branch_sample_type = attr.sample_regs_user = attr.sample_stack_user = 0;
    struct fg_perf_event *event = fg_perf_events_add(events, &attr);
    fg_perf_event_rename(event, fg_text_of(name));
    fg_perf_events_add_id(events, event, events->list.count);
    return event;
}

struct fg_buffer *fg_outlet_begin(struct fg_outlet *outlet, uint32_t type, uint16_t misc)
{
    outlet->record.count = 0;
    fg_buffer_add_bytes(&outlet->record, &(struct perf_event_header){type, misc},
                        sizeof(struct perf_event_header));
    return &outlet->record;
}

static struct fg_text seal(struct fg_buffer *record)
{
    uint16_t size = (uint16_t)record->count;
    memcpy(record->items + offsetof(struct perf_event_header, size), &size, sizeof size);
    return fg_buffer_text(record);
}

static void send_record(struct fg_outlet *outlet, struct fg_text record)
{
    fg_consumer_take(outlet->consumer, record);
    if (outlet->file)
        fg_data_file_add(outlet->file, record);
}

static void put_thread_and_time(struct fg_buffer *record, const struct fg_perf_record *stamp)
{
    fg_put_u32(record, (uint32_t)stamp->pid);
    fg_put_u32(record, (uint32_t)stamp->tid);
    fg_put_u64(record, stamp->time);
}

static void put_cpu(struct fg_buffer *record, const struct fg_perf_record *stamp)
{
    fg_put_u32(record, (uint32_t)stamp->cpu);
    fg_put_u32(record, 0);
}

void fg_outlet_sample(struct fg_outlet *outlet, const struct fg_perf_event *event,
                      const struct fg_perf_record *sample, const struct fg_addresses *chain)
{
    struct fg_buffer *record = fg_outlet_begin(outlet, PERF_RECORD_SAMPLE, sample->misc);
    size_t most_frames = (FG_RECORD_SIZE_LIMIT - 128 - sample->raw.length) / 8,
           frames = FG_MIN(chain->count, most_frames);
    fg_put_u64(record, event->ids.items[0]);
    fg_put_u64(record, sample->ip);
    put_thread_and_time(record, sample);
    if (event->attr.sample_type & PERF_SAMPLE_ADDR)
        fg_put_u64(record, sample->address);
    put_cpu(record, sample);
    fg_put_u64(record, sample->period);
    fg_put_u64(record, frames + (frames < chain->count));
    fg_buffer_add_bytes(record, chain->items, 8 * frames);
    if (frames < chain->count)
        fg_put_u64(record, FG_CUT_ADDRESS);
    if (event->attr.sample_type & PERF_SAMPLE_RAW) {
        fg_put_u32(record, (uint32_t)sample->raw.length);
        fg_buffer_add(record, sample->raw);
        fg_vector_extend(record, (record->count + 7) & ~(size_t)7);
    }
    send_record(outlet, seal(record));
}

void fg_outlet_end(struct fg_outlet *outlet, const struct fg_perf_record *stamp)
{
    struct fg_consumer *consumer = outlet->consumer;
    put_thread_and_time(&outlet->record, stamp);
    put_cpu(&outlet->record, stamp);
    fg_put_u64(&outlet->record, consumer->events.list.items[0]->ids.items[0]);
    struct fg_perf_record record;
    fg_perf_record_open(&record, seal(&outlet->record), false);
    if (!stamp->time && fg_perf_record_identify(&record, &consumer->events))
        fg_tasks_anticipate(&consumer->tasks, &record);
    send_record(outlet, record.bytes);
}
