/* What a capture would cost if it were done the obvious way, as a baseline. */
#ifndef CLC_TESTS_BENCH_PLAIN_H
#define CLC_TESTS_BENCH_PLAIN_H

#include "tests/apps/support/app.h"

/* Reads a buffer back to the host, and does nothing with it. */
void plain_read(const struct app *app, cl_mem buffer, size_t size);
/* Copies, hashes, compresses and writes a buffer once, to the file plain.bin. */
void plain_store(const struct app *app, cl_mem buffer, size_t size);

#endif
