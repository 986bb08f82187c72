#include "perf/journal.h"

#include "perf/coder.h"

enum { SIGNATURE = 0x6a726766, MAX_PIECE_SIZE = 60000, MAX_FEATURE_SIZE = 1 << 30 };

void fg_journal_put(struct fg_buffer *records, uint32_t feature, struct fg_text *rest)
{
    struct fg_text piece = {rest->data, FG_MIN(rest->length, MAX_PIECE_SIZE)};
    *rest = fg_text_from(*rest, piece.data + piece.length);
    struct perf_event_header header = {
        .type = FG_RECORD_EVENT_TYPE,
        .size = (uint16_t)(FG_JOURNAL_HEADER_SIZE + fg_padded_length(piece))};
    fg_buffer_add_bytes(records, &header, sizeof header);
    fg_put_u32(records, SIGNATURE);
    fg_put_u32(records, feature);
    fg_put_u32(records, rest->length > 0);
    fg_put_u32(records, (uint32_t)piece.length);
    fg_put_padded(records, piece);
}

bool fg_journal_take(struct fg_journal *journal, struct fg_perf_file *file, struct fg_cursor body,
                     struct fg_error *error)
{
    uint32_t signature = fg_cursor_u32(&body), feature = fg_cursor_u32(&body);
    bool has_more = fg_cursor_u32(&body);
    struct fg_text piece = fg_cursor_bytes(&body, fg_cursor_u32(&body));
    if (signature != SIGNATURE || body.overrun)
        return true;
    if (journal->pieces.count > MAX_FEATURE_SIZE)
        return fg_fail(error, "the names that it holds are damaged; copy it again");
    journal->has_entries = file->pipeline->symbolizer.saved.lacks_inlines = true;
    journal->has_ended |= feature == FG_JOURNAL_END;
    fg_buffer_add(&journal->pieces, piece);
    if (has_more)
        return true;
    /* The events' names and formats must not change under the samples. */
    bool is_taken = (file->pipeline->has_begun && feature != FG_FEATURE_FGRAPH) ||
                    fg_feature_take(file, feature, fg_buffer_text(&journal->pieces), error);
    journal->pieces.count = 0;
    return is_taken;
}
