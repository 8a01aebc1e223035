# Laid out by kbd generate: tavern, 9 people, seed 3.
kbd: 1
include: [std]
up: y

models:
  banner: { size: [0.8, 1.8, 0.03] }
  barrel: { size: [0.6, 0.9, 0.6] }
  bartender: { placeholder: true, size: [0.5, 1.75, 0.3] }
  bed: { size: [1.4, 0.6, 2] }
  bench: { size: [1.6, 0.8, 0.5] }
  book: { size: [0.16, 0.23, 0.04] }
  bowl: { size: [0.18, 0.08, 0.18] }
  bread: { size: [0.22, 0.09, 0.11] }
  candle: { size: [0.08, 0.22, 0.08] }
  chair: { size: [0.5, 0.9, 0.5] }
  chandelier: { size: [0.6, 0.5, 0.6] }
  cheese: { size: [0.16, 0.08, 0.14] }
  chest: { size: [0.9, 0.55, 0.55] }
  cook: { placeholder: true, size: [0.5, 1.75, 0.3] }
  counter: { size: [1.5, 0.95, 0.65] }
  crate: { size: [0.8, 0.7, 0.8] }
  customer: { placeholder: true, size: [0.5, 1.75, 0.3] }
  door: { size: [0.95, 2.1, 0.1] }
  fireplace: { size: [1.5, 1.3, 0.6] }
  floor_stone: { size: [3, 0.1, 3] }
  floor_wood: { size: [3, 0.1, 3] }
  jug: { size: [0.18, 0.25, 0.15] }
  keg_ale: { size: [0.5, 0.65, 0.5] }
  lantern: { size: [0.18, 0.32, 0.18] }
  lute: { size: [0.36, 1, 0.11] }
  mug: { size: [0.09, 0.11, 0.09] }
  nightstand: { size: [0.9, 0.9, 0.5] }
  oven: { size: [0.65, 0.9, 0.65] }
  painting: { size: [0.7, 0.55, 0.04] }
  pan: { size: [0.45, 0.07, 0.28] }
  pantry: { size: [0.9, 1.2, 0.5] }
  pot: { size: [0.32, 0.24, 0.32] }
  rug: { size: [2, 0.01, 1.4] }
  sack: { size: [0.45, 0.65, 0.35] }
  shelf_rack: { size: [1.1, 1.7, 0.4] }
  shield: { size: [0.6, 0.8, 0.1] }
  stew: { size: [0.17, 0.08, 0.17] }
  stool: { size: [0.4, 0.55, 0.4] }
  table: { size: [1.5, 0.75, 0.85] }
  waiter: { placeholder: true, size: [0.5, 1.75, 0.3] }
  wall: { size: [3, 3, 0.25] }
  wall_torch: { size: [0.15, 0.55, 0.2] }
  wall_window: { size: [3, 3, 0.25] }
  wardrobe: { size: [1, 2, 0.6] }
  washbasin: { size: [0.6, 0.9, 0.5] }

instances:
  outside: { class: space, at: [0.25, 0, 0.25], extent: [21.76, 4, 25.76] }

  tavern: { class: space, at: [1, 0, 5.75], extent: [8, 3, 8.5], floor: floor_stone }
  window_wall: { asset: wall_window, in: outside, at: [0.935, 0, -9.5], extent: [2.13, 3, 0.26] }
  window_wall_2: { asset: wall_window, in: outside, at: [3.532, 0, -9.5], extent: [3.065, 3, 0.26] }
  wall: { asset: wall, in: outside, at: [6.598, 0, -9.5], extent: [3.065, 3, 0.26] }
  window_wall_3: { asset: wall_window, in: outside, at: [-4.63, 0, -4], extent: [3, 3, 0.26] }
  wall_2: { asset: wall, in: outside, at: [-1.63, 0, -4], extent: [3, 3, 0.26] }
  wall_3: { asset: wall, in: dormitory_3, at: [3.565, 0, -4], extent: [2.87, 3, 0.26] }
  wall_4: { asset: wall, in: dormitory_3, at: [6.435, 0, -4], extent: [2.87, 3, 0.26] }
  wall_5: { asset: wall, in: outside, at: [-6.815, 0, 1.5], extent: [1.63, 3, 0.26] }
  wall_6: { asset: wall, in: dormitory_2, at: [-4.5, 0, 1.5], extent: [3, 3, 0.26] }
  wall_7: { asset: wall, in: dormitory_2, at: [-1.5, 0, 1.5], extent: [3, 3, 0.26] }
  wall_8: { asset: wall, in: corridor, at: [0.263, 0, 1.5], extent: [0.525, 3, 0.26] }
  wall_9: { asset: wall, in: corridor, at: [1.738, 0, 1.5], extent: [0.525, 3, 0.26] }
  door: { asset: door, joins: [corridor, tavern], at: [1, 0, 1.5], extent: [0.95, 2.1, 0.1] }
  wall_10: { asset: wall, in: dormitory, at: [3.5, 0, 1.5], extent: [3, 3, 0.26] }
  window_wall_4: { asset: wall_window, in: outside, at: [6.565, 0, 1.5], rotation: [0, 180, 0], extent: [3.13, 3, 0.26] }
  wall_11: { asset: wall, in: kitchen, at: [-6.31, 0, 6.5], extent: [2.12, 3, 0.26] }
  wall_12: { asset: wall, in: kitchen, at: [-4.19, 0, 6.5], extent: [2.12, 3, 0.26] }
  window_wall_5: { asset: wall_window, in: outside, at: [-6.505, 0, 9.5], rotation: [0, 180, 0], extent: [2.25, 3, 0.26] }
  wall_13: { asset: wall, in: outside, at: [-4.255, 0, 9.5], rotation: [0, 180, 0], extent: [2.25, 3, 0.26] }
  window_wall_6: { asset: wall_window, in: outside, at: [-1.303, 0, 10], rotation: [0, 180, 0], extent: [3.655, 3, 0.26] }
  window_wall_7: { asset: wall_window, in: outside, at: [3.303, 0, 10], rotation: [0, 180, 0], extent: [3.655, 3, 0.26] }
  door_2: { asset: door, joins: [tavern, outside], at: [1, 0, 10], rotation: [0, 180, 0], extent: [0.95, 2.1, 0.1] }
  wall_14: { asset: wall, in: outside, at: [-7.5, 0, 7.935], rotation: [0, 90, 0], extent: [2.87, 3, 0.26] }
  wall_15: { asset: wall, in: outside, at: [-7.5, 0, 5.283], rotation: [0, 90, 0], extent: [2.435, 3, 0.26] }
  window_wall_8: { asset: wall_window, in: outside, at: [-7.5, 0, 2.848], rotation: [0, 90, 0], extent: [2.435, 3, 0.26] }
  wall_16: { asset: wall, in: outside, at: [-6, 0, 0.06], rotation: [0, 90, 0], extent: [2.62, 3, 0.26] }
  window_wall_9: { asset: wall_window, in: outside, at: [-6, 0, -2.56], rotation: [0, 90, 0], extent: [2.62, 3, 0.26] }
  wall_17: { asset: wall, in: outside, at: [-3, 0, 9.685], rotation: [0, 90, 0], extent: [0.37, 3, 0.26] }
  wall_18: { asset: wall, in: storeroom, at: [-3, 0, 8.988], rotation: [0, 90, 0], extent: [1.025, 3, 0.26] }
  wall_19: { asset: wall, in: storeroom, at: [-3, 0, 7.012], rotation: [0, 90, 0], extent: [1.025, 3, 0.26] }
  door_3: { asset: door, joins: [storeroom, tavern], at: [-3, 0, 8], rotation: [0, 90, 0], extent: [0.95, 2.1, 0.1] }
  wall_20: { asset: wall, in: kitchen, at: [-3, 0, 4.79], rotation: [0, 90, 0], extent: [3.42, 3, 0.26] }
  wall_21: { asset: wall, in: kitchen, at: [-3, 0, 1.88], rotation: [0, 90, 0], extent: [0.5, 3, 0.26] }
  door_4: { asset: door, joins: [kitchen, tavern], at: [-3, 0, 2.605], rotation: [0, 90, 0], extent: [0.95, 2.1, 0.1] }
  wall_22: { asset: wall, in: dormitory_2, at: [0, 0, 1.12], rotation: [0, 90, 0], extent: [0.5, 3, 0.26] }
  wall_23: { asset: wall, in: dormitory_2, at: [0, 0, -1.06], rotation: [0, 90, 0], extent: [1.96, 3, 0.26] }
  wall_24: { asset: wall, in: dormitory_2, at: [0, 0, -3.02], rotation: [0, 90, 0], extent: [1.96, 3, 0.26] }
  door_5: { asset: door, joins: [dormitory_2, corridor], at: [0, 0, 0.395], rotation: [0, 90, 0], extent: [0.95, 2.1, 0.1] }
  wall_25: { asset: wall, in: outside, at: [0, 0, -5.342], rotation: [0, 90, 0], extent: [2.685, 3, 0.26] }
  window_wall_10: { asset: wall_window, in: outside, at: [0, 0, -8.027], rotation: [0, 90, 0], extent: [2.685, 3, 0.26] }
  wall_26: { asset: wall, in: corridor, at: [2, 0, 1.12], rotation: [0, 90, 0], extent: [0.5, 3, 0.26] }
  wall_27: { asset: wall, in: corridor, at: [2, 0, -1.06], rotation: [0, 90, 0], extent: [1.96, 3, 0.26] }
  wall_28: { asset: wall, in: corridor, at: [2, 0, -3.02], rotation: [0, 90, 0], extent: [1.96, 3, 0.26] }
  door_6: { asset: door, joins: [corridor, dormitory], at: [2, 0, 0.395], rotation: [0, 90, 0], extent: [0.95, 2.1, 0.1] }
  wall_29: { asset: wall, in: corridor, at: [2, 0, -4.98], rotation: [0, 90, 0], extent: [1.96, 3, 0.26] }
  wall_30: { asset: wall, in: corridor, at: [2, 0, -6.94], rotation: [0, 90, 0], extent: [1.96, 3, 0.26] }
  wall_31: { asset: wall, in: corridor, at: [2, 0, -9.12], rotation: [0, 90, 0], extent: [0.5, 3, 0.26] }
  door_7: { asset: door, joins: [corridor, dormitory_3], at: [2, 0, -8.395], rotation: [0, 90, 0], extent: [0.95, 2.1, 0.1] }
  wall_32: { asset: wall, in: outside, at: [5, 0, 8.497], rotation: [0, -90, 0], extent: [2.747, 3, 0.26] }
  window_wall_11: { asset: wall_window, in: outside, at: [5, 0, 5.75], rotation: [0, -90, 0], extent: [2.747, 3, 0.26] }
  wall_33: { asset: wall, in: outside, at: [5, 0, 3.003], rotation: [0, -90, 0], extent: [2.747, 3, 0.26] }
  window_wall_12: { asset: wall_window, in: outside, at: [8, 0, 0.028], rotation: [0, -90, 0], extent: [2.685, 3, 0.26] }
  wall_34: { asset: wall, in: outside, at: [8, 0, -2.657], rotation: [0, -90, 0], extent: [2.685, 3, 0.26] }
  wall_35: { asset: wall, in: outside, at: [8, 0, -5.342], rotation: [0, -90, 0], extent: [2.685, 3, 0.26] }
  window_wall_13: { asset: wall_window, in: outside, at: [8, 0, -8.027], rotation: [0, -90, 0], extent: [2.685, 3, 0.26] }
  bar: { asset: counter, in: tavern, at: [3.925, 0, 3.055], extent: [1.5, 0.95, 0.65] }
  stool: { asset: stool, in: tavern, at: [3.55, 0, 3.62], rotation: [0, 180, 0], extent: [0.4, 0.55, 0.4] }
  stool_2: { asset: stool, in: tavern, at: [4.3, 0, 3.62], rotation: [0, 180, 0], extent: [0.4, 0.55, 0.4] }
  bar_2: { asset: counter, in: tavern, at: [2.425, 0, 3.055], extent: [1.5, 0.95, 0.65] }
  stool_3: { asset: stool, in: tavern, at: [2.05, 0, 3.62], rotation: [0, 180, 0], extent: [0.4, 0.55, 0.4] }
  stool_4: { asset: stool, in: tavern, at: [2.8, 0, 3.62], rotation: [0, 180, 0], extent: [0.4, 0.55, 0.4] }
  keg: { asset: keg_ale, in: tavern, at: [4.62, 0, 9.62], rotation: [0, 180, 0], extent: [0.5, 0.65, 0.5] }
  table: { asset: table, in: tavern, at: [-1.48, 0, 6.375], extent: [1.5, 0.75, 0.85] }
  chair: { asset: chair, in: tavern, at: [-1.855, 0, 7.09], rotation: [0, 180, 0], extent: [0.5, 0.9, 0.5] }
  chair_2: { asset: chair, in: tavern, at: [-1.105, 0, 7.09], rotation: [0, 180, 0], extent: [0.5, 0.9, 0.5] }
  chair_3: { asset: chair, in: tavern, at: [-1.105, 0, 5.66], extent: [0.5, 0.9, 0.5] }
  chair_4: { asset: chair, in: tavern, at: [-1.855, 0, 5.66], extent: [0.5, 0.9, 0.5] }
  table_2: { asset: table, in: tavern, at: [1, 0, 6.375], extent: [1.5, 0.75, 0.85] }
  chair_5: { asset: chair, in: tavern, at: [0.625, 0, 7.09], rotation: [0, 180, 0], extent: [0.5, 0.9, 0.5] }
  chair_6: { asset: chair, in: tavern, at: [1.375, 0, 7.09], rotation: [0, 180, 0], extent: [0.5, 0.9, 0.5] }
  chair_7: { asset: chair, in: tavern, at: [1.375, 0, 5.66], extent: [0.5, 0.9, 0.5] }
  chair_8: { asset: chair, in: tavern, at: [0.625, 0, 5.66], extent: [0.5, 0.9, 0.5] }
  table_3: { asset: table, in: tavern, at: [3.48, 0, 6.375], extent: [1.5, 0.75, 0.85] }
  chair_9: { asset: chair, in: tavern, at: [3.105, 0, 7.09], rotation: [0, 180, 0], extent: [0.5, 0.9, 0.5] }
  chair_10: { asset: chair, in: tavern, at: [3.855, 0, 7.09], rotation: [0, 180, 0], extent: [0.5, 0.9, 0.5] }
  chair_11: { asset: chair, in: tavern, at: [3.855, 0, 5.66], extent: [0.5, 0.9, 0.5] }
  chair_12: { asset: chair, in: tavern, at: [3.105, 0, 5.66], extent: [0.5, 0.9, 0.5] }
  fireplace: { asset: fireplace, in: tavern, at: [-2.57, 0, 4.561], rotation: [0, 90, 0], extent: [1.5, 1.3, 0.6] }
  barrel: { asset: barrel, in: tavern, at: [-2.57, 0, 9.57], rotation: [0, 90, 0], extent: [0.6, 0.9, 0.6] }
  barrel_2: { asset: barrel, in: tavern, at: [-1.97, 0, 9.57], rotation: [0, 180, 0], extent: [0.6, 0.9, 0.6] }
  barrel_3: { asset: barrel, in: tavern, at: [-1.37, 0, 9.57], rotation: [0, 180, 0], extent: [0.6, 0.9, 0.6] }
  shelf: { asset: shelf_rack, in: tavern, at: [4.67, 0, 4.37], rotation: [0, -90, 0], extent: [1.1, 1.7, 0.4] }
  shelf_2: { asset: shelf_rack, in: tavern, at: [4.67, 0, 7.932], rotation: [0, -90, 0], extent: [1.1, 1.7, 0.4] }
  shield: { asset: shield, in: tavern, at: [-2.82, 1.35, 6.132], rotation: [0, 90, 0], affords: { pick_up: false } }
  banner: { asset: banner, in: tavern, at: [-0.542, 0.85, 1.645] }
  banner_2: { asset: banner, in: tavern, at: [4.855, 0.85, 3.401], rotation: [0, -90, 0] }
  banner_3: { asset: banner, in: tavern, at: [-2.855, 0.85, 6.925], rotation: [0, 90, 0] }
  painting: { asset: painting, in: tavern, at: [2.369, 1.48, 1.65], affords: { pick_up: false } }
  painting_2: { asset: painting, in: tavern, at: [-2.85, 1.48, 3.964], rotation: [0, 90, 0], affords: { pick_up: false } }
  painting_3: { asset: painting, in: tavern, at: [4.85, 1.48, 6.941], rotation: [0, -90, 0], affords: { pick_up: false } }
  painting_4: { asset: painting, in: tavern, at: [-2.85, 1.48, 9.123], rotation: [0, 90, 0], affords: { pick_up: false } }
  painting_5: { asset: painting, in: tavern, at: [-1.347, 1.48, 1.65], affords: { pick_up: false } }
  torch: { asset: wall_torch, in: tavern, at: [1.999, 1.48, 9.77], rotation: [0, 180, 0], affords: { pick_up: false } }
  torch_2: { asset: wall_torch, in: tavern, at: [3.597, 1.48, 1.73], affords: { pick_up: false } }
  torch_3: { asset: wall_torch, in: tavern, at: [-2.77, 1.48, 5.365], rotation: [0, 90, 0], affords: { pick_up: false } }
  torch_4: { asset: wall_torch, in: tavern, at: [4.77, 1.48, 8.639], rotation: [0, -90, 0], affords: { pick_up: false } }
  torch_5: { asset: wall_torch, in: tavern, at: [0.201, 1.48, 1.73], affords: { pick_up: false } }
  torch_6: { asset: wall_torch, in: tavern, at: [0.001, 1.48, 9.77], rotation: [0, 180, 0], affords: { pick_up: false } }
  chandelier: { asset: chandelier, in: tavern, at: [1, 2.5, 5.75] }
  chandelier_2: { asset: chandelier, in: tavern, at: [-1.322, 2.5, 3.503] }
  lantern: { asset: lantern, in: tavern, at: [-1.48, 0.75, 6.375], rotation: [0, 90, 0] }
  candle: { asset: candle, in: tavern, at: [1, 0.75, 6.375], rotation: [0, 180, 0] }
  lantern_2: { asset: lantern, in: tavern, at: [3.48, 0.75, 6.375], rotation: [0, 180, 0] }
  lantern_3: { asset: lantern, in: tavern, at: [3.925, 0.95, 3.055] }
  bowl: { asset: bowl, in: tavern, at: [-1.855, 0.75, 6.65] }
  bowl_2: { asset: bowl, in: tavern, at: [0.625, 0.75, 6.65] }
  bowl_3: { asset: bowl, in: tavern, at: [3.105, 0.75, 6.65] }
  bowl_4: { asset: bowl, in: tavern, at: [-1.105, 0.75, 6.65] }
  bowl_5: { asset: bowl, in: tavern, at: [1.375, 0.75, 6.65] }
  bowl_6: { asset: bowl, in: tavern, at: [3.855, 0.75, 6.65] }
  mug: { asset: mug, in: tavern, at: [2.425, 0.95, 3.055] }
  mug_2: { asset: mug, in: tavern, at: [3.243, 0.95, 3.028] }
  mug_3: { asset: mug, in: tavern, at: [2.227, 0.95, 3.216] }
  lute: { asset: lute, in: tavern, at: [3.136, 0, 9.815], rotation: [0, 180, 0] }
  bench: { asset: bench, in: tavern, at: [-0.535, 0, 1.88], extent: [1.6, 0.8, 0.5] }
  bartender: { asset: bartender, in: tavern, at: [4.13, 0, 2.05] }
  waiter: { asset: waiter, in: tavern, at: [1.33, 0, 3.03] }
  customer: { asset: customer, in: tavern, at: [-0.63, 0, 2.47] }
  customer_2: { asset: customer, in: tavern, at: [2.17, 0, 6.53], rotation: [0, -90, 0] }
  customer_3: { asset: customer, in: tavern, at: [3.29, 0, 7.65], rotation: [0, -90, 0] }
  customer_4: { asset: customer, in: tavern, at: [-0.35, 0, 5.97], rotation: [0, 90, 0] }
  customer_5: { asset: customer, in: tavern, at: [4.13, 0, 4.99], rotation: [0, -90, 0] }
  customer_6: { asset: customer, in: tavern, at: [-1.47, 0, 7.65], rotation: [0, 90, 0] }

  kitchen: { class: space, at: [-5.25, 0, 4], extent: [4.5, 3, 5], floor: floor_stone }
  stove: { asset: oven, in: kitchen, at: [-7.045, 0, 6.045], rotation: [0, 90, 0], extent: [0.65, 0.9, 0.65] }
  sink: { asset: washbasin, in: kitchen, at: [-7.12, 0, 5.42], rotation: [0, 90, 0], extent: [0.6, 0.9, 0.5] }
  fridge: { asset: pantry, in: kitchen, at: [-3.38, 0, 5.92], rotation: [0, -90, 0], extent: [0.9, 1.2, 0.5] }
  counter: { asset: counter, in: kitchen, at: [-7.045, 0, 4.37], rotation: [0, 90, 0], extent: [1.5, 0.95, 0.65] }
  counter_2: { asset: counter, in: kitchen, at: [-7.045, 0, 2.87], rotation: [0, 90, 0], extent: [1.5, 0.95, 0.65] }
  counter_3: { asset: counter, in: kitchen, at: [-3.455, 0, 4.72], rotation: [0, -90, 0], extent: [1.5, 0.95, 0.65] }
  table_4: { asset: table, in: kitchen, at: [-5.175, 0, 4], rotation: [0, 90, 0], extent: [1.5, 0.75, 0.85] }
  crate: { asset: crate, in: kitchen, at: [-5.25, 0, 5.97], rotation: [0, 180, 0], extent: [0.8, 0.7, 0.8] }
  barrel_4: { asset: barrel, in: kitchen, at: [-5.432, 0, 1.93], extent: [0.6, 0.9, 0.6] }
  torch_7: { asset: wall_torch, in: kitchen, at: [-7.27, 1.48, 4.383], rotation: [0, 90, 0], affords: { pick_up: false } }
  torch_8: { asset: wall_torch, in: kitchen, at: [-3.23, 1.48, 4.765], rotation: [0, -90, 0], affords: { pick_up: false } }
  pan: { asset: pan, in: kitchen, at: [-7.045, 0.9, 6.045], rotation: [0, 90, 0] }
  pot: { asset: pot, in: kitchen, at: [-7.045, 0.95, 4.37], rotation: [0, 90, 0] }
  pot_2: { asset: pot, in: kitchen, at: [-7.045, 0.95, 2.87], rotation: [0, 90, 0] }
  jug: { asset: jug, in: kitchen, at: [-3.455, 0.95, 4.72], rotation: [0, -90, 0] }
  mug_4: { asset: mug, in: kitchen, at: [-6.907, 0.95, 4.867], rotation: [0, 90, 0] }
  bread: { asset: bread, in: kitchen, at: [-5.175, 0.75, 4], rotation: [0, -90, 0] }
  cheese: { asset: cheese, in: kitchen, at: [-5.342, 0.75, 3.637], rotation: [0, 180, 0] }
  pan_2: { asset: pan, in: kitchen, at: [-3.413, 0.95, 4.282], rotation: [0, -90, 0] }
  jug_2: { asset: jug, in: kitchen, at: [-7.105, 0.95, 2.535], rotation: [0, 90, 0] }
  stew: { asset: stew, in: kitchen, at: [-5.346, 0.75, 3.83], rotation: [0, -90, 0] }
  cook: { asset: cook, in: kitchen, at: [-4.43, 0, 4.01], rotation: [0, -90, 0] }

  storeroom: { class: space, at: [-5.25, 0, 8], extent: [4.5, 3, 3], floor: floor_stone }
  shelf_3: { asset: shelf_rack, in: storeroom, at: [-7.17, 0, 7.18], rotation: [0, 90, 0], extent: [1.1, 1.7, 0.4] }
  crate_2: { asset: crate, in: storeroom, at: [-6.97, 0, 8.97], rotation: [0, 180, 0], extent: [0.8, 0.7, 0.8] }
  crate_3: { asset: crate, in: storeroom, at: [-6.97, 0, 8.17], rotation: [0, 90, 0], extent: [0.8, 0.7, 0.8] }
  crate_4: { asset: crate, in: storeroom, at: [-6.17, 0, 8.97], rotation: [0, 180, 0], extent: [0.8, 0.7, 0.8] }
  barrel_5: { asset: barrel, in: storeroom, at: [-5.47, 0, 9.07], rotation: [0, 180, 0], extent: [0.6, 0.9, 0.6] }
  barrel_6: { asset: barrel, in: storeroom, at: [-4.87, 0, 9.07], rotation: [0, 180, 0], extent: [0.6, 0.9, 0.6] }
  box: { asset: sack, in: storeroom, at: [-4.345, 0, 9.195], rotation: [0, 180, 0] }
  box_2: { asset: sack, in: storeroom, at: [-3.895, 0, 9.195], rotation: [0, 180, 0] }
  torch_9: { asset: wall_torch, in: storeroom, at: [-4.878, 1.48, 6.73], affords: { pick_up: false } }

  dormitory: { class: space, at: [5, 0, -1.25], extent: [6, 3, 5.5], floor: floor_wood }
  bed: { asset: bed, in: dormitory, at: [6.87, 0, 0.67], rotation: [0, -90, 0], extent: [1.4, 0.6, 2] }
  bed_2: { asset: bed, in: dormitory, at: [6.87, 0, -1.48], rotation: [0, -90, 0], extent: [1.4, 0.6, 2] }
  bed_3: { asset: bed, in: dormitory, at: [2.83, 0, -2.87], extent: [1.4, 0.6, 2] }
  chest: { asset: chest, in: dormitory, at: [5.931, 0, -3.595], extent: [0.9, 0.55, 0.55] }
  chest_2: { asset: chest, in: dormitory, at: [5.031, 0, -3.595], extent: [0.9, 0.55, 0.55] }
  nightstand: { asset: nightstand, in: dormitory, at: [7.62, 0, -2.68], rotation: [0, -90, 0], extent: [0.9, 0.9, 0.5] }
  nightstand_2: { asset: nightstand, in: dormitory, at: [4.03, 0, -3.62], extent: [0.9, 0.9, 0.5] }
  nightstand_3: { asset: nightstand, in: dormitory, at: [7.42, 0, -3.62], extent: [0.9, 0.9, 0.5] }
  wardrobe: { asset: wardrobe, in: dormitory, at: [4.605, 0, 1.07], rotation: [0, 180, 0], extent: [1, 2, 0.6] }
  rug: { asset: rug, in: dormitory, at: [3.775, 0, -0.025] }
  banner_4: { asset: banner, in: dormitory, at: [2.145, 0.85, -0.695], rotation: [0, 90, 0] }
  painting_6: { asset: painting, in: dormitory, at: [7.85, 1.48, -2.007], rotation: [0, -90, 0], affords: { pick_up: false } }
  painting_7: { asset: painting, in: dormitory, at: [2.15, 1.48, -2.196], rotation: [0, 90, 0], affords: { pick_up: false } }
  torch_10: { asset: wall_torch, in: dormitory, at: [6.398, 1.48, -3.77], affords: { pick_up: false } }
  torch_11: { asset: wall_torch, in: dormitory, at: [3.403, 1.48, 1.27], rotation: [0, 180, 0], affords: { pick_up: false } }
  torch_12: { asset: wall_torch, in: dormitory, at: [3.403, 1.48, -3.77], affords: { pick_up: false } }
  book: { asset: book, in: dormitory, at: [7.62, 0.9, -2.68], rotation: [0, -90, 0] }
  candle_2: { asset: candle, in: dormitory, at: [4.03, 0.9, -3.62] }

  dormitory_2: { class: space, at: [-3, 0, -1.25], extent: [6, 3, 5.5], floor: floor_wood }
  bed_4: { asset: bed, in: dormitory_2, at: [-4.87, 0, -3.17], rotation: [0, 90, 0], extent: [1.4, 0.6, 2] }
  bed_5: { asset: bed, in: dormitory_2, at: [-4.87, 0, -1.02], rotation: [0, 90, 0], extent: [1.4, 0.6, 2] }
  bed_6: { asset: bed, in: dormitory_2, at: [-4.87, 0, 0.67], rotation: [0, 90, 0], extent: [1.4, 0.6, 2] }
  chest_3: { asset: chest, in: dormitory_2, at: [-2.069, 0, -3.595], extent: [0.9, 0.55, 0.55] }
  chest_4: { asset: chest, in: dormitory_2, at: [-0.405, 0, -2.039], rotation: [0, -90, 0], extent: [0.9, 0.55, 0.55] }
  nightstand_4: { asset: nightstand, in: dormitory_2, at: [-0.58, 0, -3.62], extent: [0.9, 0.9, 0.5] }
  nightstand_5: { asset: nightstand, in: dormitory_2, at: [-2.628, 0, 1.12], rotation: [0, 180, 0], extent: [0.9, 0.9, 0.5] }
  nightstand_6: { asset: nightstand, in: dormitory_2, at: [-0.38, 0, -1.089], rotation: [0, -90, 0], extent: [0.9, 0.9, 0.5] }
  wardrobe_2: { asset: wardrobe, in: dormitory_2, at: [-1.678, 0, 1.07], rotation: [0, 180, 0], extent: [1, 2, 0.6] }
  rug_2: { asset: rug, in: dormitory_2, at: [-1.775, 0, -1.275] }
  banner_5: { asset: banner, in: dormitory_2, at: [-0.145, 0.85, -2.175], rotation: [0, -90, 0] }
  painting_8: { asset: painting, in: dormitory_2, at: [-2.806, 1.48, -3.85], affords: { pick_up: false } }
  painting_9: { asset: painting, in: dormitory_2, at: [-3.969, 1.48, 1.35], rotation: [0, 180, 0], affords: { pick_up: false } }
  torch_13: { asset: wall_torch, in: dormitory_2, at: [-5.77, 1.48, -1.642], rotation: [0, 90, 0], affords: { pick_up: false } }
  torch_14: { asset: wall_torch, in: dormitory_2, at: [-0.23, 1.48, -0.467], rotation: [0, -90, 0], affords: { pick_up: false } }
  torch_15: { asset: wall_torch, in: dormitory_2, at: [-1.403, 1.48, -3.77], affords: { pick_up: false } }
  book_2: { asset: book, in: dormitory_2, at: [-0.58, 0.9, -3.62] }
  candle_3: { asset: candle, in: dormitory_2, at: [-2.628, 0.9, 1.12], rotation: [0, 180, 0] }

  dormitory_3: { class: space, at: [5, 0, -6.75], extent: [6, 3, 5.5], floor: floor_wood }
  bed_7: { asset: bed, in: dormitory_3, at: [2.83, 0, -5.13], rotation: [0, 180, 0], extent: [1.4, 0.6, 2] }
  bed_8: { asset: bed, in: dormitory_3, at: [4.98, 0, -5.13], rotation: [0, 180, 0], extent: [1.4, 0.6, 2] }
  bed_9: { asset: bed, in: dormitory_3, at: [7.13, 0, -5.13], rotation: [0, 180, 0], extent: [1.4, 0.6, 2] }
  chest_5: { asset: chest, in: dormitory_3, at: [5.745, 0, -9.095], extent: [0.9, 0.55, 0.55] }
  chest_6: { asset: chest, in: dormitory_3, at: [7.595, 0, -7.934], rotation: [0, -90, 0], extent: [0.9, 0.55, 0.55] }
  nightstand_7: { asset: nightstand, in: dormitory_3, at: [7.62, 0, -8.92], rotation: [0, -90, 0], extent: [0.9, 0.9, 0.5] }
  nightstand_8: { asset: nightstand, in: dormitory_3, at: [6.87, 0, -9.12], extent: [0.9, 0.9, 0.5] }
  nightstand_9: { asset: nightstand, in: dormitory_3, at: [4.814, 0, -9.12], extent: [0.9, 0.9, 0.5] }
  rug_3: { asset: rug, in: dormitory_3, at: [4.5, 0, -7.975] }
  banner_6: { asset: banner, in: dormitory_3, at: [7.855, 0.85, -6.01], rotation: [0, -90, 0] }
  painting_10: { asset: painting, in: dormitory_3, at: [2.15, 1.48, -6.75], rotation: [0, 90, 0], affords: { pick_up: false } }
  painting_11: { asset: painting, in: dormitory_3, at: [6.357, 1.48, -9.35], affords: { pick_up: false } }
  torch_16: { asset: wall_torch, in: dormitory_3, at: [3.802, 1.48, -4.23], rotation: [0, 180, 0], affords: { pick_up: false } }
  torch_17: { asset: wall_torch, in: dormitory_3, at: [4.601, 1.48, -9.27], affords: { pick_up: false } }
  torch_18: { asset: wall_torch, in: dormitory_3, at: [7.77, 1.48, -6.946], rotation: [0, -90, 0], affords: { pick_up: false } }
  book_3: { asset: book, in: dormitory_3, at: [7.62, 0.9, -8.92], rotation: [0, -90, 0] }
  candle_4: { asset: candle, in: dormitory_3, at: [6.87, 0.9, -9.12] }

  corridor: { class: space, at: [1, 0, -4], extent: [2, 3, 11], floor: floor_stone }
  torch_19: { asset: wall_torch, in: corridor, at: [0.23, 1.48, -4.196], rotation: [0, 90, 0], affords: { pick_up: false } }
  torch_20: { asset: wall_torch, in: corridor, at: [1.77, 1.48, 1.099], rotation: [0, -90, 0], affords: { pick_up: false } }
  painting_12: { asset: painting, in: corridor, at: [1.85, 1.48, -2.842], rotation: [0, -90, 0], affords: { pick_up: false } }
  painting_13: { asset: painting, in: corridor, at: [1.85, 1.48, -7.282], rotation: [0, -90, 0], affords: { pick_up: false } }

relations:
  - [bartender, owns, bed]
  - [waiter, owns, bed_2]
  - [customer, owns, bed_3]
  - [customer_2, owns, bed_4]
  - [customer_3, owns, bed_5]
  - [customer_4, owns, bed_6]
  - [customer_5, owns, bed_7]
  - [customer_6, owns, bed_8]
  - [cook, owns, bed_9]
