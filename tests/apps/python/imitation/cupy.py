"""As much of CuPy as --python looks at, on OpenCL's SVM: an array is empty when `__new__` returns.
The real one needs a GPU; this is for what the agent does around it."""
import types

import numpy as np


class ndarray:
    data = None

    def __new__(cls, _obj=None):
        return object.__new__(cls)


def array(address, shape, base=None):
    result = ndarray.__new__(ndarray, _obj=base)
    like = np.empty(shape, np.float32)
    vars(result).update({name: getattr(like, name)
                         for name in ("dtype", "shape", "strides", "size", "nbytes")},
                        data=types.SimpleNamespace(ptr=address), base=base)
    return result
