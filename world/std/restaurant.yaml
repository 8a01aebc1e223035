# Guests, and the staff who wait on them.
kbd: 1

actions:
  serve: {animation: hand_over}
  clean: {animation: scrub, sound: scrub}

kinds:
  waited_on:
    concepts: [customer.n.01, diner.n.01, guest.n.01, guest.n.03]
    is: [patron]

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
  mess:
    services:
      clear:
        action: clean
        takes: 2s
        do: [{destroy: self}]
  dirty_dish: {is: [mess]}

  server:
    can: [pick_up, serve, open]
  cleaner:
    can: [clean, open]

goals:
  serve:
    gives: server
    for: {guest: patron}
    when: guest.seated && guest.hunger > 30 && !any("edible", at_hand(it, guest))
    want: amount(guest, "edible") >= 1
    priority: 50 + guest.hunger / 10
  clean:
    gives: cleaner
    for: {mess: mess}
    want: '!exists(mess)'
    priority: 40
