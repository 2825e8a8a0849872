/* Sampling starts a stream before its process has called a GPU API, if it ever does. Renumbering
 * gives the processes that did the numbers that they have without sampling. */
#ifndef CLC_FORMAT_RENUMBER_H
#define CLC_FORMAT_RENUMBER_H

#include "format/capture.h"

/* Orders a sampled capture's streams by first call; those without one come last. It does nothing
 * while a process is running, and the capture is whole at every step. It closes the readers. */
void clc_renumber(struct clc_capture *capture);

#endif
