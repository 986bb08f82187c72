#include "render/picture/color.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

static unsigned channel(fg_color color, unsigned index)
{
    return color >> (16 - 8 * index) & 0xff;
}

fg_color fg_color_mix(fg_color from, fg_color to, double share)
{
    fg_color mixed = 0;
    for (unsigned i = 0; i < 3; i++)
        mixed =
            mixed << 8 | (fg_color)lround(channel(from, i) * (1 - share) + channel(to, i) * share);
    return mixed;
}

static double luminance(fg_color color)
{
    static const double brightness[] = {0.2126, 0.7152, 0.0722};
    double sum = 0;
    for (unsigned i = 0; i < 3; i++)
        sum += brightness[i] * pow(channel(color, i) / 255.0, 2.2);
    return sum;
}

bool fg_color_is_dark(fg_color color)
{
    return luminance(color) < 0.2;
}

double fg_color_contrast(fg_color a, fg_color b)
{
    double ratio = (luminance(a) + 0.05) / (luminance(b) + 0.05);
    return fmax(ratio, 1 / ratio);
}

bool fg_color_parse(const char *text, fg_color *color)
{
    struct fg_text rest = fg_text_trim(fg_text_of(text));
    uint64_t value = 0;
    if (fg_text_drop_prefix(&rest, "#")) {
        bool valid = rest.length == 6 && fg_text_to_hex(rest, &value);
        *color = (fg_color)value;
        return valid;
    }
    if (!fg_text_drop_prefix(&rest, "rgb(") || !fg_text_drop_suffix(&rest, ")"))
        return false;
    *color = 0;
    for (unsigned i = 0; i < 3; i++) {
        if (!fg_text_to_decimal(fg_text_trim(fg_text_take_until(&rest, ',')), &value) ||
            value > 255)
            return false;
        *color = *color << 8 | (fg_color)value;
    }
    return !rest.length;
}

struct fg_color_name fg_color_name(fg_color color)
{
    struct fg_color_name name;
    snprintf(name.text, sizeof name.text, "rgb(%u,%u,%u)", channel(color, 0), channel(color, 1),
             channel(color, 2));
    return name;
}

bool fg_background_parse(const char *text, fg_color colors[2])
{
    static const struct {
        const char *name;
        fg_color top, bottom;
    } gradients[] = {
        {"yellow", 0xeeeeee, 0xeeeeb0}, {"blue", 0xeeeeee, 0xe0e0ff}, {"green", 0xeef2ee, 0xe0ffe0},
        {"grey", 0xf8f8f8, 0xe8e8e8},   {"gray", 0xf8f8f8, 0xe8e8e8},
    };
    for (size_t i = 0; i < FG_COUNT(gradients); i++) {
        if (!strcmp(text, gradients[i].name)) {
            colors[0] = gradients[i].top;
            colors[1] = gradients[i].bottom;
            return true;
        }
    }
    return fg_color_parse(text, &colors[0]) && fg_color_parse(text, &colors[1]);
}

fg_color fg_change_color(unsigned shade, bool negate)
{
    static const fg_color ramp[FG_RAMP_SIZE] = {
        0x2a64b4, 0x4a8ad0, 0x74abe0, 0x9cc5ec, 0xbcd8f4, 0xdcdcdc,
        0xfac8b8, 0xf7a892, 0xee8068, 0xdc5544, 0xbb2a28,
    };
    return ramp[negate ? FG_RAMP_SIZE - 1 - shade : shade];
}

fg_color fg_heat_color(unsigned shade)
{
    static const fg_color ramp[FG_RAMP_SIZE] = {
        0xfdd088, 0xfcc070, 0xfbb05c, 0xf89e4c, 0xf48a40, 0xed7434,
        0xe0592b, 0xcc3f26, 0xb22a24, 0x921a24, 0x6e1022,
    };
    return ramp[shade];
}
