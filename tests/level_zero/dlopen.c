/* Finds Level Zero's functions in the loader itself, as language runtimes do. Given a
 * library, it runs that library's main() instead. */
#include <level_zero/ze_api.h>

#include <dlfcn.h>

#define FIND(name) ((__typeof__(name) *)dlsym(loader, #name))

int main(int argc, char **argv)
{
    if (argc == 2) {
        void *module = dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL);
        return !module || ((int (*)(void))dlsym(module, "main"))();
    }
    void *loader = dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_LOCAL);
    uint32_t count = 0;
    return !loader || FIND(zeInit)(0) || FIND(zeDriverGet)(&count, NULL) || count != 1;
}
