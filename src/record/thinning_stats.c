#include "record/thinning_stats.h"

#include "base/number.h"

void fg_thinning_stats_report(const struct fg_thinning_stats *stats, const char *events,
                              enum fg_unit unit, struct fg_profile *description)
{
    if (stats->represented == stats->kept)
        return;
    struct fg_number size = (unit == FG_UNIT_BYTES ? fg_number_bytes : fg_number_duration)(
        (double)stats->largest_sampled);
    char *label = fg_format("sampled %s", events);
    fg_profile_add_fact(description, label, "those up to %s; %s stand for %s", size.text,
                        fg_number_grouped(stats->kept).text,
                        fg_number_grouped(stats->represented).text);
    fg_profile_note(description, FG_HINT,
                    "there were over 10,000 %s a second, so those up to %s were sampled and "
                    "weighted; --exact keeps them all",
                    events, size.text);
    free(label);
}
