# Guests, and the staff who wait on them.
kbd: 1

actions:
  serve: {animation: hand_over}
  clean: {animation: scrub, sound: scrub}

kinds:
  waited_on:
    concepts: [customer.n.01, diner.n.01, guest.n.01, guest.n.03]
    is: [patron]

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
    when: >-
      guest.seated && guest.hunger > 30 &&
      !any("edible", distance(it, guest) <= 1.5 && !is(holder(it), "server") && !is(holder(it), "patron"))
    want: amount(guest, "edible") >= 1
    priority: 50 + guest.hunger / 10
  clean:
    gives: cleaner
    for: {mess: mess}
    want: '!exists(mess)'
    priority: 40
