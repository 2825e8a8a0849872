#include "base/source/macros.h"

#include "base/source/text.h"
#include "base/text/words.h"

#include <ctype.h>
#include <string.h>

/* Whether runtimes and their headers use such names. */
static bool is_reserved(const char *name)
{
    static const char *const starts[] = {
        "_",     "CL",     "FP_",   "FLT_",    "DBL_",  "HALF_",  "M_",
        "POCL",  "LLVM",   "INTEL", "ATOMIC_", "CHAR_", "SCHAR_", "UCHAR_",
        "SHRT_", "USHRT_", "INT_",  "UINT_",   "LONG_", "ULONG_", "HUGE_VAL"};
    for (size_t i = 0; i < CLC_COUNT(starts); i++)
        if (clc_starts_with(name, starts[i]))
            return true;
    return islower((unsigned char)*name) ||
           clc_token_among(name, "NULL NAN INFINITY MAXFLOAT MAX_WORK_DIM");
}

enum clc_truth clc_is_predefined(const char *name, const char *options, const char *extensions)
{
    if (clc_token_among(name, "__OPENCL_VERSION__ __has_include __has_include_next"))
        return CLC_YES;
    if (clc_token_among(name, "__cplusplus __OPENCL_C_VERSION__") && !strcasestr(options, "c++"))
        return clc_token_among(name, "__cplusplus") ? CLC_NO : CLC_YES;
    if (clc_token_among(name, "_WIN32 _WIN64 _MSC_VER __APPLE__ __CUDACC__ __CUDACC_RTC__ "
                              "__HIPCC__ __METAL_VERSION__"))
        return CLC_NO;
    /* Runtimes list extensions that they do not define, and define some of Khronos's unlisted. */
    if (extensions && clc_token_among(name, "cl_khr_fp16 cl_khr_fp64"))
        return clc_token_among(name, extensions) ? CLC_YES : CLC_NO;
    if (extensions && strncmp(name, "cl_", 3) == 0 && strncmp(name, "cl_khr", 6) != 0 &&
        strncmp(name, "cl_clang", 8) != 0 && !clc_token_among(name, extensions))
        return CLC_NO;
    return is_reserved(name) ? CLC_MAYBE : CLC_NO;
}
