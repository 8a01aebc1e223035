# A night watchman wants a ration. The machine is behind a locked door, one of two keys
# fits, and one of the two tokens that it takes is in a locker.
kbd: 1
attributes:
  hunger: {min: 0, max: 100}
  bolt: {states: [shot, drawn]}
  ajar: {default: false}
classes:
  loose:
    services:
      lift: {action: lift, do: [{move: self, to: actor}]}
  token: {is: [loose]}
  key: {is: [loose]}
  ration:
    is: [loose]
    services:
      eat: {action: eat, when: 'holds(actor, self)', takes: 2s, do: [actor.hunger -= 50, {destroy: self}]}
  door:
    attributes: [bolt, ajar]
    passable: self.ajar
    services:
      unlock: {action: unlock, with: key, when: 'self.bolt == "shot" && related(tool, "opens", self)', do: [self.bolt = "drawn"]}
      open: {action: open, when: 'self.bolt == "drawn" && !self.ajar', do: [self.ajar = true]}
  locker:
    attributes: [ajar]
    exposed: self.ajar
    services:
      open: {action: open, when: '!self.ajar', do: [self.ajar = true]}
  dispenser:
    inventory: {ration: 4}
    services:
      sell: {action: buy, demands: [{class: token, quantity: 2}], do: [{supply: ration, to: actor}]}
  pebble: {}
  watchman: {can: [lift, unlock, open, buy, eat], attributes: {hunger: 60}}
instances:
  lobby: {class: space}
  canteen: {class: space}
  hatch: {class: door, at: [0, 5, 0], joins: [lobby, canteen]}
  ada: {class: watchman, in: lobby}
  desk_key: {class: key, in: lobby, at: [0, 1, 0]}
  hatch_key: {class: key, in: lobby, at: [0, -1, 0]}
  stray_token: {class: token, in: lobby, at: [0, 3, 0]}
  locker: {class: locker, in: canteen, at: [0, 8, 0], inventory: {token: 1}}
  dispenser: {class: dispenser, in: canteen, at: [0, 12, 0]}
relations:
  - [hatch_key, opens, hatch]
