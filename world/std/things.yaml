# Carrying things, putting them down, and the furniture that holds them.
kbd: 1

attributes:
  open: {default: false}
  running: {default: false}

actions:
  pick_up: {gives: portable}
  open: {gives: openable}
  operate: {gives: operable}

kinds:
  surface_furniture:
    concepts: [table.n.02, table.n.03, counter.n.01, shelf.n.01, workbench.n.01, buffet.n.01]
    is: [surface]

classes:
  portable:
    services:
      take:
        action: pick_up
        takes: 0.5s
        do: [{move: self, to: actor}]
      drop:
        action: drop
        when: holds(actor, self)
        do: [{move: self, to: space(actor)}]
  surface:
    exposed: true
    supports: {class: portable, within: 1, height: 1.5}
    services:
      put:
        action: put
        with: portable
        takes: 0.5s
        do: [{move: tool, to: self}]
  openable:
    attributes: [open]
    exposed: self.open
    passable: self.open
    services:
      open:
        action: open
        when: '!self.open'
        takes: 1s
        do: [self.open = true]
      close:
        action: close
        when: self.open
        takes: 1s
        do: [self.open = false]
  operable:
    attributes: [running]
    services:
      switch:
        action: operate
        takes: 1s
        do: ['self.running = !self.running']
