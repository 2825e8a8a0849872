/* Gets the capture library between an app and NVIDIA's driver. */
#ifndef CLC_TOOLS_CLCAPTURE_CUDA_H
#define CLC_TOOLS_CLCAPTURE_CUDA_H

#include "base/status.h"

#include <limits.h>

/* Names a folder for the front of LD_LIBRARY_PATH, in which libcuda.so.1 is our stand-in. It is ""
 * where the machine has no recent driver, or the stand-in is found already. The folder holds only
 * links, and stays in the user's cache: a child of the app may start long after the launcher has
 * gone. */
CLC_CHECKED clc_status cuda_stand_in_folder(char folder[PATH_MAX]);

#endif
