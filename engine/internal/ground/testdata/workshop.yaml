# Matter, structure and formulas.
kbd: 1
attributes:
  on: {default: false}
  live: {default: false}
  healed: {default: false}
  sharp: {default: false}
  cut: {default: false}
  moved: {default: false}
  warmth: {}
  gold: {min: 0}
  price: {min: 0}
  hp: {min: 0}
  strength: {min: 0, max: 5}
  load: {min: 0, max: 3}
classes:
  item: {services: {take: {action: take, do: [{move: self, to: actor}]}}}
  liquid: {unit: l}
  water: {is: [liquid]}
  sap: {is: [liquid]}
  potion: {is: [liquid], ingredients: {sap: 1, water: 2}}
  well: {services: {draw: {action: use, do: [{create: water, quantity: 1 l}]}}}
  vat:
    inventory: {sap: 1 l}
    services:
      pour: {action: pour, demands: [{class: water, quantity: all}]}
      brew: {action: brew, do: [{mix: potion}]}
      sip: {action: sip, demands: [{class: potion, quantity: 3 l, from: self, fate: consume}], do: [actor.healed = true]}
  coin: {}
  bandit: {inventory: {coin: 250}, services: {jackpot: {action: use, do: [{supply: coin, quantity: all}]}}}
  wheel:
    services:
      remove: {action: detach, do: [{detach: self, to: actor}]}
  cart:
    parts: {wheel: 2}
    attributes: [moved]
    services:
      fit: {action: attach, with: wheel, do: [{attach: tool, to: self}]}
  wagon:
    is: [cart]
    parts: {wheel: 2}
    services:
      push: {action: push, when: '!complete(self)', do: [self.moved = true]}
  device: {}
  cable:
    is: [item]
    services:
      plug: {action: plug, target: device, do: [{relate: [self, plugged, target]}]}
  socket: {is: [device], attributes: {live: true}}
  computer:
    is: [device]
    services:
      run: {when: 'any("socket", it.live && connected(self, "plugged", it))', sound: hum}
  coat:
    services:
      put_on: {action: wear, do: [{move: self, to: actor, into: worn}]}
      warm: {when: 'stowed(self, "worn")', during: [holder(self).warmth += 10]}
  ore: {is: [item], services: {smelt: {action: smelt, do: [{transform: self, into: blade}]}}}
  blade:
    is: [item]
    attributes: [sharp]
    services: {hone: {action: hone, do: [self.sharp = true]}}
  rope:
    attributes: [cut]
    services: {sever: {action: use, demands: [{class: blade, where: it.sharp, fate: keep}], do: [self.cut = true]}}
  bulb: {attributes: [on]}
  dimmer: {services: {turn: {action: use, do: [{each: bulb, within: 3, where: '!it.on', do: [it.on = true]}]}}}
  player:
    attributes: [on]
    services:
      power: {action: power}
      load: {action: load}
      play: {action: play, after: [power, load], do: [self.on = true]}
  gem: {}
  mine: {services: {dig: {action: dig, do: [actor.gold += 2]}}}
  dealer:
    attributes: {price: 2}
    services: {sell: {action: use, when: actor.gold >= self.price, do: [actor.gold -= self.price, self.price += 2, {create: gem}]}}
  gym: {services: {train: {action: train, do: [actor.strength += 5]}}}
  dummy: {attributes: {hp: 10}, services: {hit: {action: hit, do: [self.hp -= actor.strength]}}}
  ferry:
    attributes: {moved: false, load: 3}
    services:
      unload: {action: use, do: [self.load = 0]}
      row: {action: push, cost: 1 + 4 * self.load, do: [self.moved = true]}
  person:
    can: [take, use, pour, brew, sip, detach, attach, push, plug, wear, smelt, hone, power, load, play, dig, train, hit]
    attributes: [healed, warmth, gold, strength]
    inventories: {worn: {class: coat}}
instances:
  ada: {class: person}
  well: {class: well}
  vat: {class: vat}
  bandit: {class: bandit}
  cart: {class: cart}
  left: {class: wheel, part_of: cart}
  right: {class: wheel, part_of: cart}
  wagon: {class: wagon}
  front: {class: wheel, part_of: wagon}
  back: {class: wheel, part_of: wagon}
  cable: {class: cable}
  socket: {class: socket}
  computer: {class: computer}
  coat: {class: coat}
  lump: {class: ore}
  rope: {class: rope}
  near: {class: bulb, at: [1, 0, 0]}
  middling: {class: bulb, at: [2, 0, 0]}
  far: {class: bulb, at: [9, 0, 0]}
  dimmer: {class: dimmer}
  player: {class: player}
  mine: {class: mine}
  dealer: {class: dealer}
  gym: {class: gym}
  dummy: {class: dummy}
  ferry: {class: ferry}
