# Guests, and the staff who wait on them.
kbd: 1

attributes:
  # Whether a patron is here for a meal. It comes again when it is hungry.
  visiting: {default: false}
  # Hours of the game since it came, was served or paid.
  waited: {min: 0, max: 100}
  let_down: {default: false}
  owes_for_meal: {default: false}

actions:
  drop_in: {animation: look_around}
  pay: {animation: hand_over, sound: coins}
  give_up: {animation: shrug}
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
  helps_itself: '!is(it, "patron") || is(it, "player")'
  # What even a patron eats standing: food that it has bought or, where there are no staff, that of a larder.
  to_take_away: is(it, "packed_food") || is(it, "provisions") && !any("server", true)

categories:
  # A patron that lives by itself comes, pays and leaves.
  regular:
    for: {is: [patron, dweller]}
    is: [dweller, patron]
    attributes: {hunger: 85, thirst: 50}
    can: [drop_in, pay, give_up]
    goals: [sit, come_to_eat, eat_elsewhere, end_visit, depart]
    services:
      drop_in:
        action: drop_in
        when: actor == self
        takes: 1s
        do: [self.visiting = true, self.waited = 0, self.let_down = false]
      give_up:
        action: give_up
        when: actor == self
        cost: 100
        takes: 1s
        do: [self.visiting = false, self.waited = 0, self.let_down = true]

classes:
  patron:
    is: [sitter, eater]
    attributes: {visiting: true, waited: 0, let_down: false, owes_for_meal: false}
    services:
      grow_impatient: {per: 1 game h, do: [self.waited += 1]}
      be_served:
        action: serve
        with: edible
        when: self.seated && self.health > 0 && fit_to_serve(tool)
        takes: 1s
        do: [{move: tool, to: self}]
      be_served_drink:
        action: serve
        with: drinkable
        when: self.seated && self.health > 0 && !tool.tainted
        takes: 1s
        do: [{move: tool, to: self}]
      be_served_vessel:
        action: serve
        with: fillable
        when: self.seated && self.health > 0 && tool.liquid > 0 && (!is(tool, "large_vessel") || is(actor, "player"))
        takes: 1s
        do: [{move: tool, to: self}]
  # It never runs dry.
  tapped_cask:
    is: [diversion]
    services:
      # Named as drinkable's, which it replaces: a drink doesn't use the cask up.
      drink:
        action: drink
        when: is(actor, "humanoid") && !is(actor, "under_age") && !is(self, "dry_cask") && !actor.visiting
        cost: 15
        reach: 1
        takes: 12s
        do: [actor.thirst -= 40, actor.boredom -= 25, self.times_used += 1]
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
  # The messes that std makes go in a day, so that they don't pile up where nobody cleans.
  passing_mess:
    is: [mess]
    services:
      fade: {every: 1 game d, do: [{destroy: self}]}
  dirty_dish: {is: [passing_mess]}

  server:
    can: [pick_up, serve, open, fill]
    goals: [serve_drinks]
    attributes: {spending_money: 2}
    services:
      take_payment:
        action: pay
        when: is(actor, "regular") && is(self, "humanoid") && actor.owes_for_meal && self.health > 0 && !self.asleep
        together: 65
        reach: 1.5
        takes: 3s
        do:
          - {if: actor.spending_money >= 2, do: [actor.spending_money -= 2, self.spending_money += 2]}
          - actor.owes_for_meal = false
          - actor.visiting = false
          - actor.waited = 0
  cleaner:
    can: [clean, open]

goals:
  come_to_eat:
    when: >-
      !actor.visiting && actor.hunger > 40 && actor.waited >= 1 && (!actor.let_down || actor.waited >= 6) && !past_bedtime(actor) &&
      any("server", true) && any("seat", !is(it, "poor_seat"))
    want: actor.visiting
    priority: 36
  eat_elsewhere:
    when: '!actor.visiting && actor.hunger > 50 && (actor.let_down || !any("server", true))'
    want: actor.hunger < was(actor.hunger)
    priority: min(actor.hunger, 75)
    commitment: 14
  end_visit:
    when: actor.visiting && (actor.waited >= 4 || actor.waited >= 1 && actor.owes_for_meal && actor.hunger <= 30 || past_bedtime(actor))
    want: '!actor.visiting'
    priority: 38
  depart:
    when: '!actor.visiting && actor.waited < 0.1 && any("seat", distance(actor, it) <= 4 && space(it) == space(actor))'
    want: distance(actor, was(nearest(actor, "seat", 6))) > 8
    priority: 37
  serve:
    gives: server
    for: {guest: patron}
    when: guest.seated && guest.visiting && guest.health > 0 && guest.hunger > 30 && !any("edible", at_hand(it, guest) && fit_to_serve(it))
    want: amount(guest, "edible") >= 1
    priority: 50 + guest.hunger / 10
  # Only where there are drinks to be had, so that a level with none hears nothing of it.
  serve_drinks:
    for: {guest: patron}
    when: >-
      guest.seated && guest.visiting && guest.health > 0 && is(guest, "drinker") && guest.thirst > 40 &&
      !any("drinkable", at_hand(it, guest)) && !any("fillable", it.liquid > 0 && at_hand(it, guest)) &&
      (any("drinkable", is(it, "portable")) || any("fillable", it.liquid > 0) ||
       any("fillable", !is(it, "large_vessel")) && (any("tapped_cask", true) || any("water_source", true)))
    want: amount(guest, "drinkable") >= 1 || any("fillable", holds(guest, it) && it.liquid > 0)
    priority: 50 + guest.thirst / 10
  clean:
    gives: cleaner
    for: {mess: mess}
    want: '!exists(mess)'
    priority: 40
