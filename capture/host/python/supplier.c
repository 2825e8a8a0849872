/* Calls back into Python for arrays that it has made, and could not yet describe. This does wait
 * for the interpreter's lock, but only on a thread that has just made some, and that would wait for
 * it when its call returns. */
#include "capture/host/python/python.h"

#include <dlfcn.h>

static _Thread_local bool asks;
static void *supplier;
static struct {
    int (*lock)(void);
    void (*unlock)(int state);
    void *(*call)(void *function, void *arguments);
    void (*release)(void *object);
    void *(*error)(void);
    void (*take_error)(void **type, void **value, void **traceback);
    void (*set_error)(void *type, void *value, void *traceback);
    int (*call_later)(int (*function)(void *), void *argument);
} python;

/* What a signal's handler raised meanwhile, such as KeyboardInterrupt, is the app's. Under the
 * interpreter's lock. */
static void *raised[3];

static int raise_again(void *unused)
{
    (void)unused;
    python.set_error(raised[0], raised[1], raised[2]);
    raised[0] = NULL;
    return -1;
}

static void supply(void)
{
    if (!asks)
        return;
    asks = false;
    int state = python.lock();
    if (!python.error() && !raised[0]) {
        python.release(python.call(supplier, NULL));
        python.take_error(&raised[0], &raised[1], &raised[2]);
        if (raised[0] && python.call_later(raise_again, NULL) != 0)
            raised[0] = NULL;
    }
    python.unlock(state);
}

void clcapture_python_supplier(void *function)
{
    labels_supplier = NULL;
    if (!function)
        return;
    supplier = function;
    python.lock = dlsym(RTLD_DEFAULT, "PyGILState_Ensure");
    python.unlock = dlsym(RTLD_DEFAULT, "PyGILState_Release");
    python.call = dlsym(RTLD_DEFAULT, "PyObject_CallObject");
    python.release = dlsym(RTLD_DEFAULT, "Py_DecRef");
    python.error = dlsym(RTLD_DEFAULT, "PyErr_Occurred");
    python.take_error = dlsym(RTLD_DEFAULT, "PyErr_Fetch");
    python.set_error = dlsym(RTLD_DEFAULT, "PyErr_Restore");
    python.call_later = dlsym(RTLD_DEFAULT, "Py_AddPendingCall");
    labels_supplier = supply;
}

void clcapture_python_ask(void)
{
    asks = true;
}
