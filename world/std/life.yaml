# A person's day: sleep at night in a bed of their own, washing, pastimes and strolls.
#
# Priorities, throughout std: from 90 danger; from 60 urgent needs and aid; from 40 sleep and serving others;
# from 20 work and company; below that pastimes. A long task has a commitment, so that only something urgent cuts it short.
kbd: 1
day: {length: 24min, start: '08:00'}

attributes:
  wake_time: {min: 0, max: 24, default: 6}
  bedtime: {min: 0, max: 24, default: 22}
  asleep: {default: false}
  abed: {default: false}
  hours_dozed: {min: 0}
  rests_taken: {min: 0}
  bladder: {min: 0, max: 100}
  # Numbers with no meaning, which noise() turns into tastes.
  whim: {min: 0}
  charm: {min: 0}

actions:
  relieve: {animation: sit, sound: splash}
  rest: {animation: sit}
  stretch: {animation: stretch}
  listen: {animation: listen, sound: song}
  warm_up: {animation: reach, sound: crackle}
  admire: {animation: watch}

kinds:
  children: {concepts: [child.n.01, child.n.02, male_child.n.01, female_child.n.01], is: [under_age]}
  bedsteads: {concepts: [bed.n.01, baby_bed.n.01, bedstead.n.01, bedroll.n.01, sleeping_bag.n.01, mattress.n.01, tent.n.01], is: [bedstead]}
  baths: {concepts: [bathtub.n.01], is: [poor_seat]}
  things_like_beds: {traits: {like: [bed.n.01, bedroll.n.01]}, is: [bedstead]}
  lavatories: {concepts: [toilet.n.02, urinal.n.01, outhouse.n.01, latrine.n.01, chamberpot.n.01], is: [lavatory]}
  things_like_lavatories: {traits: {like: [toilet.n.02]}, is: [lavatory]}
  sources_of_music: {concepts: [radio_receiver.n.01, record_player.n.01, stereo.n.01, boom_box.n.01], is: [music_player]}
  sights: {concepts: [painting.n.01, statue.n.01, sculpture.n.01, aquarium.n.01, fountain.n.01, window.n.01, telescope.n.01], is: [fine_sight]}
  places_with_books: {concepts: [bookcase.n.01, bookshelf.n.01], is: [reading_matter]}
  things_to_work_out_on: {concepts: [gymnastic_apparatus.n.01, treadmill.n.01, exercise_bike.n.01, exercise_device.n.01, punching_bag.n.02, weight.n.02], is: [sports_gear]}

predicates:
  # Either time may be the later one, so night shifts work too.
  past_bedtime: is(it, "dweller") && ((hour() >= it.bedtime) == (hour() < it.wake_time)) == (it.bedtime < it.wake_time)
  on_foot: '!it.seated && !it.lying && !it.aloft && !(is(it, "humanoid") && it.riding)'
  at_leisure: '!it.asleep && !it.visiting'

categories:
  # Every person who comes from an asset and lives by itself.
  dweller:
    for: {is: [person_by_nature], not: [player, monstrous, mechanical]}
    is: [humanoid, eater, drinker, sleeper, purchaser, neighbourly]
    can: [relieve, rest, stretch, listen, warm_up, admire, train, cook, stoke, work]
    goals: [eat, drink, sleep, go_to_bed, sleep_rough, use_lavatory, wash_up, do_shift, odd_job, buy, amuse_oneself, take_a_seat, limber_up,
            stroll]
    attributes:
      hunger: 8..24
      thirst: 5..35
      fatigue: 5..25
      boredom: 0..30
      loneliness: 0..30
      bladder: 0..50
      grime: 0..40
      spending_money: 2..5
      appetite: 3.5..5
      dryness: 3.2..4.4
      tiring: 3.2..4.2
      restlessness: 12..24
      wake_time: 5.5..7
      bedtime: 21.5..23.5
      work_start: 7..8
      work_end: 16..18
      whim: 1..1000
      idle_hours: 0..0.4
      abed: false
      hours_dozed: 0
      rests_taken: 0
    services:
      grow_needy: {per: 1 game h, do: [self.bladder += 8, self.grime += 2, self.idle_hours += 1]}
      sleep_it_off: {when: self.asleep, every: 1 game h, do: [self.fatigue -= 10]}
      doze:
        action: sleep
        when: actor == self
        cost: 200
        takes: 1 game h
        do: [self.fatigue -= 11, self.hours_dozed += 1]
      lounge:
        action: rest
        when: actor == self && actor.seated
        takes: 25 game min
        do: [self.boredom -= 35, self.rests_taken += 1]
      stretch:
        action: stretch
        when: actor == self
        cost: 60
        takes: 5s
        do: [self.boredom -= 15, self.idle_hours = 0]
  roaming_monster: {for: {is: [person_by_nature, monstrous], not: [player]}, goals: [roam]}
  roaming_robot: {for: {is: [person_by_nature, mechanical], not: [player]}, goals: [roam]}
  reading_matter:
    for: {is: [readable, portable], not: [handiwork]}
    is: [diversion]
    services:
      browse:
        action: read
        when: is(actor, "dweller") && !is(actor, "patron")
        cost: 2
        slots: 1
        reach: 1
        takes: 25 game min
        do: [actor.boredom -= 30, self.times_used += 1]

classes:
  person_by_nature: {}
  mechanical: {}
  under_age: {}
  # The first to sleep in it owns it, and sleeps nowhere else while it can get there.
  bedstead:
    is: [resting_place, poor_seat]
    services:
      turn_in:
        action: sleep
        when: is(actor, "dweller") && (related(actor, "owns", self) || !exists(linked(actor, "owns", "bedstead")))
        slots: 1
        takes: 3s
        do: [{relate: [actor, owns, self]}]
        lasts: until_stopped
        while: past_bedtime(actor)
        during: [actor.asleep = true, actor.abed = true, actor.lying = true, actor.tiring = 0, actor.appetite = 2, actor.dryness = 2]
  lavatory:
    is: [poor_seat]
    slots: 1
    services:
      relieve:
        action: relieve
        takes: 6s
        do: [actor.bladder = 0, actor.grime += 10]

  # Whatever passes the time. Its services for that raise times_used.
  diversion:
    is: [counted_in_uses]
    attributes: {charm: 1..1000}
  music_player:
    is: [diversion, operable]
    services:
      listen:
        action: listen
        when: self.running
        reach: 3
        takes: 15 game min
        do: [actor.boredom -= 25, self.times_used += 1]
  fine_sight:
    is: [diversion]
    services:
      admire:
        action: admire
        reach: 2
        takes: 10 game min
        do: [actor.boredom -= 15, self.times_used += 1]
  sports_gear:
    is: [diversion]
    services:
      work_out:
        action: train
        when: is(actor, "dweller")
        cost: 2
        slots: 1
        takes: 20 game min
        do: [actor.boredom -= 30, actor.prowess += 10, actor.grime += 15, self.times_used += 1]

goals:
  go_to_bed:
    when: past_bedtime(actor) && any("resting_place", true)
    want: actor.abed
    keeps: true
    priority: 55
    commitment: 30
  sleep_rough:
    when: past_bedtime(actor)
    want: actor.abed || actor.hours_dozed > was(actor.hours_dozed)
    priority: 54
    commitment: 30
  use_lavatory:
    when: actor.bladder > 70 && !actor.visiting && any("lavatory", true)
    want: actor.bladder < 10
    priority: 42
    commitment: 30
  wash_up:
    when: actor.grime > 60 && at_leisure(actor) && any("water_source", true)
    want: actor.grime < 10
    priority: 21
    commitment: 35
  # Each person fancies each thing more or less, and that changes by the hour.
  amuse_oneself:
    for: {fun: diversion}
    when: >-
      actor.boredom > 35 && at_leisure(actor) && !(is(fun, "tapped_cask") && (is(actor, "under_age") || is(fun, "dry_cask") || hour() < 17)) &&
      !(is(fun, "reading_matter") && is(actor, "patron")) && !is(fun, "drink_dispenser") && !is(holder(fun), "animate") && distance(actor, fun) <= 25
    want: fun.times_used > was(fun.times_used)
    priority: 8 + 10 * noise(actor.whim + floor(hour()), fun.charm)
    commitment: 35
  take_a_seat:
    when: >-
      actor.boredom > 35 && at_leisure(actor) && !is(actor, "patron") && !(is(actor, "server") && any("patron", it.visiting)) &&
      any("seat", distance(actor, it) <= 25 && !is(it, "poor_seat"))
    want: actor.rests_taken > was(actor.rests_taken)
    priority: 11 + 8 * noise(actor.whim + floor(hour()), 0)
    commitment: 35
  limber_up:
    when: actor.boredom > 70 && at_leisure(actor) && actor.idle_hours > 0.7
    want: actor.idle_hours < 0.1
    priority: 3
    commitment: 50
  # Staff keep to their post while there are guests.
  stroll:
    when: (on_foot(actor) || actor.seated && actor.rests_taken > 0) && at_leisure(actor) && !(is(actor, "server") && any("patron", it.visiting))
    wander: 6
    rests: 25s
    pace: 0.7
    priority: 1
  roam:
    when: on_foot(actor)
    wander: 4
    rests: 40s
    pace: 0.6
    priority: 1
