/* Functions that a later driver might have, and that the description therefore lacks. */
#include "tests/cuda/api.h"

CUresult cuNewerSum(double *sum, float first, int second, CUipcMemHandle third, double fourth);
CUresult cuNewerLaunch(void);

CUresult cuNewerSum(double *sum, float first, int second, CUipcMemHandle third, double fourth)
{
    *sum = (double)first + second + third.reserved[63] + fourth;
    return CUDA_SUCCESS;
}

CUresult cuNewerLaunch(void)
{
    return CUDA_ERROR_NOT_READY;
}
