/* libfuzzer.c: gives libFuzzer the target that FUZZ_TARGET names. */
#include "base/base64.h"
#include "tests/fuzz/targets.h"

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

enum { SECTION_ROOM = 4096 };

static struct target target;
static int input;
static char *input_path;

int LLVMFuzzerInitialize(int *count, char ***words)
{
    (void)count, (void)words;
    const char *name = getenv("FUZZ_TARGET");
    target = target_named(name ? name : "any");
    if ((input = memfd_create("input", 0)) < 0)
        err(EXIT_FAILURE, "memfd_create");
    input_path = fg_format("/proc/self/fd/%d", input);
    return 0;
}

/* The size picks the variant, so that an input is an ordinary file of its format. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (ftruncate(input, (off_t)size) != 0 || pwrite(input, data, size, 0) != (ssize_t)size)
        err(EXIT_FAILURE, "%s", input_path);
    target.run(&(struct trial){
        .path = input_path, .format = target.format, .variant = (unsigned)(size % VARIANT_COUNT)});
    return 0;
}

/* Returns the base64 of one of the SVG's sections, or no text. */
static struct fg_text pick_section(struct fg_text svg, unsigned seed)
{
    FG_VECTOR(struct fg_text) sections = {0};
    for (const char *tag; (tag = fg_text_find(svg, "<section "));) {
        svg = fg_text_from(svg, tag);
        fg_text_take_until(&svg, '>');
        fg_vector_push(&sections, fg_text_take_until(&svg, '<'));
    }
    struct fg_text picked = sections.count ? sections.items[seed % sections.count] : FG_TEXT("");
    free(sections.items);
    return picked;
}

static void add_mutated_section(struct fg_buffer *svg, struct fg_text section)
{
    Bytef plain[SECTION_ROOM], packed[2 * SECTION_ROOM];
    uLongf plain_size = sizeof plain, packed_size = sizeof packed;
    struct fg_buffer original = {0};
    char *base64 = fg_text_copy(section);
    fg_base64_decode(&original, base64);
    uncompress(plain, &plain_size, (const Bytef *)original.items, original.count);
    compress(packed, &packed_size, plain, LLVMFuzzerMutate(plain, plain_size, sizeof plain));
    fg_base64_encode(svg, (struct fg_text){(const char *)packed, packed_size});
    fg_buffer_free(&original);
    free(base64);
}

/* A blind mutation would fail the section's checksum, so mutate the decompressed contents. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    struct fg_text svg = {(const char *)data, size};
    struct fg_text section = target.mutates_sections ? pick_section(svg, seed) : FG_TEXT("");
    if (!section.length)
        return LLVMFuzzerMutate(data, size, room);
    struct fg_buffer mutant = {0};
    fg_buffer_add(&mutant, fg_text_before(svg, section.data));
    add_mutated_section(&mutant, section);
    fg_buffer_add(&mutant, fg_text_from(svg, fg_text_end(section)));
    if (mutant.count <= room)
        memcpy(data, fg_buffer_text(&mutant).data, size = mutant.count);
    fg_buffer_free(&mutant);
    return size;
}
