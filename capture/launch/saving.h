/* A launch that is saved behind gates; see ordered.c. It belongs to its enqueue, and then to the
 * watcher. */
#ifndef CLC_CAPTURE_LAUNCH_SAVING_H
#define CLC_CAPTURE_LAUNCH_SAVING_H

#include "capture/launch/order/background.h"
#include "capture/launch/ways.h"

/* A launch's place in a series; see series.c. Locked. */
struct series_link {
    uint64_t series;
    struct follower *next;
};

struct saving {
    struct background is; /* its command is the kernel */
    struct launch *launch;
    struct snapshot snapshot;
    struct series_link link;
    uint64_t lent; /* a bit for each reading whose copy a later launch frees */

    struct fence *ready; /* with GATE_READS: the marker that says so */
    struct fence *inputs_read;
    struct claim claim;    /* its size is 0 until it has been made */
    bool queues_were_idle; /* at its enqueue */
    int error;             /* with which it ended */
    /* Locked. */
    bool *_Atomic saved; /* tells an enqueue that still waits for this saving */
    bool is_overdue;     /* that enqueue gave up */
};

/* `status` says how the reads ended. `refusal`, which may be NULL, is why there are no inputs. */
void saving_save_inputs(struct saving *saving, int status, const char *refusal);
void saving_let_run(struct saving *saving);

/* For a launch that has its ticket. If it can follow the one before it in its queue, it needs no
 * reads before it and no gate, and must be withdrawn or added. Else NULL. */
struct follower *series_join(struct saving *saving, struct wait_list waits, bool may_follow);
void series_withdraw(struct follower *follower);
/* For a follower whose kernel the driver has accepted. */
void series_borrow_copies(struct saving *saving);
/* Once all its commands are enqueued, so that others can follow it. A follower, which may be NULL,
 * takes the saving over. */
void series_add(struct saving *saving, struct follower *follower);
/* Once its outputs are saved: starts its follower, and then calls background_finish(). */
void series_go_on(struct saving *saving);

#endif
