#include "record/sampling/idle.h"

enum verdict { UNKNOWN, OUTSIDE_HANDLER, IN_HANDLER };

/* Prefixes of the functions that enter an interrupt on x86 and Arm, or a softirq anywhere. */
static const char *const handlers[] = {
    "asm_sysvec_",      "asm_common_interrupt",
    "fred_sysvec_",     "common_interrupt",
    "ret_from_intr",    "apic_timer_interrupt",
    "el1h_64_irq",      "el1_irq",
    "handle_irq_event", "irq_exit",
    "handle_softirqs",  "__do_softirq",
};

static bool is_handler(const char *name)
{
    for (size_t i = 0; name && i < FG_COUNT(handlers); i++) {
        if (fg_text_starts(fg_text_of(name), handlers[i]))
            return true;
    }
    return false;
}

bool fg_is_idle(struct fg_idle *idle, const struct fg_raw_stack *stack)
{
    for (size_t i = 0; i < stack->count; i++) {
        uint64_t address = stack->frames[i].address;
        union fg_value *verdict = fg_map_at(&idle->verdicts, address);
        if (verdict->number == UNKNOWN)
            verdict->number =
                is_handler(fg_kernel_name(idle->kernel, address)) ? IN_HANDLER : OUTSIDE_HANDLER;
        if (verdict->number == IN_HANDLER)
            return false;
    }
    return true;
}
