/* Inside the replay library: maps memory at the addresses that SVM allocations had when they were
 * recorded. Small allocations may share a page. */
#ifndef CLC_REPLAY_BACKENDS_OPENCL_PAGES_H
#define CLC_REPLAY_BACKENDS_OPENCL_PAGES_H

#include <stdbool.h>
#include <stdint.h>

/* The pages that allocations start or end in. A table starts as NULL. */
struct clc_page;

/* NULL where this process has something else there. */
uint8_t *clc_pages_map(struct clc_page **table, uint64_t address, uint64_t size);
void clc_pages_unmap(struct clc_page **table, uint64_t address, uint64_t size);

#endif
