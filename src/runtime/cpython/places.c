#include "runtime/cpython/places.h"

enum { ENOUGH_ANYWHERE = 2000, ENOUGH_AT_SITE = 100, MIN_AT_SITE = 3 };

uint64_t fg_cpython_value_at(const struct fg_cpython_evaluator *evaluator, size_t place)
{
    uint64_t value = 0, slot = evaluator->frame_end - 8 * (place - FG_CPYTHON_REGISTER_PLACES + 1);
    if (place < FG_CPYTHON_REGISTER_PLACES)
        fg_registers_get(&evaluator->registers, place, &value);
    else if (evaluator->frame_end && slot >= evaluator->registers.values[FG_RSP])
        fg_stack_read(evaluator->stack, slot, &value);
    return value;
}

bool fg_cpython_holds(const struct fg_cpython_evaluator *evaluator, uint64_t value)
{
    for (size_t place = 0; value && place < FG_CPYTHON_PLACES; place++) {
        if (fg_cpython_value_at(evaluator, place) == value)
            return true;
    }
    return false;
}

static void add_vote(struct fg_cpython_votes *votes, size_t place)
{
    if (votes->counts[place] < UINT16_MAX)
        votes->counts[place]++;
    votes->most = FG_MAX(votes->most, votes->counts[place]);
}

/* A pointer to the start of the bytecode need not be the one that moves. */
static void vote(struct fg_cpython_tally *tally, struct fg_cpython *python,
                 const struct fg_cpython_evaluator *evaluator, uint64_t frame, uint64_t code)
{
    for (size_t place = 0; place < FG_CPYTHON_PLACES; place++) {
        uint64_t value = fg_cpython_value_at(evaluator, place);
        uint32_t offset;
        if (value == frame)
            add_vote(&tally->frame, place);
        if (fg_cpython_is_in_code(python, code, value, &offset) && offset)
            add_vote(&tally->instruction, place);
    }
}

/* An evaluator that is running keeps more in registers than one that is at a call. No single
 * instruction of it is sampled often enough to learn from, so they all count as one site. */
static uint64_t site_of(const struct fg_cpython_evaluator *evaluator)
{
    return evaluator->was_interrupted ? 0 : evaluator->offset;
}

void fg_cpython_places_learn(struct fg_cpython_places *places, struct fg_cpython *python,
                             const struct fg_cpython_evaluator *evaluator, uint64_t frame,
                             uint64_t code)
{
    if (!fg_cpython_holds(evaluator, frame))
        return;
    if (places->anywhere.frame.most < ENOUGH_ANYWHERE)
        vote(&places->anywhere, python, evaluator, frame, code);
    union fg_value *slot = fg_map_at(&places->sites, site_of(evaluator));
    struct fg_cpython_tally *site = slot->pointer =
        slot->pointer ? slot->pointer : FG_NEW(struct fg_cpython_tally, 1);
    if (site->frame.most < ENOUGH_AT_SITE)
        vote(site, python, evaluator, frame, code);
}

const struct fg_cpython_tally *fg_cpython_places_of(const struct fg_cpython_places *places,
                                                    const struct fg_cpython_evaluator *evaluator)
{
    const union fg_value *slot = fg_map_find(&places->sites, site_of(evaluator));
    const struct fg_cpython_tally *site = slot ? slot->pointer : NULL;
    return site && site->frame.most >= MIN_AT_SITE ? site : &places->anywhere;
}

void fg_cpython_places_free(struct fg_cpython_places *places)
{
    for (size_t i = 0; i < places->sites.entries.count; i++)
        free(places->sites.entries.items[i].value.pointer);
    fg_map_free(&places->sites);
}
