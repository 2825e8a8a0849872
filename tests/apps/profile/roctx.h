/* The functions of ROCTx that the tests call. */
#ifndef CLC_TESTS_ROCTX_H
#define CLC_TESTS_ROCTX_H

#include <stdint.h>

void roctxMarkA(const char *message);
int roctxRangePushA(const char *message);
int roctxRangePop(void);
uint64_t roctxRangeStartA(const char *message);
void roctxRangeStop(uint64_t range);

#endif
