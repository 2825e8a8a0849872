/* Tells how far each stream had come when the device faulted, after which the driver answers every
 * question with the same error. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_FAULT_H
#define CLC_CAPTURE_BACKENDS_CUDA_FAULT_H

#include "capture/backends/cuda/relaxed.h"

/* A command's place in its stream. The device sets the word to `begun` when nothing holds the
 * command up any more, and to `ended` after it. */
struct step {
    const _Atomic uint64_t *word; /* NULL: the device does not tell */
    uint64_t begun, ended;
};

/* These bracket a command. */
struct step cuda_begin_step(struct stream *stream);
void cuda_end_step(struct stream *stream, struct step *step);

static inline bool cuda_step_ended(const struct step *step)
{
    return step->word && step->ended && *step->word >= step->ended;
}

/* For a kernel of ours, which sets the word to the number as it ends: the stream's next command has
 * begun only then. If the driver refuses the kernel, call cuda_note_hold_up(). */
struct milestone {
    CUdeviceptr word; /* 0: there is none */
    uint64_t number;
};
struct milestone cuda_next_milestone(struct stream *stream);

/* A stream has been given something to wait for that is no step. */
void cuda_note_hold_up(void);
hook cuda_hook_hold_up;

void cuda_after_error(const struct api_call *call);

#endif
