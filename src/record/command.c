#include "record/command.h"

#include "base/files.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_INTERPRETERS = 4, MAX_FIRST_LINE = 256 };

static char *find_in_path(const char *command)
{
    const char *path = getenv("PATH");
    struct fg_text rest = fg_text_of(strchr(command, '/') ? "" : path ? path : "/bin:/usr/bin");
    while (rest.length) {
        struct fg_text directory = fg_text_take_until(&rest, ':');
        char *file =
            fg_format("%.*s%s%s", FG_PRINTED(directory), directory.length ? "/" : "", command);
        struct stat status;
        if (access(file, X_OK) == 0 && stat(file, &status) == 0 && S_ISREG(status.st_mode))
            return file;
        free(file);
    }
    return fg_format("%s", command);
}

/* Returns the interpreter of a script, for the caller to free, or NULL. */
static char *read_interpreter(int file)
{
    char line[MAX_FIRST_LINE + 1] = "";
    if (pread(file, line, MAX_FIRST_LINE, 0) < 2 || line[0] != '#' || line[1] != '!')
        return NULL;
    const char *name = line + 2 + strspn(line + 2, " \t");
    return fg_format("%.*s", (int)strcspn(name, " \t\n"), name);
}

int fg_open_command(const char *command, char **path)
{
    int file = fg_open_regular(AT_FDCWD, *path = find_in_path(command));
    char *interpreter;
    for (int i = 0; i < MAX_INTERPRETERS && (interpreter = read_interpreter(file)); i++) {
        free(*path);
        fg_close(file);
        file = fg_open_regular(AT_FDCWD, *path = interpreter);
    }
    return file;
}

bool fg_gains_privileges(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 &&
           ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
            (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
            (getuid() && fgetxattr(file, "security.capability", NULL, 0) > 0));
}
