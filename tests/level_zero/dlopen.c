/* Finds Level Zero's functions in the loader itself, as language runtimes do. */
#include <level_zero/ze_api.h>

#include <dlfcn.h>

#define FIND(name) ((__typeof__(name) *)dlsym(loader, #name))

int main(void)
{
    void *loader = dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_LOCAL);
    uint32_t count = 0;
    return !loader || FIND(zeInit)(0) || FIND(zeDriverGet)(&count, NULL) || count != 1;
}
