#include "tools/common/temporary.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX ".clcapture-"

enum {
    MOST_TEMPORARIES = 32
};

static struct {
    char *_Atomic path;
    pid_t owner;
    int lock;
} held[MOST_TEMPORARIES];

static void remove_all_and_die(int signal_number)
{
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        const char *path = held[i].path;
        if (path && held[i].owner == getpid())
            clc_remove_tree(AT_FDCWD, path);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A signal that is ignored or handled stays so. */
static void catch_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < CLC_COUNT(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = remove_all_and_die};
        sigfillset(&action.sa_mask);
        sigaction(fatal[i], &action, NULL);
    }
}

/* Not mkstemp(), whose files only their owner may read. */
static bool create(const char *path, bool directory, bool shared_parent)
{
    if (directory)
        return mkdir(path, shared_parent ? 0700 : 0777) == 0;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, shared_parent ? 0600 : 0666);
    return file >= 0 && close(file) == 0;
}

/* Returns -1 where another process holds it. */
static int lock(int parent, const char *name)
{
    int file = openat(parent, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return file;
    close(file);
    return -1;
}

/* The lock speaks for an owner on another host or in another container, whose pid means nothing. */
void clc_temporary_sweep(const char *parent)
{
    DIR *folder = opendir(parent);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (*name != '.' || fnmatch(PREFIX "+([0-9])-+([0-9]).tmp", name, FNM_EXTMATCH) != 0 ||
            kill((pid_t)strtol(name + strlen(PREFIX), NULL, 10), 0) == 0 || errno != ESRCH)
            continue;
        int file = lock(dirfd(folder), name);
        if (file >= 0)
            clc_remove_tree(dirfd(folder), name);
        clc_file_close(file);
    }
    closedir(folder);
}

static char *create_unique(const char *parent, bool directory)
{
    static unsigned counter;
    const char *folder = parent ? parent : clc_temporary_root();
    clc_temporary_sweep(folder);
    for (;;) {
        char *path;
        if (asprintf(&path, "%s/" PREFIX "%ld-%u.tmp", folder, (long)getpid(), counter++) < 0)
            return NULL;
        if (create(path, directory, !parent))
            return path;
        free(path);
        if (errno != EEXIST)
            return NULL;
    }
}

char *clc_temporary_create(const char *parent, bool directory)
{
    size_t slot = 0;
    while (slot < MOST_TEMPORARIES && held[slot].path)
        slot++;
    if (slot == MOST_TEMPORARIES) {
        errno = EMFILE;
        return NULL;
    }
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    catch_signals();
    held[slot].owner = getpid();
    held[slot].path = create_unique(parent, directory);
    if (held[slot].path)
        held[slot].lock = lock(AT_FDCWD, held[slot].path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return held[slot].path;
}

void clc_temporary_remove(char *path)
{
    if (!path)
        return;
    clc_remove_tree(AT_FDCWD, path);
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        if (held[i].path != path)
            continue;
        held[i].path = NULL;
        clc_file_close(held[i].lock);
    }
    free(path);
}
