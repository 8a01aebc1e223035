# What the names of actions and goals mean, in WordNet 3.0's verbs.
kbd: 1
verbs:
  # Actions.
  sit: {senses: [sit_down.v.01, sit.v.01], role: place}
  lie: {senses: [lie_down.v.01, lie.v.02, recumb.v.01], role: place}
  eat: {senses: [eat.v.01, eat.v.02, chew.v.01], role: object, through: contain}
  drink: {senses: [drink.v.01, drink.v.02], role: object, through: contain}
  pick_up:
    senses: [pick_up.v.01, pick_up.v.02, take.v.04, raise.v.02, transport.v.02, hold.v.02, grab.v.05, catch.v.04, gather.v.01]
    role: object
  read: {senses: [read.v.01, read.v.03], role: object}
  operate:
    senses: [operate.v.03, switch_on.v.01, switch_off.v.01, trip.v.04]
    role: object
  open: {senses: [open.v.01, close.v.01], role: object}
  contain: {senses: [hold.v.11, contain.v.05, store.v.01, store.v.02, fill.v.01, empty.v.01], role: place}
  wear: {senses: [wear.v.01, wear.v.02, wear.v.09, dress.v.01], role: object}
  wield: {senses: [wield.v.02, brandish.v.01], role: object}
  play: {senses: [play.v.01, play.v.03, play.v.05, play.v.07], role: object}
  ride: {senses: [ride.v.01, ride.v.02, board.v.01, hop_on.v.01], role: object}
  climb: {senses: [climb.v.01, climb.v.02], role: object}

  # Actions that are judged only for a game that asks for them.
  throw: {senses: [throw.v.01], role: object, needs: pick_up, like: {pick_up: 0.62}, optional: true}
  smoke: {senses: [smoke.v.01], role: object, optional: true}
  consume: {senses: [consume.v.02], role: object, like: {eat: 1, drink: 1}, optional: true}
  collect: {senses: [roll_up.v.02, collect.v.05], role: object, like: {pick_up: 1}, optional: true}
  drop: {senses: [drop.v.01, put.v.01], role: object, like: {pick_up: 1}, optional: true}
  give: {senses: [give.v.03, pass.v.05], role: object, like: {pick_up: 0.95}, optional: true}
  equip: {senses: [equip.v.01], role: object, like: {wear: 1, wield: 1}, optional: true}
  use: {senses: [use.v.01], role: object, like: {operate: 1, wield: 0.9, play: 0.9, ride: 0.8}, optional: true}
  sleep: {senses: [sleep.v.01, nap.v.01], role: place, like: {lie: 0.95}, optional: true}
  rest: {senses: [rest.v.02, rest.v.05, relax.v.01], role: place, like: {lie: 1, sit: 0.9}, optional: true}
  push: {senses: [press.v.01, push.v.01, pull.v.01], role: object, optional: true}
  move: {senses: [move.v.02], role: object, like: {pick_up: 1, push: 1}, optional: true}
  examine: {senses: [examine.v.02, inspect.v.01, look.v.01], role: object, like: {pick_up: 0.95, operate: 0.9, open: 0.85, read: 1, push: 0.9}, optional: true}
  lock: {senses: [lock.v.01, unlock.v.01], role: object, needs: open, optional: true}
  light: {senses: [light.v.01, ignite.v.01, snuff_out.v.02], role: object, optional: true}
  burn: {senses: [burn.v.01, burn.v.05], role: object, optional: true}
  break: {senses: [break.v.05, break.v.02, smash.v.02, shatter.v.03], role: object, optional: true}
  pour: {senses: [pour.v.01], role: object, like: {drink: 0.95}, optional: true}
  cut: {senses: [cut.v.01], optional: true}
  chop: {senses: [chop.v.01, fell.v.01], optional: true}
  dig: {senses: [dig.v.01], optional: true}
  shoot: {senses: [shoot.v.01, fire.v.02, blast.v.07], optional: true}
  write: {senses: [write.v.07, write.v.01], optional: true}
  wash: {senses: [wash.v.02, wash.v.03, bathe.v.01], optional: true}
  harvest: {senses: [reap.v.01, pick.v.02], role: object, optional: true}
  watch: {senses: [watch.v.01, watch.v.03], role: object, optional: true}
  enter: {senses: [enter.v.01], role: object, optional: true}
  talk: {senses: [talk.v.01, talk.v.02, greet.v.01], role: object, optional: true}
  pet: {senses: [pet.v.01, stroke.v.01], role: object, optional: true}

  # Goals. Those that are also done to or with a thing are optional actions.
  serve: {senses: [serve.v.05, serve.v.06, serve.v.10]}
  clean: {senses: [clean.v.01, houseclean.v.01, tidy.v.01, sweep.v.03], optional: true}
  cook: {senses: [cook.v.01, cook.v.02, cook.v.03], optional: true}
  drive: {senses: [drive.v.01, drive.v.02], role: object, needs: ride, optional: true}
  build: {senses: [construct.v.01]}
  repair: {senses: [repair.v.01]}
  craft: {senses: [craft.v.01, forge.v.01]}
  buy: {senses: [buy.v.01, shop.v.01], role: object, like: {pick_up: 0.8}}
  sell: {senses: [sell.v.01, deal.v.06, trade.v.01], role: object, like: {pick_up: 0.8}}
  farm: {senses: [farm.v.01, grow.v.07, cultivate.v.02]}
  fight: {senses: [contend.v.06, fight.v.02, attack.v.01, attack.v.03, kill.v.01], role: object, optional: true}
  guard: {senses: [guard.v.01, guard.v.02, patrol.v.01, protect.v.01]}
  heal: {senses: [bring_around.v.02, heal.v.02, treat.v.03], optional: true}
  hunt: {senses: [hunt.v.01]}
  pray: {senses: [pray.v.01, worship.v.02]}
  sing: {senses: [sing.v.01, sing.v.02]}
  steal: {senses: [steal.v.01, rob.v.01], role: object, like: {pick_up: 0.85}}
  teach: {senses: [teach.v.01, educate.v.01]}
  study: {senses: [learn.v.04, study.v.05, learn.v.01]}
