# Ways to finish a level for an occasion.
kbd: 1
filters:
  night:
    starts: "22:00"
    steps:
      - {for: [candle, wall_light, wall_torch, fireplace, campfire], variant: [lit, burning], set: {lit: true}}
      - {for: [wall_light, wall_torch, ceiling_light, floor_lamp, lamp, street_light], set: {running: true}}
      - {for: [door], set: {open: false}}
  abandoned:
    steps:
      - {for: [person, livestock, meal, ingredient], remove: true}
      - {for: [dish, cup, bottle, candle, hanging, picture], chance: 0.5, remove: true}
      - {for: [wall, floor], chance: 0.3, variant: [broken, cracked, damaged, ruined, weeds]}
      - {chance: 0.6, variant: [broken, damaged, ruined, dirty, rusty, melted, dead, empty]}
      - {set: {dust: 100, disrepair: 80, lit: false, running: false}}
      - {for: [door, chest], chance: 0.6, set: {open: true, broken: true}}
      - {scatter: {litter: 1 per 9 m2}}
  feast:
    steps:
      - {for: [table, bar], scatter: {meal: 2, bottle: 1, cup: 2}}
      - {for: [dish], variant: [food, full]}
      - {for: [candle, wall_light, wall_torch, fireplace], variant: [lit, burning], set: {lit: true}}
  after_feast:
    steps:
      - {for: [meal], chance: 0.8, remove: true}
      - {for: [dish], variant: [dirty, used]}
      - {for: [candle], variant: [melted], set: {lit: false}}
      - {for: [table, bar], set: {dust: 90}, scatter: {dirty_dish: 2, bottle: 1, cup: 1}}
      - {in: [tavern, restaurant, dining_room, castle, cottage, living_room], scatter: {bottle: 1 per 12 m2, cup: 1 per 20 m2}}
      - {for: [person], set: {hunger: 0, fatigue: 80}}
