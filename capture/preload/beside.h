/* Finds our other libraries, which lie in the folder of the calling one. Any thread. */
#ifndef CLC_CAPTURE_PRELOAD_BESIDE_H
#define CLC_CAPTURE_PRELOAD_BESIDE_H

/* A local dlopen of that file. NULL on failure, with the reason in dlerror(). */
__attribute__((visibility("hidden"))) void *open_beside(const char *name);
/* That function of the capture library, which this loads. NULL likewise. */
__attribute__((visibility("hidden"))) void *capture_entry(const char *name);

#endif
