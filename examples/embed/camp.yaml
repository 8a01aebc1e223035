# A ranger who gets cold, and what it takes to make a fire.
kbd: 1

attributes:
  cold: {min: 0, max: 100}
  lit: {default: false}

classes:
  log: {}
  axe:
    services:
      take: {action: pick_up, takes: 1s, do: [{move: self, to: actor}]}
  tree:
    inventory: {log: 5}
    services:
      chop: {action: chop, with: axe, takes: 4s, do: [{supply: log}]}
  campfire:
    attributes: [lit]
    services:
      light:
        action: light
        demands: [{class: log, fate: consume}]
        takes: 2s
        do: [self.lit = true]
      warm: {action: warm_up, when: self.lit, takes: 3s, do: [actor.cold = 0]}
  ranger:
    attributes: [cold]
    can: [pick_up, chop, light, warm_up]
    goals: [keep_warm]

goals:
  keep_warm: {when: actor.cold > 50, want: actor.cold <= 10}

instances:
  ranger: {class: ranger}
  axe: {class: axe, at: [2, 0, 0]}
  pine: {class: tree, at: [6, 0, 0]}
  fire: {class: campfire, at: [0, 3, 0]}
