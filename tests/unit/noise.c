/* noise.c: the test of significance gives the results that the viewer's tests expect of it too.
 * With the argument --print, this prints the vectors with the results that it gives now. */
#include "diff/noise.h"
#include "tests/unit/unit.h"

#include <stdio.h>

#define VECTORS "tests/data/noise-vectors.txt"

enum { MAX_RUNS = 16, MAX_PARTS = 64 };

struct reader {
    FILE *file;
    char line[1024];
    int line_number;
    struct fg_noise noise;
    struct fg_noise_run runs[MAX_RUNS];
};

struct result {
    int verdict;
    double p;
};

static void read_noise(struct reader *reader, char *at)
{
    struct fg_noise *noise = &reader->noise;
    *noise = (struct fg_noise){
        .runs = reader->runs, .is_paired = strstr(at, "paired"), .has_sizes = strstr(at, "sizes")};
    double *fields[] = {&noise->alpha, &noise->whole,           &noise->drift,
                        &noise->burst, &noise->length_variance, &noise->length_freedom};
    for (size_t i = 0; i < FG_COUNT(fields); i++)
        *fields[i] = strtod(at, &at);
}

static void read_run(struct reader *reader, char *side)
{
    assert_true(reader->noise.run_count < MAX_RUNS);
    struct fg_noise_run *run = &reader->runs[reader->noise.run_count++];
    char *at = side + strcspn(side, " ");
    run->is_baseline = fg_text_starts(fg_text_of(side), "before");
    run->blocks = (uint32_t)strtoul(at, &at, 10);
    run->length = strtod(at, NULL);
}

/* Reads a line, and takes in what it says of the model. Returns false at the end. */
static bool read_line(struct reader *reader)
{
    if (!fgets(reader->line, sizeof reader->line, reader->file))
        return false;
    reader->line_number++;
    if (fg_text_starts(fg_text_of(reader->line), "noise "))
        read_noise(reader, reader->line + strlen("noise "));
    else if (fg_text_starts(fg_text_of(reader->line), "run "))
        read_run(reader, reader->line + strlen("run "));
    return true;
}

/* Returns where the line's expected result starts, or NULL if the line is not a tally. */
static char *read_tally(struct reader *reader, struct fg_count *tally)
{
    if (!fg_text_starts(fg_text_of(reader->line), "tally "))
        return NULL;
    size_t count = fg_noise_part_count(&reader->noise);
    assert_true(count <= MAX_PARTS);
    char *at = reader->line + strlen("tally ");
    for (size_t i = 0; i < count; i++) {
        tally[i].events = strtod(at, &at);
        tally[i].weight = *at == ':' ? strtod(at + 1, &at) : tally[i].events;
    }
    if (!fg_text_starts(fg_text_of(at), " ="))
        fail_msg(VECTORS ":%d: the tally must have %zu parts", reader->line_number, count);
    return at + strlen(" =");
}

static struct result judge(const struct fg_noise *noise, const struct fg_count *tally)
{
    struct result result;
    result.verdict = (int)fg_noise_test(noise, tally, &result.p);
    assert_int_equal(fg_noise_test(noise, tally, NULL), result.verdict);
    return result;
}

static void open_vectors(struct reader *reader)
{
    *reader = (struct reader){.file = fopen(VECTORS, "r")};
    assert_non_null(reader->file);
}

TEST(each_vector_has_its_verdict_and_p_value)
{
    struct reader reader;
    size_t count = 0;
    for (open_vectors(&reader); read_line(&reader);) {
        struct fg_count tally[MAX_PARTS];
        char *at = read_tally(&reader, tally);
        if (!at)
            continue;
        struct result given = judge(&reader.noise, tally);
        long verdict = strtol(at, &at, 10);
        double p = strtod(at, NULL);
        if (given.verdict != verdict || !(fabs(given.p - p) <= 1e-5 * p))
            fail_msg(VECTORS ":%d: the result is %d %.6g", reader.line_number, given.verdict,
                     given.p);
        count++;
    }
    fclose(reader.file);
    assert_true(count > 0);
}

static int print_vectors(void)
{
    struct reader reader;
    for (open_vectors(&reader); read_line(&reader);) {
        struct fg_count tally[MAX_PARTS];
        const char *end = read_tally(&reader, tally);
        if (end) {
            struct result given = judge(&reader.noise, tally);
            printf("%.*s %d %.6g\n", (int)(end - reader.line), reader.line, given.verdict, given.p);
        } else {
            fputs(reader.line, stdout);
        }
    }
    return fclose(reader.file);
}

int main(int count, char **words)
{
    if (count > 1 && !strcmp(words[1], "--print"))
        return print_vectors();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_vector_has_its_verdict_and_p_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
