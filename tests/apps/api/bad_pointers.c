/* Passes memory that cannot be read, in calls that the loader or the driver refuses for another
 * reason before it looks. Prints each status, and errno, which capture must not change. */
#include "tests/apps/support/app.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static void show(cl_int status)
{
    printf("%d %d\n", status, errno);
    errno = EDOM;
}

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    size_t page = (size_t)getpagesize(), huge = SIZE_MAX / 2;
    char *good = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(good != MAP_FAILED);
    void *bad = good + page;
    EXPECT(mprotect(bad, page, PROT_NONE) == 0);
    memset(good, 'x', page);
    const char *endless = good + page - 16, *pieces[] = {endless, bad};
    cl_int status;

    errno = EDOM;
    show(clSetKernelArg(kernel, 90, 4, bad));
    show(clSetKernelArg(kernel, 91, 17, endless));
    show(clSetKernelArg(kernel, 92, huge, good));
    show(clSetKernelArg(kernel, 93, SIZE_MAX, &status));
    show(clSetKernelArg(kernel, 94, 16, endless));
    EXPECT(!clCreateKernel(NULL, endless, &status));
    show(status);
    EXPECT(!clCreateProgramWithSource(NULL, 2, pieces, NULL, &status));
    show(status);
    EXPECT(!clCreateProgramWithSource(NULL, 1, pieces, bad, &status));
    show(status);
    EXPECT(!clCreateProgramWithIL(NULL, good, huge, &status));
    show(status);
    EXPECT(!clCreateImage(NULL, 0, bad, bad, bad, &status));
    show(status);
    EXPECT(!clCreateCommandQueueWithProperties(NULL, app.device, (const void *)endless, &status));
    show(status);
    show(clEnqueueNDRangeKernel(NULL, kernel, UINT32_MAX, bad, bad, bad, UINT32_MAX, bad, bad));
    show(clEnqueueWriteBuffer(NULL, bad, CL_TRUE, 0, huge, bad, 1, bad, NULL));
    show(clGetDeviceInfo(NULL, CL_DEVICE_NAME, huge, bad, bad));
    EXPECT(munmap(good, page) == 0);
    show(clSetKernelArg(kernel, 95, 16, endless));
    return 0;
}
