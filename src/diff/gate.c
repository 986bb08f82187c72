#include "diff/gate.h"

struct fg_gate fg_gate_check(const struct fg_change *change, const struct fg_profile *comparison,
                             double max_percent)
{
    struct fg_text worst = FG_TEXT("");
    double largest = 0;
    for (size_t i = 0; i < change->functions.count; i++) {
        double share = fg_change_share(change, comparison, i, FG_SELF);
        if (share > largest && fg_change_is_reported(change, i, FG_SELF, share)) {
            largest = share;
            worst = change->functions.items[i].name;
        }
    }
    return (struct fg_gate){
        .tripped = 100 * largest > max_percent, .function = worst, .percent = 100 * largest};
}
