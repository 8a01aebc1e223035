# Fire, water, cooking and housework.
kbd: 1

attributes:
  lit: {default: false}
  fuel: {min: 0, max: 100, default: 100}
  filled: {default: false}
  cooked: {default: false}
  sliced: {default: false}
  dust: {min: 0, max: 100}

actions:
  light: {gives: lightable, animation: reach, sound: flare}
  extinguish: {animation: reach, sound: hiss}
  stoke: {animation: put_down, sound: crackle}
  fill: {animation: pour, sound: splash}
  pour: {animation: pour, sound: splash}
  wash: {gives: water_source, animation: scrub, sound: splash}
  cook: {animation: stir, sound: sizzle}
  bake: {animation: stir, sound: crackle}
  cut: {animation: slice, sound: chop}
  wipe: {animation: scrub, sound: scrub}

kinds:
  open_flames: {concepts: [candle.n.01, torch.n.01, lantern.n.01, oil_lamp.n.01, candlestick.n.01, lighter.n.02], is: [lightable]}
  hearths: {concepts: [fireplace.n.01, campfire.n.01, bonfire.n.01, brazier.n.01, furnace.n.01], is: [hearth]}
  fuels: {concepts: [firewood.n.01, log.n.01, lumber.n.01, coal.n.01, charcoal.n.01], is: [solid_fuel]}
  cookers: {concepts: [stove.n.01, oven.n.01, microwave.n.02, barbecue.n.03, grill.n.02], is: [cooker]}
  things_like_cookers: {traits: {like: [stove.n.01, barbecue.n.03]}, is: [cooker]}
  home_fires: {concepts: [fireplace.n.01, campfire.n.01], is: [home_fire]}
  cold_stores: {concepts: [refrigerator.n.01, pantry.n.01, deep-freeze.n.01], is: [food_store]}
  stores_of_food: {traits: {contents: [food.n.02, foodstuff.n.02, nutriment.n.01], size: 0.4}, is: [food_store]}
  drink_dispensers: {concepts: [cooler.n.01, water_cooler.n.01, coffee_maker.n.01, drinking_fountain.n.01, soda_fountain.n.02, samovar.n.01, water_pump.n.01, hand_pump.n.01], is: [drink_dispenser]}
  machines_with_drinks: {concepts: [dispenser.n.01], traits: {like: [vending_machine.n.01]}, is: [drink_dispenser]}
  natural_water: {concepts: [rain_barrel.n.01, cistern.n.02, water_tower.n.01, lake.n.01, stream.n.01, trough.n.05, bathtub.n.01, shower.n.01], is: [poor_water]}
  bakers: {concepts: [baker.n.01, baker.n.02], is: [bread_maker]}
  hosts: {concepts: [host.n.08, publican.n.01], is: [kitchen_worker]}
  food_to_cook: {concepts: [meat.n.01, seafood.n.01, fish.n.02, vegetable.n.01, egg.n.02, dough.n.01], is: [cookable]}
  food_to_slice: {concepts: [meat.n.01, produce.n.01, cheese.n.01, bread.n.01, cake.n.03], is: [sliceable]}
  blades: {concepts: [knife.n.01, knife.n.02, sword.n.01], is: [cutting_edge]}
  running_water:
    concepts: [sink.n.01, bathtub.n.01, washbasin.n.01, shower.n.01, faucet.n.01, well.n.01, fountain.n.01, trough.n.05, lake.n.01, stream.n.01]
    is: [water_source]
  vessels:
    concepts: [drinking_vessel.n.01, cup.n.01, glass.n.02, bowl.n.01, bowl.n.03, pitcher.n.02, bucket.n.01, bottle.n.01, pot.n.01, watering_can.n.01]
    is: [fillable]
  litter: {concepts: [rubbish.n.01, garbage.n.01, debris.n.01, cobweb.n.01, cobweb.n.03], is: [mess]}
  housekeeper: {concepts: [cleaner.n.03, janitor.n.01, domestic.n.01, charwoman.n.01], goals: {wipe: 0.9, guard: 0.03}}

categories:
  # What it holds is bought in from outside the level.
  larder:
    for: {is: [food_store], not: [drink_dispenser]}
    inventory: {provisions: 4}
    services:
      restock:
        when: amount(self, "provisions") < 6
        every: 20 game min
        do: [{create: provisions}]

classes:
  food_store: {}
  drink_dispenser:
    services:
      dispense:
        action: drink
        when: is(actor, "humanoid")
        slots: 1
        takes: 5s
        do: [actor.thirst -= 40]
  # Named as water_source's, which it replaces: people go a long way for a tap or a well.
  poor_water:
    is: [water_source]
    services:
      sip: {action: drink, cost: 25, takes: 4s, do: [actor.thirst -= 40]}
  lightable:
    is: [operable]
    attributes: [lit]
    services:
      light:
        action: light
        when: '!self.lit'
        takes: 2s
        do: [self.lit = true]
      extinguish:
        action: extinguish
        when: self.lit
        takes: 1s
        do: [self.lit = false]
      # Named as operable's, which it replaces: a candle is switched by lighting it.
      switch:
        action: operate
        cost: 2
        takes: 2s
        do: ['self.lit = !self.lit']
      light_from_flame:
        action: use
        with: lightable
        when: tool.lit && !self.lit
        takes: 1s
        do: [self.lit = true]
  hearth:
    is: [lightable, heat_source]
    attributes: [fuel]
    derived: {heating: self.lit}
    services:
      light:
        action: light
        when: '!self.lit && self.fuel > 0'
        takes: 4s
        do: [self.lit = true]
      burn_down: {when: self.lit, per: 1 game h, do: [self.fuel -= 2]}
      go_out: {when: self.lit && self.fuel <= 0, do: [self.lit = false]}
      stoke:
        action: stoke
        with: solid_fuel
        takes: 2s
        do:
          - self.fuel += 50
          - destroy: tool
      douse:
        action: use
        with: fillable
        when: tool.liquid > 0 && self.lit
        cost: 2
        takes: 1s
        do: [tool.liquid = 0, self.lit = false]
      roast:
        action: cook
        with: cookable
        when: self.lit && !tool.cooked
        slots: 1
        takes: 15s
        do: [tool.cooked = true, tool.nourishment += 20]
  solid_fuel: {}
  home_fire:
    is: [hearth, cooking_place, diversion]
    services:
      warm_up:
        action: warm_up
        when: self.lit
        reach: 2
        takes: 15 game min
        do: [actor.boredom -= 20, self.times_used += 1]
      build_up:
        action: stoke
        when: is(actor, "dweller") && self.fuel < 20
        cost: 30
        takes: 10s
        do: [self.fuel += 50]

  # Where meals are made. Without grain or other food, they come out of its reserve, which stands for the stores of the house.
  cooking_place:
    is: [renewable]
    services:
      bake_bread:
        action: bake
        with: sheaf
        when: self.heating
        slots: 1
        takes: 20 game min
        do: [{destroy: tool}, {create: bread_loaf, quantity: 3}, {if: 'is(actor, "producer")', do: [actor.goods_made += 1]}]
      bake_from_stores:
        action: bake
        when: self.heating && self.reserve >= 1
        cost: 50
        slots: 1
        takes: 20 game min
        do: [self.reserve -= 1, {create: bread_loaf, quantity: 2}, {if: 'is(actor, "producer")', do: [actor.goods_made += 1]}]
      cook_from_stores:
        action: cook
        when: is(actor, "dweller") && !is(actor, "patron") && self.heating && self.reserve >= 1
        cost: 60
        slots: 1
        takes: 15 game min
        do: [self.reserve -= 1, {create: hot_meal}, {if: 'is(actor, "kitchen_worker")', do: [{create: hot_meal}, actor.goods_made += 1]}]
  bread_loaf: {is: [handiwork, edible, plant_food]}
  hot_meal: {is: [handiwork, edible], attributes: {nourishment: 60}}

  cooker:
    is: [operable, heat_source, cooking_place]
    services:
      put_on:
        action: put
        with: fillable
        takes: 0.5s
        do: [{move: tool, to: self}]
      cook:
        action: cook
        with: cookable
        when: self.running && !tool.cooked
        slots: 1
        takes: 10s
        do: [tool.cooked = true, tool.nourishment += 20, self.running = false]
  cookable:
    attributes: [cooked, nourishment]
  sliceable:
    attributes: [sliced]
    services:
      slice:
        action: cut
        with: cutting_edge
        when: '!self.sliced'
        takes: 3s
        do: [self.sliced = true]
  cutting_edge: {}
  provisions: {is: [cookable, edible, portable]}

  water_source:
    services:
      sip:
        action: drink
        takes: 4s
        do: [actor.thirst -= 40]
      wash:
        action: wash
        takes: 5s
        do: [actor.grime = 0]
      fill:
        action: fill
        with: fillable
        when: tool.liquid < tool.volume
        takes: 3s
        do: [tool.liquid = tool.volume, tool.temperature = 20 °C]
  fillable:
    attributes: [liquid, volume, spilt, temperature, empty_mass]
    derived:
      filled: self.liquid > 0
      fill_level: self.liquid / self.volume
      mass: self.empty_mass + self.liquid * 1 kg/l
    landmarks:
      full: self.liquid >= self.volume
      empty: self.liquid <= 0
      boiling: self.temperature >= 100 °C
    services:
      run_over: {when: self.liquid > self.volume, do: [self.spilt += self.liquid - self.volume, self.liquid = self.volume]}
      drain:
        action: drink
        when: self.liquid > 0 && (helps_itself(actor) || actor.seated)
        reach: 1.5
        takes: 4s
        do:
          - actor.thirst -= 40
          - self.liquid = 0
          # A patron puts it down, for the staff to fill again.
          - if: is(actor, "patron") && !is(actor, "player") && holds(actor, self)
            do:
              - move: self
                to: nearest(actor, "surface", 2) ?? space(actor)
      pour_out:
        action: pour
        when: self.liquid > 0 && holds(actor, self)
        takes: 1s
        do: [self.liquid = 0]
      pour_in:
        action: pour
        with: fillable
        when: tool != self && tool.liquid > 0 && self.liquid < self.volume
        cost: 40
        takes: 2s
        do:
          - self.temperature += (tool.temperature - self.temperature) * (1 - self.liquid / min(self.liquid + tool.liquid, self.volume))
          - {flow: liquid, quantity: tool.liquid, from: tool, to: self, up_to: self.volume}

  kitchen_worker:
    is: [producer]
    can: [cook, cut, plate_up]
    goals: [plate_up, make_meals]
  bread_maker:
    is: [producer]
    can: [bake]
    goals: [bake]
  house_worker:
    is: [humanoid]
    can: [wipe, sweep]
    services:
      sweep:
        action: sweep
        when: actor == self && is(self, "dweller")
        takes: 15 game min
        do: [self.idle_hours = 0]

goals:
  # It leaves alone what someone holds or is about to eat, and keeps one dish from the larder ready.
  cook:
    gives: kitchen_worker
    for: {food: cookable}
    when: >-
      !food.cooked && is(food, "edible") && is(food, "portable") && !is(holder(food), "point_of_sale") &&
      (holds(actor, food) || !is(holder(food), "animate")) && !actor.asleep &&
      (any("cooker", true) || any("hearth", it.fuel > 0)) &&
      !any("patron", distance(it, food) <= 1.5) &&
      !(is(food, "provisions") && any("provisions", it.cooked))
    want: food.cooked
    priority: 45
  # Cooks and bakers keep a few meals ahead of those who eat them.
  make_meals:
    when: >-
      on_duty(actor) && !is(actor, "bread_maker") && amount(actor, "handiwork") < 1 && any("cooking_place", it.reserve >= 1) &&
      count("hot_meal", distance(actor, it) <= 30) < 6
    want: actor.goods_made > was(actor.goods_made)
    priority: 25
    commitment: 40
  bake:
    when: >-
      on_duty(actor) && amount(actor, "bread_loaf") < 1 && count("bread_loaf", distance(actor, it) <= 30) < 15 &&
      any("cooking_place", it.reserve >= 1 || any("sheaf", !is(holder(it), "animate")))
    want: actor.goods_made > was(actor.goods_made)
    priority: 27
    commitment: 40
  plate_up:
    for: {top: surface}
    when: amount(actor, "cookable") >= 1 && amount(top, "cookable") < 4 && any("cookable", it.cooked && holds(actor, it))
    want: top.deliveries > was(top.deliveries)
    priority: 46
  wipe:
    gives: house_worker
    for: {top: surface}
    when: on_duty(actor) && top.dust > 45
    want: top.dust < was(top.dust)
    priority: 20
    commitment: 40
