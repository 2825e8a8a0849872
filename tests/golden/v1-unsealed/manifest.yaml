format: clcapture
format_version: 1
checksum: "11981893928732cd"
written_by: "clcapture 0.1.0"
command:
- "./basic"
- "3"
- "2"
- "20000"
ending: ""
signalled: false
complete: true
totals:
  processes: 1
  calls: 23
  launches: 3
  bytes: 7677
processes:
- process: 0
  pid: 18691
  host: "vm"
  command:
  - "./basic"
  - "3"
  - "2"
  - "20000"
  environment:
  - "OPENCL_LAYERS=lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 23
  launches: 3
  devices:
  - name: "pthread-skylake-avx512-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-skylake-avx512"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/7bd440103588c41cea204ffbd953354d.cl"
    options: ""
  kernels:
  - "scale_add"
  unknown_functions: []
  notes: []
abridged: false
