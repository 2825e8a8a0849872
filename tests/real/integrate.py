"""usage: integrate.py COUNTS
Integrates a made-up diffraction image with pyFAI on OpenCL. One pixel has COUNTS."""
import hashlib
import sys

import numpy as np
from pyFAI.azimuthalIntegrator import AzimuthalIntegrator
from pyFAI.detectors import Detector

SHAPE = 96, 128
integrator = AzimuthalIntegrator(dist=0.1, poni1=0.004, poni2=0.006, wavelength=1e-10,
                                 detector=Detector(1e-4, 1e-4, max_shape=SHAPE))
rings = 100 + 50 * np.cos(300 * integrator.twoThetaArray(SHAPE))
image = np.random.default_rng(1).poisson(rings).astype(np.uint16)
image[30, 40] = int(sys.argv[1])

results = [integrator.integrate1d(image, 50, method=(split, matrix, "opencl"),
                                  error_model="poisson")
           for split, matrix in (("no", "csr"), ("bbox", "lut"), ("full", "csr"))]
# With no variance, pyFAI 0.21 reads a buffer that it never wrote.
results.append(integrator.integrate2d(image, 20, 12, method=("bbox", "csr", "opencl"),
                                      variance=image.astype(np.float32)))
results.append(integrator.sigma_clip_ng(image, 50, method=("no", "csr", "opencl"),
                                        error_model="poisson"))
for result in results:
    print("result", hashlib.sha256(result.intensity.tobytes()).hexdigest())
