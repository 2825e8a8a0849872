/* Clang passes each target construct's source line to the offload library, which does not pass it
 * on to OMPT; and the debug information of those calls is often wrong or missing. So the preloaded
 * library notes it on the way in. */
#ifndef CLC_CAPTURE_PRELOAD_OFFLOAD_H
#define CLC_CAPTURE_PRELOAD_OFFLOAD_H

#include <stdint.h>

/* The runtime's ident_t. */
struct offload_ident {
    int32_t reserved[4];
    const char *source; /* ";FILE;FUNCTION;LINE;COLUMN;;" */
};

/* That of this thread's latest construct, if it will return to this address. Else NULL. */
typedef const struct offload_ident *offload_ident_function(const void *return_address);
#define OFFLOAD_IDENT_FUNCTION "clcapture_offload_ident"
offload_ident_function clcapture_offload_ident;

#endif
