/* Gives the app a recording function where it asks for an extension's address. */
#ifndef CLC_CAPTURE_INTERCEPT_EXTENSIONS_H
#define CLC_CAPTURE_INTERCEPT_EXTENSIONS_H

#include "capture/backends/opencl/track.h"

/* Replaces the result of a finished clGetExtensionFunctionAddress or its ForPlatform form. A
 * function that is not described stays as it is, and the capture gets a note. */
void extensions_wrap(struct api_call *call);

#endif
