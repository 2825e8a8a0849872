/* The helper thread that hands finished commands to tracers. Any thread may call these. */
#ifndef CLC_CAPTURE_TRACER_DELIVERY_H
#define CLC_CAPTURE_TRACER_DELIVERY_H

/* Once, before any tracer exists. The thread starts with the first command. */
void delivery_prepare(void);
/* Returns when the commands that are waiting now have been delivered. */
void delivery_flush(void);

#endif
