# Carrying things, putting them away, and opening, locking and breaking them.
kbd: 1

attributes:
  open: {default: false}
  locked: {default: false}
  lock_code: {min: 0}
  broken: {default: false}
  running: {default: false}
  worn: {default: false}
  wielded: {default: false}
  armed: {default: false}

actions:
  pick_up: {gives: portable, animation: pick_up}
  drop: {animation: put_down, sound: thud}
  put: {animation: put_down, sound: thud}
  set_out: {animation: put_down, sound: thud}
  plate_up: {animation: put_down, sound: thud}
  store: {animation: put_down, sound: thud}
  give: {animation: hand_over}
  throw: {gives: portable, animation: throw, sound: whoosh}
  open: {gives: openable, animation: pull, sound: creak}
  close: {animation: push, sound: thud}
  lock: {gives: lockable, animation: turn_key, sound: click}
  unlock: {animation: turn_key, sound: click}
  pick_lock: {animation: tinker, sound: click}
  smash: {gives: smashable, animation: swing, sound: crash}
  operate: {gives: operable, animation: push, sound: click}
  switch_off: {animation: push, sound: click}
  use: {animation: reach}
  wear: {gives: wearable, animation: dress, sound: rustle}
  take_off: {animation: dress, sound: rustle}
  wield: {gives: wieldable, animation: draw, sound: scrape}
  sheathe: {animation: sheathe, sound: scrape}
  contain: {gives: receptacle}

kinds:
  surface_furniture:
    concepts: [table.n.02, table.n.03, counter.n.01, shelf.n.01, workbench.n.01, buffet.n.01]
    is: [surface]
  things_with_locks:
    concepts: [movable_barrier.n.01, trap_door.n.01, portcullis.n.01, chest.n.02, trunk.n.02, strongbox.n.01, safe.n.01, cabinet.n.01,
               cabinet.n.03, chest_of_drawers.n.01, wardrobe.n.01, cage.n.01, lock.n.01]
    is: [lockable]
  rock_faces: {concepts: [cliff.n.01, hedge.n.01], is: [rock_face]}
  keys: {concepts: [key.n.01, key_ring.n.01, keycard.n.01], is: [lock_key]}
  things_that_shatter:
    concepts: [bottle.n.01, jar.n.01, glass.n.02, crockery.n.01, ceramic_ware.n.01, plate.n.04, mirror.n.01, crate.n.01, barrel.n.02]
    is: [smashable]
  things_to_force: {concepts: [door.n.01, gate.n.01, trap_door.n.01, window.n.01, chest.n.02, trunk.n.02], is: [forcible]}
  protective_wear: {concepts: [armor.n.01, armor_plate.n.01, helmet.n.02, shield.n.02], is: [protective]}

classes:
  portable:
    services:
      # A patron makes do with what is within reach of its seat.
      # Patrons wait to be served, and servers leave alone what lies before a hungry or thirsty one.
      take:
        action: pick_up
        when: >-
          is(actor, "player") ||
          !(is(actor, "patron") && (is(self, "edible") || is(self, "drinkable") || is(self, "readable") || is(self, "receptacle"))) &&
          !(is(actor, "server") && is(self, "edible") && any("patron", it.seated && it.hunger > 30 && distance(it, self) <= 1.5)) &&
          !(is(actor, "server") && is(self, "drinkable") && any("patron", it.seated && is(it, "drinker") && it.thirst > 40 && distance(it, self) <= 1.5))
        takes: 0.5s
        do: [{move: self, to: actor}]
        afterwards: [put, store, drop]
      drop:
        action: drop
        when: holds(actor, self)
        do: [{move: self, to: space(actor)}]
  surface:
    is: [depot]
    attributes: {dust: 40}
    exposed: true
    supports: {class: portable, within: 1, height: 1.5}
    services:
      put:
        action: put
        with: portable
        takes: 0.5s
        do: [{move: tool, to: self}]
      set_out_food:
        action: plate_up
        with: cookable
        when: tool.cooked
        takes: 0.5s
        do: [{move: tool, to: self}, self.deliveries += 1]
      gather_dust: {per: 1 game h, do: [self.dust += 8]}
      wipe:
        action: wipe
        when: self.dust > 0
        takes: 4s
        do: [self.dust = 0]

  # The common parent lets a lid decide what is within reach, whichever of the two comes first.
  enclosure:
    exposed: '!is(self, "snack_machine")'
  receptacle:
    is: [enclosure]
    services:
      store:
        action: store
        with: portable
        when: '!is(self, "openable") && !(is(self, "portable") && is(tool, "receptacle"))'
        takes: 1s
        do: [{move: tool, to: self}]
  openable:
    is: [enclosure]
    attributes: [open, locked, broken]
    exposed: self.open && !is(self, "snack_machine")
    passable: self.open
    services:
      # Whoever comes to open a door that another has just opened catches it, and needs no new plan.
      open:
        action: open
        when: '!self.locked && !is(actor, "animal_being") && (is(actor, "dweller") || !self.open)'
        takes: 1s
        do: [self.open = true]
        afterwards: [close]
      close:
        action: close
        when: self.open && !self.broken
        takes: 1s
        do: [self.open = false]
      store_inside:
        action: store
        with: portable
        when: is(self, "receptacle") && self.open && !(is(self, "portable") && is(tool, "receptacle"))
        takes: 1s
        do: [{move: tool, to: self}]
  lockable:
    attributes: [open, locked, lock_code]
    services:
      lock:
        action: lock
        with: lock_key
        when: '!self.locked && !self.open && tool.lock_code == self.lock_code'
        takes: 1s
        do: [self.locked = true]
      unlock:
        action: unlock
        with: lock_key
        when: self.locked && tool.lock_code == self.lock_code
        takes: 1s
        do: [self.locked = false]
        afterwards: [lock]
      use_key:
        action: use
        with: lock_key
        when: self.locked && tool.lock_code == self.lock_code
        cost: 2
        takes: 1s
        do: [self.locked = false]
      pick_lock:
        action: pick_lock
        when: self.locked
        cost: 20
        takes: 15s
        do: [self.locked = false]
  rock_face: {solid: true}
  lock_key:
    attributes: [lock_code]

  smashable:
    services:
      shatter:
        action: smash
        when: '!made_of(self, "metallic") && !made_of(self, "stony")'
        cost: 30
        takes: 1s
        do:
          - {create: broken_pieces, to: space(actor)}
          - destroy: self
  broken_pieces: {is: [passing_mess]}
  # It stays where it is, since a door that is gone joins nothing.
  forcible:
    attributes: [open, locked, broken]
    services:
      force:
        action: smash
        when: '!self.open'
        cost: 40
        takes: 4s
        do: [self.broken = true, self.locked = false, self.open = true]
      mend:
        action: repair
        when: self.broken
        takes: 15s
        do: [self.broken = false]

  operable:
    attributes: [running]
    services:
      switch:
        action: operate
        takes: 1s
        do: ['self.running = !self.running']
        afterwards: [switch_off]
      switch_off:
        action: switch_off
        when: self.running
        takes: 1s
        do: [self.running = false]

  wearable:
    attributes: [worn]
    services:
      wear:
        action: wear
        when: holds(actor, self) && !is(self, "protective")
        takes: 2s
        lasts: forever
        while: self.worn && holds(actor, self)
        during: [self.worn = true]
      wear_armor:
        action: wear
        when: holds(actor, self) && is(self, "protective")
        takes: 4s
        lasts: forever
        while: self.worn && holds(actor, self)
        during: [self.worn = true, actor.protection += 3]
      take_off:
        action: take_off
        when: holds(actor, self) && self.worn
        takes: 2s
        do: [self.worn = false]
  protective: {}
  wieldable:
    attributes: [wielded]
    services:
      wield:
        action: wield
        when: holds(actor, self) && !is(self, "protective") && !actor.armed
        takes: 1s
        lasts: forever
        while: self.wielded && holds(actor, self)
        during: [self.wielded = true, actor.armed = true, actor.might += 15]
      raise_shield:
        action: wield
        when: holds(actor, self) && is(self, "protective")
        takes: 1s
        lasts: forever
        while: self.wielded && holds(actor, self)
        during: [self.wielded = true, actor.protection += 3]
      sheathe:
        action: sheathe
        when: holds(actor, self) && self.wielded
        takes: 1s
        do: [self.wielded = false]
