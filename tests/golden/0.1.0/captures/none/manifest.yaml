format: clcapture
format_version: 1
checksum: "e164fef49d2c09dc"
written_by: "clcapture 0.1.0"
command:
- "./app"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 42
  launches: 4
  bytes: 6555
processes:
- process: 0
  pid: 2984
  host: "golden"
  command:
  - "./app"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "none"
  ended: true
  calls: 42
  launches: 4
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/7bd440103588c41cea204ffbd953354d.cl"
    options: ""
  - origin: "source"
    source: "process-0/programs/0b5e0b19bc5297828a1daaf4fed1929c.cl"
    options: ""
  kernels:
  - "scale_add"
  - "halve"
  unknown_functions: []
  notes: []
abridged: false
