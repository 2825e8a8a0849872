/* A capture's roster file: it names the run that writes there and the MPI ranks that have joined,
 * and carries the locks. Those are byte-range locks of the open file, which work across the nodes
 * of a cluster and end with their process. Readers never need this file. One thread at a time. */
#ifndef CLC_FORMAT_RUN_ROSTER_H
#define CLC_FORMAT_RUN_ROSTER_H

#include "base/buffer.h"

/* Tells which run a process belongs to when no launcher has said so. Any thread. */
#define CLC_RUN_NAME_SIZE 64

struct clc_identity {
    uint64_t app;     /* names the process that the user started, or its rank's first process */
    uint64_t job;     /* equal for the ranks of one MPI job; `app` outside of one */
    const char *rank; /* NULL outside of an MPI job */
};

/* A launcher is an app of its own. Any other process looks for its app among its ancestors. */
struct clc_identity clc_identify(bool launcher);

#define CLC_ROSTER_FILE ".clcapture-roster"

/* Each is the byte that is locked. */
enum clc_role {
    CLC_ROLE_USER,
    CLC_ROLE_LAUNCHER,
    CLC_ROLE_EDITOR,
    CLC_ROLE_COUNT,
};

struct clc_roster {
    int fd;
    struct clc_buffer text;
};

/* Waits until no other process edits the capture. CLC_NOT_FOUND: there is no roster file, or the
 * directory moved meanwhile. Close the roster even after a failure. */
CLC_CHECKED clc_status clc_roster_open(const char *capture, bool create, struct clc_roster *roster);
void clc_roster_close(struct clc_roster *roster);

/* Empties the file and names a new run. */
CLC_CHECKED clc_status clc_roster_start(struct clc_roster *roster, const char *capture,
                                        const char *run);
/* `admitted` is false if another app has had this rank: then the job is capturing a second time. */
CLC_CHECKED clc_status clc_roster_admit(struct clc_roster *roster, const char *capture,
                                        const struct clc_identity *identity, bool *admitted);

/* These need no open roster. A role lasts until it is dropped, or the process ends or calls exec;
 * a forked child does not inherit it. */
bool clc_roster_is_of(const char *capture, const char *run);
void clc_roster_take_role(const char *capture, enum clc_role role);
void clc_roster_drop_role(enum clc_role role);
bool clc_roster_role_taken(const char *capture, enum clc_role role);

#endif
