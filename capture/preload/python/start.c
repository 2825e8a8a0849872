/* Starts the agent in a Python interpreter, as a built-in module with the name that Python's `site`
 * imports. That holds in any environment, with -I or -E, and whatever a script does to PYTHONPATH.
 */
#include <dlfcn.h>
#include <stddef.h>

enum {
    FILE_INPUT = 257
};

/* The app may import the module again. */
static const char script[] =
    "import sys\n"
    "if '_clcapture' not in sys.modules:\n"
    "    from os.path import dirname\n"
    "    from importlib.machinery import ModuleSpec, SourceFileLoader\n"
    "    folder = dirname(library) + '/agent'\n"
    "    loader = SourceFileLoader('_clcapture', folder + '/__init__.py')\n"
    "    agent = sys.modules[loader.name] = type(sys)(loader.name)\n"
    "    agent.__spec__ = ModuleSpec(loader.name, loader, is_package=True)\n"
    "    agent.__path__, agent.__package__ = [folder], loader.name\n"
    "    writes, sys.dont_write_bytecode = sys.dont_write_bytecode, True\n"
    "    try:\n"
    "        loader.exec_module(agent)\n"
    "        agent.start(folder)\n"
    "    finally:\n"
    "        sys.dont_write_bytecode = writes\n"
    "sys.modules['_clcapture'].customize()\n"
    "raise ModuleNotFoundError(\"No module named 'sitecustomize'\", name='sitecustomize')\n";

#define PYTHON(result, name, ...) result (*name)(__VA_ARGS__) = dlsym(RTLD_DEFAULT, #name)

/* It never makes a module: the script ends with the error that `site` takes for "there is none". */
static void *start_agent(void)
{
    PYTHON(void *, PyUnicode_DecodeFSDefault, const char *);
    PYTHON(void *, Py_BuildValue, const char *, ...);
    PYTHON(void *, PyRun_StringFlags, const char *, int, void *, void *, void *);
    PYTHON(void, Py_DecRef, void *);
    Dl_info self;
    dladdr((void *)start_agent, &self);
    void *names = Py_BuildValue("{sN}", "library", PyUnicode_DecodeFSDefault(self.dli_fname));
    if (names)
        PyRun_StringFlags(script, FILE_INPUT, names, names, NULL);
    Py_DecRef(names);
    return NULL;
}

__attribute__((constructor)) static void offer_agent(void)
{
    /* The first is new in Python 3.8. */
    PYTHON(void, PyConfig_Clear, void *);
    PYTHON(int, PyImport_AppendInittab, const char *, void *(*)(void));
    if (PyConfig_Clear && PyImport_AppendInittab)
        PyImport_AppendInittab("sitecustomize", start_agent);
    else
        dlerror();
}
