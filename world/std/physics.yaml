# What happens by itself: liquids, heat, fire, and what a hit or a touch leads to.
kbd: 1

attributes:
  liquid: {unit: l, min: 0}
  volume: {unit: l, min: 0.001, default: 0.3}
  spilt: {unit: l, min: 0}
  fill_level: {min: 0, max: 1}
  flow_rate: {unit: l/s, min: 0, default: 0.1}
  mass: {unit: kg, min: 0}
  empty_mass: {unit: kg, min: 0, default: 0.2}
  temperature: {unit: °C, min: -273.15, default: 20}
  heating: {default: false}
  heat_output: {unit: kW, min: 0, default: 3}
  unmelted: {unit: kg, min: 0, default: 0.1}
  scorch: {min: 0, max: 100}
  char: {min: 0, max: 100}

kinds:
  taps: {concepts: [faucet.n.01], is: [spout]}
  counters_with_sinks: {words: [countersink], means: sink.n.01}
  basins_with_taps: {concepts: [sink.n.01, bathtub.n.01, washbasin.n.01, shower.n.01], is: [spout]}
  large_vessels: {concepts: [pot.n.01, pan.n.01, bucket.n.01, pitcher.n.02, watering_can.n.01], is: [large_vessel]}
  full_cups: {concepts: [drinking_vessel.n.01, cup.n.01, glass.n.02, bowl.n.01, bowl.n.03, bottle.n.01], traits: {states: [full]}, is: [full_vessel]}
  full_pails: {concepts: [pot.n.01, bucket.n.01, pitcher.n.02, watering_can.n.01], traits: {states: [full]}, is: [full_pail]}
  things_that_melt: {concepts: [ice.n.01, ice_cube.n.01, icicle.n.01, snowman.n.01, snowball.n.04, frozen_dessert.n.01], is: [icework]}
  soft_things: {concepts: [padding.n.01, bed.n.01, sofa.n.01, mattress.n.01, hay.n.01, body_of_water.n.01], is: [yielding]}
  things_to_push:
    concepts: [chair.n.01, stool.n.01, crate.n.01, barrel.n.02, handcart.n.01, bin.n.01, chest.n.02]
    is: [pushable]

materials:
  meltable:
    attributes: [unmelted]
    services:
      melt_away: {when: self.unmelted <= 0, do: [{create: spilt_liquid, to: space(self)}, {destroy: self}]}

categories:
  usually_meltable: {for: {is: [icework]}, material: meltable}
  pushable: {for: {is: [portable]}}
  # What a category gives is only a default, so these yield where a thing is of two kinds.
  on_the_mains: {for: {is: [spout]}, attributes: {liquid: 1000000000 l}}
  with_a_hob:
    for: {is: [cooker]}
    derived: {heating: self.running}
    exposed: true
    supports: {class: fillable, within: 0.5, height: 1.5}

classes:
  spout:
    is: [operable, water_source]
    attributes: [flow_rate]
  large_vessel:
    is: [fillable]
    attributes: {volume: 1.5 l, empty_mass: 0.8 kg}
  full_vessel: {is: [fillable], attributes: {liquid: 0.3 l}}
  full_pail: {is: [full_vessel, large_vessel], attributes: {liquid: 1.5 l}}
  # Each kind of it stores or derives heating.
  heat_source:
    attributes: [heat_output]
  icework: {}
  yielding: {}
  spilt_liquid: {is: [passing_mess]}

processes:
  liquid_flow:
    for: {tap: spout, vessel: fillable}
    within: 0.5 m
    height: 1.5 m
    when: tap.running
    sound: pour
    do:
      - {flow: liquid, quantity: tap.flow_rate, from: tap, to: vessel, up_to: vessel.volume}
      # The water comes at 20 °C. It mixes with at least what has run in the last 30 s, so that a tick
      # of up to that length doesn't overshoot. A trickle doesn't take a pot off the boil.
      - if: vessel.temperature > 21 °C && elapsed() > 0 && (tap.flow_rate > 0.01 l/s || vessel.temperature < 100 °C)
        do: ['vessel.temperature -= (vessel.temperature - 20 °C) * tap.flow_rate / max(vessel.liquid + 0.1 l, tap.flow_rate * min(elapsed(), 30 s))']
  overflow:
    for: {tap: spout, vessel: fillable}
    within: 0.5 m
    height: 1.5 m
    when: tap.running && vessel.liquid >= vessel.volume
    sound: splash
    do: [tap.liquid -= tap.flow_rate, vessel.spilt += tap.flow_rate]
  # The vessel itself takes as much heat as a tenth of a litre does.
  heat_flow:
    for: {source: heat_source, vessel: fillable}
    within: 0.5 m
    height: 1.5 m
    when: source.heating && (vessel.temperature < 100 °C || vessel.liquid == 0)
    do:
      - if: vessel.temperature < 100 °C
        do: [vessel.temperature += source.heat_output / (4.186 kJ/l/K * (vessel.liquid + 0.1 l))]
  boiling:
    for: {source: heat_source, vessel: fillable}
    within: 0.5 m
    height: 1.5 m
    when: source.heating && vessel.temperature >= 100 °C && vessel.liquid > 0
    animation: boil
    sound: bubble
    do: [vessel.liquid -= source.heat_output / 2260 kJ/l]
  cooling:
    for: {vessel: fillable}
    when: vessel.temperature > 21 °C && !running(vessel, "heat_flow") && !running(vessel, "boiling")
    per: 10min
    do: [vessel.temperature -= vessel.temperature - 20 °C]
  melting:
    for: {source: heat_source, thing: meltable}
    within: 1 m
    when: source.heating
    animation: melt
    do: [thing.unmelted -= source.heat_output / 334 kJ/kg]
  melting_by_fire:
    for: {fire: flammable, thing: meltable}
    within: 1 m
    when: fire.burning
    animation: melt
    do: [thing.unmelted -= 10 g]
  burning:
    for: {fuel: flammable}
    when: fuel.burning
    per: 30s
    animation: burn
    sound: crackle
    do: [fuel.char += 100]
  fire_spread:
    for: {fire: flammable, fuel: flammable}
    within: 1 m
    when: fire.burning && !fuel.burning && !is(fuel, "forcible")
    per: 10s
    do: [fuel.scorch += 100]

# A strength of 1 is a fall from a table. What has no hardness counts as 30, unless it is soft.
context_events:
  break:
    on: hit
    for: {thing: breakable, surface: anything}
    either_way: true
    when: >-
      !is(thing, "forcible") &&
      (!exists(surface) || !is(surface, "yielding") && !is(surface, "animate") && !made_of(surface, "woven") && !made_of(surface, "papery")) &&
      (exists(surface) && made_of(surface, "breakable") && surface.hardness * strength() > thing.hardness ^ 2 / 2 ||
       !(exists(surface) && made_of(surface, "breakable")) && 30 * strength() > thing.hardness ^ 2 / 2)
    animation: shatter
    sound: crash
    do:
      - if: is(thing, "fillable") && thing.liquid > 0
        do: [{create: spilt_liquid, to: space(thing)}]
      - {create: broken_pieces, to: space(thing)}
      - destroy: thing
  spill:
    on: hit
    for: {vessel: fillable, other: anything}
    either_way: true
    when: vessel.liquid > 0 && strength() >= 0.5
    animation: tip
    sound: splash
    do: [vessel.spilt += vessel.liquid, vessel.liquid = 0, {create: spilt_liquid, to: space(vessel)}]
  push:
    on: touch
    for: {thing: pushable, pusher: animate}
    either_way: true
    when: '!is(holder(thing), "animate")'
    sound: scrape
    do: [{shift: thing, away: 0.5 m * strength(), from: pusher}]

# They do nothing until a world's causality is above 0.
macro_operators:
  change_object: {onto: nearby, similarity: 0.7}
  swap_objects: {onto: other, strays: 1}
  change_effect: {into: [any], strays: 2}
  divert: {onto: nearby, into: [any], strays: 2}
  spread: {onto: nearby, similarity: 0.7, count: all, keeps: true, strays: 3}
  link: {onto: nearby, into: [any], keeps: true, strays: 4}
