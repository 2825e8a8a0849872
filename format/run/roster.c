#include "format/run/roster.h"

#include "base/file.h"
#include "base/text/words.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_SIZE ((off_t)16 << 20)

static void *role_mappings[CLC_ROLE_COUNT];

static int open_file(const char *capture, int flags)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof(path), "%s/" CLC_ROSTER_FILE, capture) >= (int)sizeof(path)) {
        errno = ENAMETOOLONG;
        return -1;
    }
    return open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
}

/* A file system without locks fails here, and is then used without them. */
static void lock(int fd, enum clc_role role, short type)
{
    struct flock range = {.l_type = type, .l_start = role, .l_len = 1};
    (void)TEMP_FAILURE_RETRY(fcntl(fd, F_OFD_SETLKW, &range));
}

static bool still_there(const char *capture, const struct stat *opened)
{
    struct stat now;
    int fd = open_file(capture, O_PATH);
    bool same = fd >= 0 && fstat(fd, &now) == 0 && now.st_ino == opened->st_ino;
    clc_file_close(fd);
    return same;
}

clc_status clc_roster_open(const char *capture, bool create, struct clc_roster *roster)
{
    *roster = (struct clc_roster){.fd = open_file(capture, O_RDWR | (create ? O_CREAT : 0))};
    if (roster->fd < 0) {
        enum clc_code code =
            errno == ENOENT && (!create || access(capture, F_OK) != 0) ? CLC_NOT_FOUND : CLC_SYSTEM;
        return (clc_status){code, clc_message_errno("cannot write in %s", capture)};
    }
    lock(roster->fd, CLC_ROLE_EDITOR, F_WRLCK);
    struct stat file;
    if (fstat(roster->fd, &file) != 0 || !still_there(capture, &file))
        return clc_fail(CLC_NOT_FOUND, "%s was moved", capture);
    if (!S_ISREG(file.st_mode) || file.st_size > MAX_SIZE)
        return clc_fail(CLC_DAMAGED, "%s/" CLC_ROSTER_FILE " is damaged; delete it", capture);
    uint8_t *room = clc_buffer_room(&roster->text, (size_t)file.st_size);
    if (!room)
        return clc_no_memory();
    ssize_t got = TEMP_FAILURE_RETRY(pread(roster->fd, room, (size_t)file.st_size, 0));
    if (got < 0)
        return clc_fail_errno("cannot read %s/" CLC_ROSTER_FILE, capture);
    roster->text.size = (size_t)got;
    return clc_ok();
}

void clc_roster_close(struct clc_roster *roster)
{
    if (roster->fd >= 0) {
        /* Another thread may have forked, and the child's copy would keep the lock. */
        lock(roster->fd, CLC_ROLE_EDITOR, F_UNLCK);
        close(roster->fd);
    }
    roster->fd = -1;
    clc_buffer_free(&roster->text);
}

static clc_status append_line(struct clc_roster *roster, const char *capture, const char *line)
{
    size_t end = roster->text.size;
    clc_buffer_printf(&roster->text, "%s\n", line);
    CLC_TRY(clc_buffer_status(&roster->text));
    if (!clc_write_at(roster->fd, roster->text.data + end, roster->text.size - end, end))
        return clc_fail_errno("cannot write in %s", capture);
    return clc_ok();
}

clc_status clc_roster_start(struct clc_roster *roster, const char *capture, const char *run)
{
    clc_buffer_clear(&roster->text);
    if (ftruncate(roster->fd, 0) != 0)
        return clc_fail_errno("cannot write in %s", capture);
    return append_line(roster, capture, run);
}

clc_status clc_roster_admit(struct clc_roster *roster, const char *capture,
                            const struct clc_identity *identity, bool *admitted)
{
    char start[32], line[64];
    (void)snprintf(start, sizeof(start), "\nrank %s ", identity->rank);
    (void)snprintf(line, sizeof(line), "%s%016" PRIx64, start, identity->app);
    const char *found = strstr(clc_buffer_text(&roster->text), start);
    *admitted = !found || clc_starts_with(found, line);
    return found ? clc_ok() : append_line(roster, capture, line + 1);
}

bool clc_roster_is_of(const char *capture, const char *run)
{
    char text[CLC_RUN_NAME_SIZE + 1];
    int fd = open_file(capture, O_RDONLY);
    if (fd < 0)
        return false;
    ssize_t got = TEMP_FAILURE_RETRY(read(fd, text, sizeof(text)));
    close(fd);
    size_t size = strlen(run);
    return got > (ssize_t)size && memcmp(text, run, size) == 0 && text[size] == '\n';
}

/* A mapping keeps the file open, and so the lock, even if the app closes every descriptor. */
void clc_roster_take_role(const char *capture, enum clc_role role)
{
    int fd = open_file(capture, O_RDONLY);
    if (fd < 0)
        return;
    lock(fd, role, F_RDLCK);
    void *mapping = mmap(NULL, 1, PROT_NONE, MAP_SHARED, fd, 0);
    if (mapping != MAP_FAILED) {
        (void)madvise(mapping, 1, MADV_DONTFORK);
        role_mappings[role] = mapping;
    }
    close(fd);
}

void clc_roster_drop_role(enum clc_role role)
{
    if (role_mappings[role])
        munmap(role_mappings[role], 1);
    role_mappings[role] = NULL;
}

bool clc_roster_role_taken(const char *capture, enum clc_role role)
{
    struct flock range = {.l_type = F_WRLCK, .l_start = role, .l_len = 1};
    int fd = open_file(capture, O_RDONLY);
    bool taken = fd >= 0 && fcntl(fd, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
    clc_file_close(fd);
    return taken;
}
