format: clcapture
format_version: 1
checksum: "dcbb3c6dceac31cd"
written_by: "clcapture 0.1.0"
command:
- "sh"
- "-c"
- "./kinds; ./aliases; ./image_updates; ./linked; ./link; ./includes; ./printf"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 7
  calls: 278
  launches: 25
  bytes: 52052
processes:
- process: 0
  pid: 3337
  host: "golden"
  command:
  - "./kinds"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 30
  launches: 3
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/26bb18eaf30825e22a5c6c4077f0e3c4.cl"
    options: ""
  kernels:
  - "kinds"
  unknown_functions: []
  notes: []
- process: 1
  pid: 3465
  host: "golden"
  command:
  - "./aliases"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 39
  launches: 4
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-1/programs/1c6bf8acc4ec116df9bbdc75ad4567c2.cl"
    options: ""
  kernels:
  - "aliases"
  unknown_functions: []
  notes: []
- process: 2
  pid: 3500
  host: "golden"
  command:
  - "./image_updates"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 114
  launches: 11
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-2/programs/11c88c6799caf3af3c8dfb3379fcaf59.cl"
    options: ""
  kernels:
  - "sample"
  - "mirror"
  unknown_functions: []
  notes: []
- process: 3
  pid: 3576
  host: "golden"
  command:
  - "./linked"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 25
  launches: 3
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-3/programs/868817e04bc5072529605bb8a7f802ac.cl"
    options: ""
  kernels:
  - "walk"
  unknown_functions: []
  notes: []
- process: 4
  pid: 3726
  host: "golden"
  command:
  - "./link"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 35
  launches: 1
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-4/programs/28dcac3e1176dc10f91718f6166db30d.cl"
    options: "-D DIGIT=3"
  - origin: "source"
    source: "process-4/programs/f6c60ddfdac00216fb4420a0e55b12d8.cl"
    options: "-DDIGIT=2"
  - origin: "link"
    options: "-create-library"
  - origin: "source"
    source: "process-4/programs/a9314eafcc07aacaff2d09ddc0ea3630.cl"
    options: ""
  - origin: "link"
    options: ""
  kernels:
  - "answer"
  unknown_functions: []
  notes: []
- process: 5
  pid: 3795
  host: "golden"
  command:
  - "./includes"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 22
  launches: 2
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-5/programs/978b958b59d0ea9900278dd1a90a9da2.cl"
    options: "-I first -I/srv/app/second -DROOT=/proc/self/cwd"
  kernels:
  - "answer"
  unknown_functions: []
  notes: []
- process: 6
  pid: 3863
  host: "golden"
  command:
  - "./printf"
  environment:
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 13
  launches: 1
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-6/programs/e8aad65a26880ba1e5b8fa26c03a56cb.cl"
    options: ""
  kernels:
  - "talk"
  unknown_functions: []
  notes: []
abridged: false
