/* The helper thread that hands finished commands to tracers. Any thread may call these. */
#ifndef CLC_CAPTURE_HOST_TRACER_DELIVERY_H
#define CLC_CAPTURE_HOST_TRACER_DELIVERY_H

/* Returns when the commands that are waiting now have been delivered. */
void delivery_flush(void);

#endif
