/* The prototypes of the described functions, for programs that are built with no toolkit. */
#ifndef CLC_TESTS_CUDA_API_H
#define CLC_TESTS_CUDA_API_H

#include "generated/cuda.h"

#define EXPORTED(name, type, give, parameters, ...) type name parameters;
#include "generated/cuda_entries.h"
#undef EXPORTED

/* Every kernel of app.c runs on this many floats. */
enum {
    ITEMS = 256
};

#endif
