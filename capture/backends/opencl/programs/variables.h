/* Tells whether a program has variables that keep their values between launches. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_VARIABLES_H
#define CLC_CAPTURE_BACKENDS_OPENCL_PROGRAMS_VARIABLES_H

#include "capture/backends/opencl/programs/program.h"

/* Whether the options choose a version of the language that has them. */
bool asks_for_variables(const char *options);
/* For a build that has succeeded on this device. Where it errs, it says yes. */
bool program_has_variables(const struct program *program, const struct build *build,
                           cl_device_id device);

#endif
