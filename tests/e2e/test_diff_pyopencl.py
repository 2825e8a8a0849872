"""cldiff on a program whose types hide behind macros, and whose kernels are cached."""
import harness
import scripted


class PyOpenCL(scripted.TestCase):
    def test_complex_numbers(self):
        """The second run loads the binary that the first one cached."""
        script = ("import sys, numpy, pyopencl, pyopencl.array as array;"
                  "queue = pyopencl.CommandQueue(pyopencl.create_some_context(False));"
                  "x = array.to_device(queue, numpy.complex64([1j * float(sys.argv[1])] * 4));"
                  "(-x).get()")
        for name, value in (("a", 1), ("b", 1.0001)):
            self.capture("env", "-u", "PYOPENCL_NO_CACHE", harness.PYTHON, "-c", script, value,
                         name=name)
        for order in ({}, {"expected": "b", "actual": "a"}):
            first = self.differences(**order)[0]
            self.assertEqual((first["item_type"], first["index"]), ("cfloat_t", 1))
            self.assertLessEqual({change["what"] for change in first["changes"]}, {"program"})
            self.assertEqual(self.differences("--rtol", 1e-3, **order), [])


if __name__ == "__main__":
    harness.main()
