/* What the libFuzzer targets share. They run in a scratch directory; run.sh makes it. */
#ifndef CLC_TESTS_FUZZ_FUZZ_H
#define CLC_TESTS_FUZZ_FUZZ_H

#include "tests/fuzz/sample.h"

/* Each target defines these. The first prepares its files and adds its seeds. */
void fuzz_start(void);
void fuzz_one(struct clc_bytes input);

void fuzz_add_seed(struct clc_bytes seed);
void fuzz_add_seed_text(const char *seed);
void fuzz_add_seed_file(const char *capture, const char *name);
/* The input up to its first NUL, with no byte to spare. It lasts until the next input. */
const char *fuzz_text(struct clc_bytes input);
/* Replaces a file of a capture, and reads the whole capture. */
void fuzz_read_with(const char *capture, const char *name, struct clc_bytes data);

#endif
