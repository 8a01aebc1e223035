# A porter is shut in a cellar. One of two keys fits its hatch, and a pie from the stall in the
# yard costs two tokens, of which one lies in a shut crate. The cheapest plan has eight steps.
kbd: 1

attributes:
  hunger: {min: 0, max: 100}
  locked: {default: false}
  shut: {default: true}

classes:
  loose:
    services:
      lift: {action: pick_up, do: [{move: self, to: actor}]}
  token: {is: [loose]}
  key: {is: [loose]}
  pie:
    is: [loose]
    services:
      feed: {action: eat, when: 'holds(actor, self)', takes: 2s, do: [actor.hunger -= 55, {destroy: self}]}
  lidded:
    attributes: {locked: false, shut: true}
    services:
      raise: {action: open, when: 'self.shut && !self.locked', do: [self.shut = false]}
  crate: {is: [lidded], exposed: '!self.shut'}
  hatch:
    is: [lidded]
    attributes: {locked: true}
    passable: '!self.shut'
    services:
      turn: {action: unlock, with: key, when: 'self.locked && related(tool, "fits", self)', do: [self.locked = false]}
  stall:
    inventory: {pie: 8}
    services:
      trade: {action: buy, demands: [{class: token, quantity: 2}], do: [{supply: pie, to: actor}]}
  porter:
    can: [pick_up, open, unlock, buy, eat]
    attributes: {hunger: 65}

instances:
  cellar: {class: space}
  yard: {class: space}
  trapdoor: {class: hatch, at: [0, 5, 0], joins: [cellar, yard]}
  odo: {class: porter, in: cellar, at: [0, 0, 0]}
  bent_key: {class: key, in: cellar, at: [1, 1, 0]}
  long_key: {class: key, in: cellar, at: [-3, 1, 0]}
  dropped_token: {class: token, in: cellar, at: [2, 3, 0]}
  box: {class: crate, in: yard, at: [3, 8, 0], inventory: {token: 1}}
  pie_stall: {class: stall, in: yard, at: [-1, 12, 0]}

relations:
  - [long_key, fits, trapdoor]
