defines:
  TILE: [16, 32]
  ROWS: [1, 4, 8]
local: [TILE, TILE / ROWS, 1]
global: [global_x, global_y / ROWS, 1]
