# Guests, and the staff who wait on them.
kbd: 1

actions:
  serve: {animation: hand_over}
  clean: {animation: scrub, sound: scrub}

kinds:
  waited_on:
    concepts: [customer.n.01, diner.n.01, guest.n.01, guest.n.03]
    is: [patron]
  casks: {concepts: [keg.n.02, beer_barrel.n.01, wine_cask.n.01], is: [tapped_cask]}
  casks_of_powder: {concepts: [powder_keg.n.02], is: [dry_cask]}

predicates:
  # What the judge can get at without rising.
  at_hand: >-
    distance(it, judge) <= 1.5 && space(it) == space(judge) &&
    (holder(it) == judge || is(holder(it), "surface") || is(holder(it), "space"))
  # A patron who has sat down stays put, and makes do with what is at hand.
  stays_put: is(it, "patron") && it.seated

classes:
  patron:
    is: [sitter, eater]
    services:
      be_served:
        action: serve
        with: edible
        when: self.seated
        takes: 1s
        do: [{move: tool, to: self}]
      be_served_drink:
        action: serve
        with: drinkable
        when: self.seated
        takes: 1s
        do: [{move: tool, to: self}]
      be_served_vessel:
        action: serve
        with: fillable
        when: self.seated && tool.liquid > 0
        takes: 1s
        do: [{move: tool, to: self}]
  # It never runs dry.
  tapped_cask:
    services:
      draw_off:
        action: fill
        with: fillable
        when: '!is(self, "dry_cask") && tool.liquid < tool.volume'
        takes: 3s
        do: [tool.liquid = tool.volume, tool.temperature = 20 °C]
  dry_cask: {}
  mess:
    services:
      clear:
        action: clean
        takes: 2s
        do: [{destroy: self}]
  dirty_dish: {is: [mess]}

  server:
    can: [pick_up, serve, open, fill]
    goals: [serve_drinks]
  cleaner:
    can: [clean, open]

goals:
  serve:
    gives: server
    for: {guest: patron}
    when: guest.seated && guest.hunger > 30 && !any("edible", at_hand(it, guest))
    want: amount(guest, "edible") >= 1
    priority: 50 + guest.hunger / 10
  # Only where there are drinks to be had, so that a level with none hears nothing of it.
  serve_drinks:
    for: {guest: patron}
    when: >-
      guest.seated && is(guest, "drinker") && guest.thirst > 40 &&
      !any("drinkable", at_hand(it, guest)) && !any("fillable", it.liquid > 0 && at_hand(it, guest)) &&
      (any("drinkable", true) || any("fillable", it.liquid > 0) ||
       any("fillable", true) && (any("tapped_cask", true) || any("water_source", true)))
    want: amount(guest, "drinkable") >= 1 || any("fillable", holds(guest, it) && it.liquid > 0)
    priority: 50 + guest.thirst / 10
  clean:
    gives: cleaner
    for: {mess: mess}
    want: '!exists(mess)'
    priority: 40
