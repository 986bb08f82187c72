#include "record/idle.h"

/* How the names start through which x86 and Arm enter an interrupt, and any kernel a soft one. */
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

bool fg_is_idle(struct fg_idle *idle, const struct fg_addresses *chain)
{
    for (size_t i = 1; i < chain->count; i++) {
        union fg_value *known = fg_map_at(&idle->interrupts, chain->items[i]);
        if (!known->number)
            known->number = 1U + is_handler(fg_kernel_name(idle->kernel, chain->items[i]));
        if (known->number == 2)
            return false;
    }
    return true;
}
