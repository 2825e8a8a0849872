# A tuning space for CLBlast's XgemmDirect kernels, which it uses for small matrices.
defines:
  WGD: [16, 32, 64] # the side of the tile that a work-group computes
  MDIMCD: [4, 8, 16] # the work-group's shape while it computes ...
  NDIMCD: [4, 8, 16]
  MDIMAD: [8, 16] # ... and while it loads A and B
  NDIMBD: [8, 16]
  KWID: [1, 2] # unrolling
  VWMD: [1, 2, 4] # vector widths
  VWND: [1, 2, 4]
constraints:
  - WGD % (MDIMCD * VWMD) == 0 and WGD % (NDIMCD * VWND) == 0
  - WGD % (MDIMAD * VWMD) == 0 and WGD % (NDIMBD * VWND) == 0
  - MDIMCD * NDIMCD % MDIMAD == 0 and WGD % (MDIMCD * NDIMCD / MDIMAD) == 0
  - MDIMCD * NDIMCD % NDIMBD == 0 and WGD % (MDIMCD * NDIMCD / NDIMBD) == 0
  - (WGD / MDIMCD) * (WGD / NDIMCD) <= 16 # more sums for one work-item take long to compile
local: [MDIMCD, NDIMCD]
global:
  - ceil_div(kSizeM, WGD) * MDIMCD
  - ceil_div(kSizeN, WGD) * NDIMCD
