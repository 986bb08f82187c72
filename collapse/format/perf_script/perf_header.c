#include "collapse/format/perf_script/perf_header.h"

/* perf pads each number to a fixed width, so the width (including the leading blank) identifies a
 * lone number. For retyped or reflowed text the parser falls back on position. */
enum {
    ID_WIDTH = 6,
    WIDE_ID_WIDTH = 8,
    PERIOD_WIDTH = 11,
    TIME_WIDTH = 14,
    ADDRESS_WIDTH = FG_ADDRESS_DIGITS + 1
};
enum { PADDED_COMM_LENGTH = 16, MAX_PID = 4194304, MIN_DECIMALS = 3 };

static bool to_id(struct fg_text word, int32_t *id)
{
    uint64_t value;
    if (fg_text_is(word, "-1"))
        *id = -1;
    else if (fg_text_to_decimal(word, &value) && value <= INT32_MAX)
        *id = (int32_t)value;
    else
        return false;
    return true;
}

static bool to_ids(struct fg_text word, struct fg_event *sample)
{
    struct fg_text tid = word;
    struct fg_text pid = fg_text_take_until(&tid, '/');
    if (pid.length == word.length ? !to_id(word, &sample->tid)
                                  : !to_id(pid, &sample->pid) || !to_id(tid, &sample->tid))
        return false;
    sample->fields |= FG_HAS_TID | (pid.length == word.length ? 0 : FG_HAS_PID);
    return true;
}

static bool to_cpu(struct fg_text word, int32_t *cpu)
{
    return word.length >= 5 && fg_text_drop_prefix(&word, "[") && fg_text_drop_suffix(&word, "]") &&
           (to_id(word, cpu) || fg_text_is(word, "-01"));
}

static bool to_time(struct fg_text word, uint64_t *time)
{
    const char *point = fg_text_first(word, '.');
    return point && fg_is_digit(word.data[0]) && fg_text_drop_suffix(&word, ":") &&
           fg_text_end(word) - point > MIN_DECIMALS && fg_text_to_fixed(word, 9, time);
}

static bool is_made_of(struct fg_text word, const char *bytes)
{
    for (size_t i = 0; i < word.length; i++) {
        if (!word.data[i] || !strchr(bytes, word.data[i]))
            return false;
    }
    return word.length > 0;
}

static bool is_id_or_cpu(struct fg_text word)
{
    struct fg_event ignored = {0};
    return to_ids(word, &ignored) || to_cpu(word, &ignored.cpu);
}

/* The width of the last word with the blanks before it. */
static size_t last_width(struct fg_text text)
{
    struct fg_text before = text = fg_text_trim_end(text);
    fg_text_take_last_word(&before);
    /* The first field has no blank before it. */
    return text.length - fg_text_trim_end(before).length + !fg_text_trim(before).length;
}

/* Drops what -F +tod and -F +misc put before the time. */
static struct fg_text without_extras(struct fg_text text)
{
    struct fg_text before = text;
    struct fg_text word = fg_text_take_last_word(&before);
    if (word.length >= 8 && word.data[2] == ':' && is_made_of(word, "0123456789:.")) {
        if (!is_made_of(fg_text_take_last_word(&before), "0123456789-"))
            return text;
        text = before;
        word = fg_text_take_last_word(&before);
    }
    struct fg_text earlier = before;
    bool is_misc = is_made_of(word, "KUHGgMESp") && is_id_or_cpu(fg_text_take_last_word(&earlier));
    return is_misc ? before : text;
}

/* "worker 1" ends in a number that is too narrow for a tid, unless the padding is lost. */
static bool ends_in_ids(struct fg_text text, bool unpadded)
{
    struct fg_text before = text;
    struct fg_text word = fg_text_take_last_word(&before);
    return unpadded || word.length > 2 || last_width(text) >= ID_WIDTH ||
           !fg_text_trim(before).length;
}

/* Parses COMM PID/TID [CPU], from the right. */
static void parse_thread(struct fg_text text, bool no_ids, bool unpadded, struct fg_event *sample)
{
    struct fg_text before = text = without_extras(text);
    if (to_cpu(fg_text_take_last_word(&before), &sample->cpu)) {
        sample->fields |= FG_HAS_CPU;
        text = before;
    }
    before = text;
    if (!no_ids && ends_in_ids(text, unpadded) && to_ids(fg_text_take_last_word(&before), sample))
        text = before;
    sample->comm = fg_text_trim(text);
    if (sample->comm.length)
        sample->fields |= FG_HAS_COMM;
}

/* Without a time between them, the number before the event may be a period or a tid. */
static void parse_thread_and_period(struct fg_text text, bool no_ids, struct fg_event *sample)
{
    struct fg_text before = text;
    uint64_t number;
    bool unpadded = false;
    if (fg_text_to_decimal(fg_text_take_last_word(&before), &number)) {
        size_t width = last_width(text);
        struct fg_text earlier = before;
        struct fg_text previous = fg_text_take_last_word(&earlier);
        bool after_ids =
            is_id_or_cpu(previous) && fg_text_trim(earlier).length && ends_in_ids(before, false);
        bool as_wide_as_id = width == ID_WIDTH || width == WIDE_ID_WIDTH;
        if (width >= PERIOD_WIDTH || number > MAX_PID || (after_ids && !as_wide_as_id)) {
            sample->weight = number;
            sample->fields |= FG_HAS_WEIGHT;
            unpadded = width < PERIOD_WIDTH;
            text = before;
        }
    }
    parse_thread(text, no_ids, unpadded, sample);
}

/* Splits off the frame that ends the line of a sample without a call graph. With -F +addr a data
 * address comes before it. */
static struct fg_text take_frame(struct fg_text *text)
{
    struct fg_text rest = *text;
    const char *frame = fg_text_end(*text);
    uint64_t address;
    for (const char *field = rest.data; rest.length; field = rest.data) {
        struct fg_text word = fg_text_take_word(&rest);
        if (rest.data - field >= ADDRESS_WIDTH && fg_text_to_hex(word, &address))
            frame = field;
    }
    rest = fg_text_from(*text, frame);
    *text = fg_text_before(*text, frame);
    return rest;
}

static void parse_payload(struct fg_text text, struct fg_perf_header *header)
{
    header->frame = take_frame(&text);
    header->payload = fg_text_trim(text);
    struct fg_text rest = text;
    uint64_t address;
    bool is_unpadded_frame = !header->frame.length && fg_text_ends(text, ")") &&
                             fg_text_to_hex(fg_text_take_word(&rest), &address);
    if (is_unpadded_frame)
        header->frame = text;
}

static bool to_event(struct fg_text word, struct fg_event *sample)
{
    if (!fg_text_drop_suffix(&word, ":") || !word.length)
        return false;
    sample->name = word;
    sample->fields |= FG_HAS_NAME;
    return true;
}

/* Parses what follows the time, and tells whether the period has lost its padding. */
static bool parse_event(struct fg_text text, struct fg_perf_header *header)
{
    struct fg_event *sample = &header->sample;
    struct fg_text rest = text;
    struct fg_text word = fg_text_take_word(&rest);
    if (fg_text_starts(word, "PERF_RECORD_")) {
        header->is_record = true;
        header->payload = fg_text_trim(text);
        return false;
    }
    size_t width = (size_t)(rest.data - text.data);
    bool unpadded = false;
    if ((width < ADDRESS_WIDTH || word.length + 1 == width) &&
        fg_text_to_decimal(word, &sample->weight)) {
        sample->fields |= FG_HAS_WEIGHT;
        unpadded = width < PERIOD_WIDTH;
        text = rest;
        word = fg_text_take_word(&rest);
    }
    parse_payload(to_event(word, sample) ? rest : text, header);
    return unpadded;
}

/* Finds the time. A thread may have a name like "v1 2.000: x", so an unpadded one near the start of
 * the line counts only if no other follows. */
static struct fg_text find_time(struct fg_text line, uint64_t *time)
{
    struct fg_text found = {0}, rest = fg_text_trim(line);
    const char *start = rest.data;
    for (const char *colon; (colon = fg_text_first(rest, ':'));) {
        rest = fg_text_from(line, colon + 1);
        struct fg_text before = fg_text_before(line, colon + 1);
        struct fg_text word = fg_text_take_last_word(&before);
        if ((rest.length && !fg_is_blank(rest.data[0])) || !to_time(word, time))
            continue;
        found = word;
        if (rest.data - start > FG_COMM_LENGTH ||
            (rest.data - line.data != PADDED_COMM_LENGTH &&
             last_width(fg_text_before(line, rest.data)) >= TIME_WIDTH))
            break;
    }
    return found;
}

/* Finds the event in a header without a time, passing over a name like "tmux: server". */
static struct fg_text find_event(struct fg_text line)
{
    struct fg_text found = {0}, rest = line, previous = {line.data, 0};
    for (struct fg_text word; (word = fg_text_take_word(&rest)).length; previous = word) {
        if (word.length < 2 || !fg_text_ends(word, ":"))
            continue;
        struct fg_text after = rest;
        take_frame(&after);
        bool is_last = !fg_text_trim(after).length;
        bool beyond_comm = fg_text_trim(fg_text_before(line, rest.data)).length > FG_COMM_LENGTH;
        bool is_tracepoint = fg_text_first(word, ':') < fg_text_end(word) - 1;
        if (is_last || (beyond_comm && (is_tracepoint || is_id_or_cpu(previous))))
            return word;
        if (is_tracepoint && !found.length)
            found = word;
    }
    return found;
}

static void parse_untimed(struct fg_text line, bool no_ids, struct fg_perf_header *header)
{
    const char *record = fg_text_find(line, "PERF_RECORD_");
    struct fg_text event = record ? FG_TEXT("") : find_event(line);
    if (record) {
        parse_event(fg_text_from(line, record), header);
        line = fg_text_before(line, record);
    } else if (to_event(event, &header->sample)) {
        parse_payload(fg_text_from(line, fg_text_end(event)), header);
        line = fg_text_before(line, event.data);
    } else {
        header->frame = take_frame(&line);
    }
    parse_thread_and_period(line, no_ids, &header->sample);
}

void fg_perf_header_parse(struct fg_text line, bool no_ids, struct fg_perf_header *header)
{
    struct fg_text nothing = {line.data, 0};
    *header = (struct fg_perf_header){
        .sample = {.comm = nothing, .name = nothing}, .payload = nothing, .frame = nothing};
    struct fg_text time = find_time(line, &header->sample.time);
    if (!time.length) {
        parse_untimed(line, no_ids, header);
        return;
    }
    header->sample.fields |= FG_HAS_TIME;
    bool unpadded = parse_event(fg_text_from(line, fg_text_end(time)), header) ||
                    last_width(fg_text_before(line, fg_text_end(time))) < TIME_WIDTH;
    parse_thread(fg_text_before(line, time.data), no_ids, unpadded, &header->sample);
}
