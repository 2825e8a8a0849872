# Arrays, textures, surfaces, tensor maps and graphics resources.

functions:
  cuArray3DCreate_v2: {id: 533, takes: [pHandle: {out: CUarray},
    pAllocateArray: {in: CUDA_ARRAY3D_DESCRIPTOR}]}
  cuArray3DGetDescriptor_v2: {id: 534, takes: [pArrayDescriptor: {out: CUDA_ARRAY3D_DESCRIPTOR},
    hArray: CUarray]}
  cuArrayCreate_v2: {id: 535, takes: [pHandle: {out: CUarray},
    pAllocateArray: {in: CUDA_ARRAY_DESCRIPTOR}]}
  cuArrayDestroy: {id: 536, takes: [hArray: CUarray]}
  cuArrayGetDescriptor_v2: {id: 537, takes: [pArrayDescriptor: {out: CUDA_ARRAY_DESCRIPTOR},
    hArray: CUarray]}
  cuArrayGetMemoryRequirements: {id: 538,
    takes: [memoryRequirements: {out: CUDA_ARRAY_MEMORY_REQUIREMENTS}, array: CUarray,
    device: CUdevice]}
  cuArrayGetPlane: {id: 539, takes: [pPlaneArray: {out: CUarray}, hArray: CUarray,
    planeIdx: unsigned]}
  cuArrayGetSparseProperties: {id: 540,
    takes: [sparseProperties: {out: CUDA_ARRAY_SPARSE_PROPERTIES}, array: CUarray]}
  cuGraphicsMapResources: {id: 541, twin: _ptsz, takes: [count: unsigned,
    resources: {in: CUgraphicsResource, count: count, as: CUgraphicsResource *}, hStream: CUstream]}
  cuGraphicsResourceGetMappedMipmappedArray: {id: 543,
    takes: [pMipmappedArray: {out: CUmipmappedArray}, resource: CUgraphicsResource]}
  cuGraphicsResourceGetMappedPointer_v2: {id: 544, takes: [pDevPtr: {out: CUdeviceptr},
    pSize: {out: size_t}, resource: CUgraphicsResource]}
  cuGraphicsResourceSetMapFlags: {id: 545, takes: [resource: CUgraphicsResource, flags: unsigned]}
  cuGraphicsResourceSetMapFlags_v2: {id: 546, takes: [resource: CUgraphicsResource,
    flags: unsigned]}
  cuGraphicsSubResourceGetMappedArray: {id: 547, takes: [pArray: {out: CUarray},
    resource: CUgraphicsResource, arrayIndex: unsigned, mipLevel: unsigned]}
  cuGraphicsUnmapResources: {id: 548, twin: _ptsz, takes: [count: unsigned,
    resources: {in: CUgraphicsResource, count: count, as: CUgraphicsResource *}, hStream: CUstream]}
  cuGraphicsUnregisterResource: {id: 550, takes: [resource: CUgraphicsResource]}
  cuMipmappedArrayCreate: {id: 551, takes: [pHandle: {out: CUmipmappedArray},
    pMipmappedArrayDesc: {in: CUDA_ARRAY3D_DESCRIPTOR}, numMipmapLevels: unsigned]}
  cuMipmappedArrayDestroy: {id: 552, takes: [hMipmappedArray: CUmipmappedArray]}
  cuMipmappedArrayGetLevel: {id: 553, takes: [pLevelArray: {out: CUarray},
    hMipmappedArray: CUmipmappedArray, level: unsigned]}
  cuMipmappedArrayGetMemoryRequirements: {id: 554,
    takes: [memoryRequirements: {out: CUDA_ARRAY_MEMORY_REQUIREMENTS}, mipmap: CUmipmappedArray,
    device: CUdevice]}
  cuMipmappedArrayGetSparseProperties: {id: 555,
    takes: [sparseProperties: {out: CUDA_ARRAY_SPARSE_PROPERTIES}, mipmap: CUmipmappedArray]}
  cuSurfObjectGetResourceDesc: {id: 556, takes: [pResDesc: {out: CUDA_RESOURCE_DESC},
    surfObject: CUsurfObject]}
  cuSurfRefGetArray: {id: 557, takes: [phArray: {out: CUarray}, hSurfRef: CUsurfref]}
  cuSurfRefSetArray: {id: 558, takes: [hSurfRef: CUsurfref, hArray: CUarray, Flags: unsigned]}
  cuTensorMapEncodeIm2col: {id: 559, takes: [tensorMap: {out: CUtensorMap},
    tensorDataType: CUtensorMapDataType, tensorRank: unsigned, globalAddress: device_address,
    globalDim: {in: uint64_t, count: tensorRank},
    globalStrides: {in: uint64_t, count: tensorRank, less: 1},
    pixelBoxLowerCorner: {in: int, count: tensorRank, less: 2},
    pixelBoxUpperCorner: {in: int, count: tensorRank, less: 2}, channelsPerPixel: unsigned,
    pixelsPerColumn: unsigned, elementStrides: {in: unsigned, count: tensorRank},
    interleave: CUtensorMapInterleave, swizzle: CUtensorMapSwizzle,
    l2Promotion: CUtensorMapL2promotion, oobFill: CUtensorMapFloatOOBfill]}
  cuTensorMapEncodeIm2colWide: {id: 560, takes: [tensorMap: {out: CUtensorMap},
    tensorDataType: CUtensorMapDataType, tensorRank: unsigned, globalAddress: device_address,
    globalDim: {in: uint64_t, count: tensorRank},
    globalStrides: {in: uint64_t, count: tensorRank, less: 1}, pixelBoxLowerCornerWidth: int,
    pixelBoxUpperCornerWidth: int, channelsPerPixel: unsigned, pixelsPerColumn: unsigned,
    elementStrides: {in: unsigned, count: tensorRank}, interleave: CUtensorMapInterleave,
    mode: CUtensorMapIm2ColWideMode, swizzle: CUtensorMapSwizzle,
    l2Promotion: CUtensorMapL2promotion, oobFill: CUtensorMapFloatOOBfill]}
  cuTensorMapEncodeTiled: {id: 561, takes: [tensorMap: {out: CUtensorMap},
    tensorDataType: CUtensorMapDataType, tensorRank: unsigned, globalAddress: device_address,
    globalDim: {in: uint64_t, count: tensorRank},
    globalStrides: {in: uint64_t, count: tensorRank, less: 1},
    boxDim: {in: unsigned, count: tensorRank}, elementStrides: {in: unsigned, count: tensorRank},
    interleave: CUtensorMapInterleave, swizzle: CUtensorMapSwizzle,
    l2Promotion: CUtensorMapL2promotion, oobFill: CUtensorMapFloatOOBfill]}
  cuTensorMapReplaceAddress: {id: 562, takes: [tensorMap: {out: CUtensorMap},
    globalAddress: device_address]}
  cuTexObjectGetResourceDesc: {id: 563, takes: [pResDesc: {out: CUDA_RESOURCE_DESC},
    texObject: CUtexObject]}
  cuTexObjectGetResourceViewDesc: {id: 564, takes: [pResViewDesc: {out: CUDA_RESOURCE_VIEW_DESC},
    texObject: CUtexObject]}
  cuTexObjectGetTextureDesc: {id: 565, takes: [pTexDesc: {out: CUDA_TEXTURE_DESC},
    texObject: CUtexObject]}
  cuTexRefCreate: {id: 566, takes: [pTexRef: {out: CUtexref}]}
  cuTexRefDestroy: {id: 567, takes: [hTexRef: CUtexref]}
  cuTexRefGetAddressMode: {id: 568, takes: [pam: {out: CUaddress_mode}, hTexRef: CUtexref,
    dim: int]}
  cuTexRefGetAddress_v2: {id: 569, takes: [pdptr: {out: CUdeviceptr}, hTexRef: CUtexref]}
  cuTexRefGetArray: {id: 570, takes: [phArray: {out: CUarray}, hTexRef: CUtexref]}
  cuTexRefGetBorderColor: {id: 571, takes: [pBorderColor: {out: float, count: 4},
    hTexRef: CUtexref]}
  cuTexRefGetFilterMode: {id: 572, takes: [pfm: {out: CUfilter_mode}, hTexRef: CUtexref]}
  cuTexRefGetFlags: {id: 573, takes: [pFlags: {out: unsigned}, hTexRef: CUtexref]}
  cuTexRefGetFormat: {id: 574, takes: [pFormat: {out: CUarray_format}, pNumChannels: {out: int},
    hTexRef: CUtexref]}
  cuTexRefGetMaxAnisotropy: {id: 575, takes: [pmaxAniso: {out: int}, hTexRef: CUtexref]}
  cuTexRefGetMipmapFilterMode: {id: 576, takes: [pfm: {out: CUfilter_mode}, hTexRef: CUtexref]}
  cuTexRefGetMipmapLevelBias: {id: 577, takes: [pbias: {out: float}, hTexRef: CUtexref]}
  cuTexRefGetMipmapLevelClamp: {id: 578, takes: [pminMipmapLevelClamp: {out: float},
    pmaxMipmapLevelClamp: {out: float}, hTexRef: CUtexref]}
  cuTexRefGetMipmappedArray: {id: 579, takes: [phMipmappedArray: {out: CUmipmappedArray},
    hTexRef: CUtexref]}
  cuTexRefSetAddress2D_v2: {id: 580, takes: [hTexRef: CUtexref, desc: {in: CUDA_ARRAY_DESCRIPTOR},
    dptr: CUdeviceptr, Pitch: size_t]}
  cuTexRefSetAddress2D_v3: {id: 581, takes: [hTexRef: CUtexref, desc: {in: CUDA_ARRAY_DESCRIPTOR},
    dptr: CUdeviceptr, Pitch: size_t]}
  cuTexRefSetAddressMode: {id: 582, takes: [hTexRef: CUtexref, dim: int, am: CUaddress_mode]}
  cuTexRefSetAddress_v2: {id: 583, takes: [ByteOffset: {out: size_t}, hTexRef: CUtexref,
    dptr: CUdeviceptr, bytes: size_t]}
  cuTexRefSetArray: {id: 584, takes: [hTexRef: CUtexref, hArray: CUarray, Flags: unsigned]}
  cuTexRefSetBorderColor: {id: 585, takes: [hTexRef: CUtexref,
    pBorderColor: {in: float, count: 4, as: float *}]}
  cuTexRefSetFilterMode: {id: 586, takes: [hTexRef: CUtexref, fm: CUfilter_mode]}
  cuTexRefSetFlags: {id: 587, takes: [hTexRef: CUtexref, Flags: unsigned]}
  cuTexRefSetFormat: {id: 588, takes: [hTexRef: CUtexref, fmt: CUarray_format,
    NumPackedComponents: int]}
  cuTexRefSetMaxAnisotropy: {id: 589, takes: [hTexRef: CUtexref, maxAniso: unsigned]}
  cuTexRefSetMipmapFilterMode: {id: 590, takes: [hTexRef: CUtexref, fm: CUfilter_mode]}
  cuTexRefSetMipmapLevelBias: {id: 591, takes: [hTexRef: CUtexref, bias: {copy: float}]}
  cuTexRefSetMipmapLevelClamp: {id: 592, takes: [hTexRef: CUtexref,
    minMipmapLevelClamp: {copy: float}, maxMipmapLevelClamp: {copy: float}]}
  cuTexRefSetMipmappedArray: {id: 593, takes: [hTexRef: CUtexref, hMipmappedArray: CUmipmappedArray,
    Flags: unsigned]}
