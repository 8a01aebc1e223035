# Bodies, and what anyone who has one can do.
kbd: 1

attributes:
  health: {min: 0, max: 100, default: 100}
  grime: {min: 0, max: 100}

actions:
  pet: {gives: pettable, animation: stroke}

kinds:
  humanoid_beings:
    concepts: [person.n.01, operator.n.02, imaginary_being.n.01, spiritual_being.n.01, ghost.n.03, zombi.n.03, automaton.n.02]
    is: [humanoid, person_by_nature]
  people_who_are_robots: {concepts: [person.n.01], traits: {words: [robot, droid, bot, android, drone, mech]}, is: [mechanical]}
  robots: {concepts: [automaton.n.02], is: [mechanical]}

classes:
  animate:
    is: [vulnerable]
    attributes: [health, hunger, thirst, fatigue, curiosity, boredom, loneliness, grime, seated, lying, aloft, armed,
                 asleep, visiting, appetite, dryness, tiring]
    able: self.health > 0
    services:
      recover:
        when: self.health > 0 && self.health < 100
        per: 1 game h
        do: [self.health += 2]
      receive:
        action: give
        with: portable
        when: actor != self
        cost: 2
        reach: 1
        takes: 1s
        do: [{move: tool, to: self}]
      catch:
        action: throw
        with: portable
        when: actor != self
        cost: 10
        reach: 8
        takes: 1s
        do: [{move: tool, to: self}]

  # Putting any thing on, in or into the hands of any other is left to player: it would swamp every search for a plan.
  humanoid:
    is: [animate, sociable]
    can: [pick_up, drop, open, close, lock, unlock, operate, sit, lie, sleep, eat, drink, read, wear, take_off,
          wield, sheathe, play, watch, ride, climb, light, extinguish, fill, pour, wash, talk, pet, ring]
    respects: owns
    attributes: {boredom: 45, loneliness: 45, restlessness: 5, idle_hours: 0, riding: false, piety: 20, learning: 20, prowess: 20, spending_money: 2}
    services:
      grow_restless: {per: 1 game h, do: [self.boredom += self.restlessness, self.loneliness += 5]}
      hear_song:
        action: sing
        when: actor != self && self.health > 0
        reach: 4
        takes: 12s
        do: [self.boredom -= 40]
      see_dance:
        action: dance
        when: actor != self && self.health > 0
        reach: 4
        takes: 12s
        do: [self.boredom -= 40]
      hear_joke:
        action: joke
        when: actor != self && self.health > 0
        together: 25
        reach: 3
        takes: 5s
        do: [self.boredom -= 25]
      be_taught:
        action: teach
        when: actor != self && self.health > 0
        together: 40
        reach: 3
        takes: 15s
        do: [self.learning += 25]
      # The cost sends whoever can to a shrine.
      pray_alone:
        action: pray
        when: actor == self
        cost: 50
        takes: 10s
        do: [self.piety += 20]
      earn: {per: 4 game h, do: [self.spending_money += 1]}
      use_up_purchases:
        when: '!is(self, "player") && !is(self, "point_of_sale")'
        every: 3 game h
        demands: [{class: trade_good, fate: consume}]
      be_sold_to:
        action: sell
        with: trade_good
        when: actor != self && self.spending_money >= 1 && self.health > 0 && !self.asleep
        together: 25
        reach: 1.5
        takes: 4s
        do: [{move: tool, to: self}, self.spending_money -= 1, {create: loose_coin}]

  # Whoever the game steers. It has needs, and no goals.
  player:
    is: [humanoid, eater, drinker, reader, sleeper, combatant]
    can: [report, arrest, repay, give_back, put, store, give, use, set_out, plate_up, throw, smash, ignite, pick_lock, search, stoke, cook, cut, serve, clean, wipe, sing, dance, joke, teach, study, write, pray, heal,
          train, guard, steal, buy, sell, drive, craft, brew, build, repair, chop, mine, dig, fish, hunt, tend, water, harvest,
          feed, milk, shear, switch_off, bake, relieve, listen, admire, warm_up]
    attributes: {hunger: 40, thirst: 40, curiosity: 40, fatigue: 40, bladder: 0}
