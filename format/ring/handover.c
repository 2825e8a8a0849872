/* How a ring gets from the app to the launcher, and how that learns of the app's death. */
#include "base/file.h"
#include "base/monotonic.h"
#include "base/process/proc.h"
#include "format/ring/rescue.h"
#include "format/stream/writer_state.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* It has the name of an abstract socket, which needs no file and no descriptor to be inherited. */
#define LAUNCHER_VARIABLE "CLCAPTURE_LAUNCHER"
#define SOCKET_TYPE (SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK)
/* A GPU's driver can keep a killed process's memory for a while. */
#define DYING_SECONDS 10.0

enum {
    LIVE,
    LEDGER,
    RING,
    FILES,
    LOOK_EVERY_US = 2000
};

struct message {
    int pid;
    unsigned number;
    char capture[PATH_MAX];
};

struct parcel {
    struct iovec body;
    struct msghdr head;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int[FILES]))];
};

struct ward {
    int connection; /* until its message has come */
    int files[FILES];
    struct message message;
};

/* The mapping keeps the lock for as long as a thread could write to it. */
void *clc_rescue_memory(size_t size, int *file)
{
    *file = clc_file_may_grow(size) ? memfd_create("clcapture-ring", MFD_CLOEXEC) : -1;
    if (*file >= 0 && (ftruncate(*file, (off_t)size) != 0 || flock(*file, LOCK_EX) != 0)) {
        close(*file);
        *file = -1;
    }
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_NORESERVE | (*file < 0 ? MAP_ANONYMOUS : 0), *file, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, size, MADV_DONTFORK);
    madvise(memory, size, MADV_DONTDUMP);
    return memory;
}

static socklen_t address_of(const char *name, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    size_t size = strnlen(name, sizeof address->sun_path - 1);
    memcpy(address->sun_path + 1, name, size);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + size);
}

/* Any user can connect to such a socket, or take its name once it is free. */
static bool is_own_user(int connection)
{
    struct ucred peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           peer.uid == geteuid();
}

static void wrap(struct parcel *parcel, struct message *message)
{
    *parcel = (struct parcel){.body = {message, sizeof *message}};
    parcel->head = (struct msghdr){.msg_iov = &parcel->body,
                                   .msg_iovlen = 1,
                                   .msg_control = parcel->control,
                                   .msg_controllen = sizeof parcel->control};
}

/* The descriptors stay open in the socket's queue, so it need not wait for an answer. */
void clc_rescue_enlist(struct clc_writer *writer, int ledger, int ring)
{
    const char *name = getenv(LAUNCHER_VARIABLE);
    if (!name || ledger < 0 || ring < 0)
        return;
    const int files[FILES] = {
        [LIVE] = guarded_descriptor(&writer->live), [LEDGER] = ledger, [RING] = ring};
    struct message message = {.pid = getpid(), .number = writer->number};
    (void)snprintf(message.capture, sizeof message.capture, "%s", writer->capture);
    struct parcel parcel;
    wrap(&parcel, &message);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&parcel.head);
    *rights = (struct cmsghdr){CMSG_LEN(sizeof files), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), files, sizeof files);
    struct sockaddr_un address;
    socklen_t size = address_of(name, &address);
    int connection = socket(AF_UNIX, SOCKET_TYPE, 0);
    if (connection >= 0 && connect(connection, (struct sockaddr *)&address, size) == 0 &&
        is_own_user(connection))
        (void)sendmsg(connection, &parcel.head, MSG_NOSIGNAL);
    clc_file_close(connection);
}

clc_status clc_rescuer_start(struct clc_rescuer *rescuer)
{
    uint64_t number = (uint64_t)getpid();
    char name[32];
    struct sockaddr_un address;
    (void)!getrandom(&number, sizeof number, 0);
    (void)snprintf(name, sizeof name, "clcapture-%016" PRIx64, number);
    socklen_t size = address_of(name, &address);
    rescuer->socket = socket(AF_UNIX, SOCKET_TYPE, 0);
    if (rescuer->socket < 0 || bind(rescuer->socket, (struct sockaddr *)&address, size) != 0 ||
        listen(rescuer->socket, SOMAXCONN) != 0 || setenv(LAUNCHER_VARIABLE, name, 1) != 0)
        return clc_fail_errno("cannot open a socket");
    return clc_ok();
}

/* False: nothing will come. */
static bool receive(struct ward *ward)
{
    struct parcel parcel;
    wrap(&parcel, &ward->message);
    ssize_t size = recvmsg(ward->connection, &parcel.head, MSG_CMSG_CLOEXEC);
    if (size < 0)
        return errno == EAGAIN;
    close(ward->connection);
    ward->connection = -1;
    const struct cmsghdr *rights = CMSG_FIRSTHDR(&parcel.head);
    if (rights && rights->cmsg_type == SCM_RIGHTS &&
        rights->cmsg_len <= CMSG_LEN(sizeof ward->files))
        memcpy(ward->files, CMSG_DATA(rights), rights->cmsg_len - CMSG_LEN(0));
    /* The descriptor that came shares the app's lock, so only another can tell when that ends. */
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", ward->files[RING]);
    int own = open(path, O_RDONLY | O_CLOEXEC);
    clc_file_close(ward->files[RING]);
    ward->files[RING] = own;
    ward->message.capture[PATH_MAX - 1] = '\0';
    return size == sizeof ward->message && own >= 0;
}

static void dismiss(struct ward *ward)
{
    clc_file_close(ward->connection);
    for (size_t i = 0; i < FILES; i++)
        clc_file_close(ward->files[i]);
}

/* False: it needs no more. */
static bool tend(struct clc_rescuer *rescuer, struct ward *ward)
{
    if (ward->connection >= 0 && !receive(ward))
        return false;
    if (ward->connection >= 0 || flock(ward->files[RING], LOCK_SH | LOCK_NB) != 0)
        return true;
    clc_status status = clc_rescue(rescuer->settings, ward->message.capture, ward->message.number,
                                   ward->files[LEDGER], ward->files[RING]);
    if (clc_failed(status))
        rescuer->warn(status);
    return false;
}

static struct ward *wards_of(const struct clc_rescuer *rescuer, size_t *count)
{
    *count = rescuer->wards.size / sizeof(struct ward);
    return (void *)rescuer->wards.data;
}

void clc_rescuer_look(struct clc_rescuer *rescuer)
{
    for (int connection;
         (connection = accept4(rescuer->socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0;) {
        struct ward ward = {connection, .files = {-1, -1, -1}};
        if (is_own_user(connection) && clc_buffer_room(&rescuer->wards, sizeof ward))
            clc_buffer_append(&rescuer->wards, &ward, sizeof ward);
        else
            close(connection);
    }
    size_t count;
    struct ward *wards = wards_of(rescuer, &count);
    for (size_t i = count; i-- > 0;) {
        if (!tend(rescuer, &wards[i])) {
            dismiss(&wards[i]);
            wards[i] = wards[--count];
        }
    }
    rescuer->wards.size = count * sizeof *wards;
}

void clc_rescuer_finish(struct clc_rescuer *rescuer, double grace)
{
    size_t count;
    struct ward *wards;
    for (double start = clc_now_seconds();; usleep(LOOK_EVERY_US)) {
        clc_rescuer_look(rescuer);
        wards = wards_of(rescuer, &count);
        double patience = count ? grace : 0;
        for (size_t i = 0; i < count; i++)
            if (wards[i].connection < 0 && !clc_proc_runs(wards[i].message.pid))
                patience = DYING_SECONDS;
        if (clc_now_seconds() >= start + patience)
            break;
    }
    for (size_t i = 0; i < count; i++)
        dismiss(&wards[i]);
    clc_buffer_free(&rescuer->wards);
    clc_file_close(rescuer->socket);
}
