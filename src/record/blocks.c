#include "record/blocks.h"

#include "process/event_name.h"

void fg_blocks_announce(struct fg_sampler *sampler, struct perf_event_attr attr)
{
    attr.type = PERF_TYPE_SOFTWARE;
    attr.config = FG_OWN_EVENT_CONFIG;
    attr.bp_addr = attr.bp_len = attr.bp_type = 0;
    if (sampler->context->options->allocations != FG_LIVE_ALLOCATIONS) {
        fg_sampler_announce(sampler, FG_ALLOC_EVENT, attr, NULL);
        return;
    }
    attr.sample_type |= PERF_SAMPLE_ADDR;
    fg_sampler_announce(sampler, FG_LIVE_ALLOC_EVENT, attr, NULL);
    fg_sampler_announce(sampler, FG_FREE_EVENT, attr, NULL);
}

void fg_event_set_block(struct fg_event *event, bool tracks_frees, uint64_t address, uint64_t size,
                        uint64_t count)
{
    event->kind = tracks_frees ? FG_EVENT_ALLOC : FG_EVENT_SAMPLE;
    event->name = fg_text_of(tracks_frees ? FG_LIVE_ALLOC_EVENT : FG_ALLOC_EVENT);
    event->address = tracks_frees ? address : 0;
    event->count = count;
    event->weight = size * count;
}

void fg_event_set_free(struct fg_event *event, uint64_t address, uint64_t length)
{
    event->kind = FG_EVENT_FREE;
    event->name = FG_TEXT(FG_FREE_EVENT);
    event->address = address;
    event->count = 1;
    event->weight = event->traits & FG_IS_MAPPING ? length : 1;
}

void fg_blocks_explain_no_samples(const struct fg_source *source, struct fg_error *error)
{
    if (!fg_sampler_explain_no_samples((const struct fg_sampler *)source, error))
        fg_error_set(error, "no samples: nothing called the malloc that was probed; for other "
                            "allocators, try -e page-faults");
}
