/* error.h: error messages, passed up to the command line. */
#ifndef FG_ERROR_H
#define FG_ERROR_H

#include <stdbool.h>

/* A function that can fail takes one of these, and fills it in before it returns false or NULL. */
struct fg_error {
    char message[2048];
};

void fg_error_set(struct fg_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Prefixes the message with a context, such as a file name, and a colon. */
void fg_error_locate(struct fg_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For `return fg_fail(error, "...")`. */
#define fg_fail(...) (fg_error_set(__VA_ARGS__), false)

#endif
