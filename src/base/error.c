#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void fg_error_set(struct fg_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void fg_error_locate(struct fg_error *error, const char *format, ...)
{
    struct fg_error cause = *error, prefix;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix.message, sizeof prefix.message, format, arguments);
    va_end(arguments);
    fg_error_set(error, "%s: %s", prefix.message, cause.message);
}
