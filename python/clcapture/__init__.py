"""Read recorded kernel launches as NumPy arrays, run them again, and check other code against them.

    launch = clcapture.open("run1").launch(42)
    launch.inputs["x"], launch.outputs[1]
    launch.run(x=other, alpha=2.0).outputs["y"]
    launch.check(lambda x, alpha: alpha * x, rtol=1e-5)
"""
from ._arrays import Array
from ._capture import Capture, open
from ._errors import Error, Mismatch
from ._launch import Arguments, Launch, Result

__all__ = ["Arguments", "Array", "Capture", "Error", "Launch", "Mismatch", "Result", "open"]
