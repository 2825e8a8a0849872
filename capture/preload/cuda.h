/* How the preloaded library tells the capture library of NVIDIA's driver. */
#ifndef CLC_CAPTURE_PRELOAD_CUDA_H
#define CLC_CAPTURE_PRELOAD_CUDA_H

/* Called once, with the dynamic linker's name for the driver, before anything has called that.
 * With NULL, at exit: the app has loaded it unseen. */
__attribute__((visibility("default"))) void clcapture_cuda_start(const char *driver);
/* The same for NVRTC. */
__attribute__((visibility("default"))) void clcapture_cuda_watch_compiler(const char *path);

#endif
