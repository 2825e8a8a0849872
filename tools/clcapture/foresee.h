/* What can be told about a command without running it. */
#ifndef CLC_TOOLS_CLCAPTURE_FORESEE_H
#define CLC_TOOLS_CLCAPTURE_FORESEE_H

#include <stdbool.h>

struct foresight {
    /* The default libOpenCL.so.1, or that of a program among the command's words, has functions
     * that the stand-in lacks. */
    bool newer_loader;
    bool may_not_start; /* an interpreter or a library seems to be missing */
};

/* Call it before the search path is changed. */
struct foresight foresee(char *const *command);

#endif
