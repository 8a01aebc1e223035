# Things to wait for.
kbd: 1
attributes:
  on: {default: false}
  open: {default: false}
  fed: {default: false}
  rung: {default: false}
  warmth: {min: 0, max: 100}
  heat: {min: 0, max: 300, default: 20}
  doneness: {min: 0, max: 200}
  glow: {min: 0}
  mileage: {min: 0}
  age: {min: 0}
classes:
  water: {unit: l}
  item:
    services:
      take: {action: take, do: [{move: self, to: actor}]}
  switched:
    attributes: [on]
    services:
      switch: {action: switch, do: ['self.on = !self.on']}
  kettle: {is: [item], capacity: 2 l, attributes: [heat]}
  tap:
    services:
      fill: {action: fill, with: kettle, do: [{create: water, quantity: 1 l, to: tool}]}
  stove:
    is: [switched]
    exposed: true
    attributes: [heat]
    services:
      put: {action: put, with: kettle, do: [{move: tool, to: self}]}
      heat_up: {when: self.on, per: 1s, do: [self.heat += 10]}
      conduct:
        per: 20s
        do: [{each: kettle, in: self, do: [it.heat += self.heat - it.heat]}]
  heater:
    is: [switched]
    services:
      radiate: {when: self.on, per: 1s, do: [{each: person, within: 2, do: [it.warmth += 2]}]}
  lamp:
    is: [switched]
    services:
      shine: {when: self.on, during: [{each: person, within: 1, do: ['it.glow += min(30, 15 * log10(1 + elapsed()))']}]}
  food:
    is: [item]
    attributes: [doneness]
    services:
      eat: {action: eat, when: self.doneness >= 100 && self.doneness < 150, do: [actor.fed = true, {destroy: self}]}
  roast: {is: [food]}
  oven:
    is: [switched]
    exposed: true
    services:
      load: {action: put, with: food, do: [{move: tool, to: self}]}
      bake: {when: self.on, per: 1s, do: [{each: food, in: self, do: [it.doneness += 5]}]}
  egg: {is: [item]}
  hen:
    exposed: true
    services:
      lay: {every: 1min, do: [{create: egg}]}
  bell: {attributes: [rung], services: {chime: {action: chime, do: [self.rung = true]}}}
  rope: {services: {pull: {action: pull, do: [{perform: chime, by: actor, target: bell}]}}}
  gate: {attributes: [open]}
  timer: {services: {wind: {action: pull, do: [{after: 12s, do: [gate.open = true]}]}}}
  sluice:
    is: [switched]
    inventory: {water: 100 l}
    services:
      run: {when: self.on, per: 1s, do: [{supply: water, quantity: 0.5 l, to: trough}]}
  trough: {}
  bicycle:
    attributes: [mileage]
    services:
      ride: {action: ride, lasts: until_stopped, per: 1s, do: [self.mileage += 4]}
  chick:
    attributes: [age]
    services:
      grow: {per: 1s, do: [self.age += 1]}
      moult: {when: self.age >= 40, do: [{transform: self, into: hen}]}
  dead_stove:
    attributes: [on, heat]
    services:
      heat_up: {when: self.on, per: 1s, do: [self.heat += 10]}
  person:
    can: [take, switch, fill, put, eat, pull, ride]
    attributes: [warmth, fed, glow]
instances:
  ada: {class: person}
  kettle: {class: kettle, at: [1, 0, 0]}
  tap: {class: tap, at: [2, 0, 0]}
  stove: {class: stove, at: [3, 0, 0]}
  heater: {class: heater, at: [0, 10, 0]}
  lamp: {class: lamp, at: [0, -3, 0]}
  roast: {class: roast, at: [-1, 0, 0]}
  oven: {class: oven, at: [-2, 0, 0]}
  hen: {class: hen, at: [0, 5, 0]}
  bell: {class: bell, at: [50, 0, 0]}
  rope: {class: rope, at: [0, 1, 0]}
  gate: {class: gate}
  timer: {class: timer, at: [0, 2, 0]}
  sluice: {class: sluice, at: [0, 4, 0]}
  trough: {class: trough}
  bicycle: {class: bicycle, at: [0, 6, 0]}
  pip: {class: chick, at: [0, 300, 0]}
  wreck: {class: dead_stove}
