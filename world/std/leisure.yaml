# Company, play, learning, worship and getting about.
kbd: 1

attributes:
  boredom: {min: 0, max: 100}
  loneliness: {min: 0, max: 100}
  piety: {min: 0, max: 100}
  learning: {min: 0, max: 100}
  riding: {default: false}
  aloft: {default: false}
  times_used: {min: 0}
  performances: {min: 0}

actions:
  sing: {animation: sing, sound: song}
  dance: {animation: dance}
  joke: {animation: talk, sound: laughter}
  teach: {animation: talk, sound: speech}
  play: {gives: playable, animation: play}
  watch: {gives: watchable, animation: watch}
  ring: {gives: ringable, animation: pull, sound: bell}
  ride: {gives: rideable, animation: ride}
  drive: {gives: drivable, animation: drive}
  climb: {gives: climbable, animation: climb}
  write: {gives: writing_place, animation: write, sound: scratch}
  pray: {gives: place_of_prayer, animation: kneel}

kinds:
  screens: {concepts: [television_receiver.n.01, display.n.06], is: [watchable]}
  bells: {concepts: [bell.n.01, doorbell.n.01, gong.n.01], is: [ringable]}
  instruments_of_music: {concepts: [musical_instrument.n.01], is: [musical]}
  driven_vehicles: {concepts: [self-propelled_vehicle.n.01, public_transport.n.01, horse-drawn_vehicle.n.01, wagon.n.01, boat.n.01], is: [drivable]}
  writing_places: {concepts: [desk.n.01, lectern.n.01, typewriter.n.01], is: [writing_place]}
  holy_places: {concepts: [altar.n.01, altar.n.02, place_of_worship.n.01, idol.n.01, crucifix.n.01, gravestone.n.01], is: [place_of_prayer]}

  music_makers: {concepts: [musician.n.01], is: [musical]}
  dancer: {concepts: [dancer.n.01, dancer.n.02], goals: {dance: 0.96}}
  joker: {concepts: [clown.n.02, jester.n.01, comedian.n.01], goals: {joke: 0.95}}
  scribe: {concepts: [writer.n.01, copyist.n.01, clerk.n.01, secretary.n.02], goals: {write: 0.92}}
  carter: {concepts: [driver.n.02], goals: {drive: 0.9}}
  neighbor:
    concepts: [man.n.01, woman.n.01, oldster.n.01, villager.n.01, citizen.n.01, parent.n.01, sovereign.n.01, aristocrat.n.01]
    goals: {talk: 0.85, sleep: 0.8}
  youngster: {concepts: [child.n.01, child.n.02, male_child.n.01, female_child.n.01], goals: {play: 0.9, sleep: 0.8}}

classes:
  counted_in_uses: {attributes: [times_used]}
  playable:
    is: [diversion]
    services:
      play:
        action: play
        slots: 1
        takes: 12s
        do: [actor.boredom -= 30, self.times_used += 1]
  # An instrument, or someone who plays nothing else.
  musical: {}
  watchable:
    is: [operable, diversion]
    services:
      watch:
        action: watch
        when: self.running
        reach: 4
        takes: 20s
        do: [actor.boredom -= 30, self.times_used += 1]
  ringable:
    is: [counted_in_uses]
    services:
      ring:
        action: ring
        takes: 1s
        do: [self.times_used += 1]
  rideable:
    services:
      ride:
        action: ride
        when: actor != self
        slots: 1
        takes: 2s
        lasts: until_stopped
        during: [actor.riding = true]
  drivable:
    is: [counted_in_uses]
    services:
      drive:
        action: drive
        slots: 1
        takes: 30s
        do: [actor.boredom -= 30, self.times_used += 1]
  climbable:
    services:
      climb:
        action: climb
        takes: 3s
        lasts: until_stopped
        during: [actor.aloft = true]
  writing_place:
    is: [renewable]
    services:
      write:
        action: write
        when: self.reserve >= 1
        slots: 1
        reach: 1.5
        takes: 20s
        do: [self.reserve -= 1, {create: written_page}]
  written_page: {is: [handiwork, readable]}
  place_of_prayer:
    services:
      pray:
        action: pray
        reach: 2
        takes: 15s
        do: [actor.piety += 40]

  fun_seeker: {is: [humanoid]}
  performer: {is: [humanoid], attributes: [performances]}
  song_singer:
    is: [performer]
    can: [sing]
    services:
      sing_to_all:
        action: sing
        when: actor == self
        takes: 12s
        do: [self.performances += 1, {raise: performance, by: self}]
  dance_performer:
    is: [performer]
    can: [dance]
    services:
      dance_for_all:
        action: dance
        when: actor == self
        takes: 12s
        do: [self.performances += 1, {raise: performance, by: self}]
  joke_teller: {is: [humanoid], can: [joke]}
  vehicle_driver: {is: [humanoid], can: [drive]}
  page_writer: {is: [producer], can: [write]}
  instructor: {is: [humanoid], can: [teach]}
  learner:
    is: [humanoid]
    can: [study]
    services:
      forget: {per: 1 game h, do: [self.learning -= 8]}
  worshipper:
    is: [humanoid]
    can: [pray]
    services:
      lapse: {per: 1 game h, do: [self.piety -= 10]}

context_events:
  enjoy_performance:
    on: performance
    for: {artist: performer}
    do: [{each: humanoid, within: 8, do: [it.boredom -= 30]}]

goals:
  play:
    gives: fun_seeker
    for: {thing: playable}
    when: actor.boredom > 40 && !actor.visiting && (is(thing, "musical") || !is(actor, "musical")) && (holds(actor, thing) || !is(holder(thing), "animate"))
    want: thing.times_used > was(thing.times_used)
    priority: 26
    commitment: 40
  # Singers and dancers perform where someone is bored, and are their own audience when there is no other.
  sing:
    gives: song_singer
    when: any("humanoid", distance(actor, it) <= 8 && space(it) == space(actor) && it.boredom > 70 && it.health > 0 && !it.asleep)
    want: actor.performances > was(actor.performances)
    priority: 25
    commitment: 40
  dance:
    gives: dance_performer
    when: any("humanoid", distance(actor, it) <= 8 && space(it) == space(actor) && it.boredom > 70 && it.health > 0 && !it.asleep)
    want: actor.performances > was(actor.performances)
    priority: 25
    commitment: 40
  joke:
    gives: joke_teller
    for: {listener: humanoid}
    when: listener != actor && listener.boredom > 50 && !listener.asleep && listener.health > 0 && !is(listener, "monstrous") && distance(actor, listener) <= 15
    want: listener.boredom < was(listener.boredom)
    priority: 25
    commitment: 40
  drive:
    gives: vehicle_driver
    for: {vehicle: drivable}
    when: on_duty(actor) && actor.boredom > 40
    want: vehicle.times_used > was(vehicle.times_used)
    priority: 25
    commitment: 40
  write:
    gives: page_writer
    for: {desk: writing_place}
    when: on_duty(actor) && !(is(actor, "desk_worker") && any("desk_station", is(it, "operable"))) && desk.reserve >= 1 && amount(actor, "handiwork") < 2
    want: desk.reserve < was(desk.reserve)
    priority: 25
    commitment: 40
  study:
    gives: learner
    when: on_duty(actor) && actor.learning < 40 && any("readable", true)
    want: actor.learning > was(actor.learning)
    priority: 36
    commitment: 40
  teach:
    gives: instructor
    for: {pupil: learner}
    when: on_duty(actor) && pupil != actor && pupil.learning < 60
    want: pupil.learning > was(pupil.learning)
    priority: 32
    commitment: 40
  pray:
    gives: worshipper
    when: actor.piety < 40
    want: actor.piety > was(actor.piety)
    priority: 25
    commitment: 40
