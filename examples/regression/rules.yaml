# Another compiler may add the four neighbours in another order.
rules:
  - kernel: jacobi
    rtol: 1.0e-5
    atol: 1.0e-9
