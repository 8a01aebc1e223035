# Trades that make, gather, build and mend.
kbd: 1

attributes:
  reserve: {min: 0, max: 3, default: 3}
  progress: {min: 0, max: 100}
  # Counts such as these let a goal ask for one more of an act. To ask for more goods would have a search weigh every way of moving any.
  goods_made: {min: 0}
  deliveries: {min: 0}
  tool_wear: {min: 0, max: 100}
  disrepair: {min: 0, max: 100, default: 20}

actions:
  chop: {gives: choppable, animation: swing, sound: chop}
  mine: {gives: minable, animation: swing, sound: clang}
  dig: {gives: diggable, animation: dig, sound: scrape}
  craft: {gives: crafting_station, animation: hammer, sound: clang}
  change_tools: {animation: tinker}
  brew: {gives: brewing_station, animation: stir, sound: bubble}
  build: {gives: building_site, animation: hammer, sound: knock}
  repair: {gives: repairable, animation: tinker, sound: knock}

kinds:
  timber_sources: {concepts: [tree.n.01, trunk.n.01, stump.n.01], is: [choppable]}
  ore_sources: {concepts: [rock.n.01, rock.n.02, ore.n.01, mine.n.01, quarry.n.02, outcrop.n.01], is: [minable]}
  loose_ground: {concepts: [earth.n.02, mound.n.04, grave.n.02, dune.n.01], is: [diggable]}
  axes: {concepts: [ax.n.01, chain_saw.n.01], is: [chopping_tool]}
  picks: {concepts: [pick.n.07], is: [mining_tool]}
  spades: {concepts: [shovel.n.01, hand_shovel.n.01, hoe.n.01], is: [digging_tool]}
  workplaces:
    concepts: [anvil.n.01, workbench.n.01, forge.n.01, loom.n.01, lathe.n.01, potter's_wheel.n.01, spinning_wheel.n.01, sewing_machine.n.01,
               kiln.n.01, grindstone.n.01]
    is: [crafting_station]
  smithies: {concepts: [anvil.n.01, forge.n.01], is: [smithing_station]}
  things_like_workbenches: {traits: {like: [workbench.n.01, anvil.n.01]}, is: [crafting_station]}
  storehouses: {concepts: [storehouse.n.01, granary.n.01, barn.n.01, silo.n.01, rack.n.01, rack.n.05], is: [storehouse]}
  brewing_vessels: {concepts: [caldron.n.01, still.n.03, retort.n.02, vat.n.02, mortar.n.03], is: [brewing_station]}
  works_in_progress: {concepts: [scaffold.n.01, scaffold.n.02, scaffolding.n.01, foundation.n.03], is: [building_site]}
  things_to_maintain:
    concepts: [machine.n.01, appliance.n.02, vehicle.n.01, plumbing_fixture.n.01, pump.n.01, door.n.01, gate.n.01, fence.n.01]
    is: [repairable]

  smith_words: {words: [smith], means: blacksmith.n.01}
  woodcutter: {concepts: [lumberman.n.01, woodcutter.n.01], goals: {chop: 0.95}}
  miner: {concepts: [miner.n.01, quarryman.n.01], goals: {mine: 0.95}}
  digger: {concepts: [digger.n.01, gravedigger.n.01], goals: {dig: 0.95}}
  brewer: {concepts: [alchemist.n.01, brewer.n.01, witch.n.02, enchantress.n.02, pharmacist.n.01, herbalist.n.01], goals: {brew: 0.92}}

categories:
  open_store: {for: {is: [storehouse], not: [surface, enclosure]}, exposed: true}

classes:
  # What yields goods: three at first, and one more every hour.
  renewable:
    attributes: [reserve]
    services:
      renew: {per: 1 game h, do: [self.reserve += 1]}
  choppable:
    is: [renewable]
    services:
      chop:
        action: chop
        with: chopping_tool
        when: self.reserve >= 1
        reach: 1
        takes: 10s
        do: [self.reserve -= 1, {create: split_log}]
  minable:
    is: [renewable]
    services:
      mine:
        action: mine
        with: mining_tool
        when: self.reserve >= 1
        reach: 1
        takes: 12s
        do: [self.reserve -= 1, actor.grime += 20, {create: ore_lump}]
  diggable:
    is: [renewable]
    services:
      dig:
        action: dig
        with: digging_tool
        when: self.reserve >= 1
        takes: 10s
        do: [self.reserve -= 1, actor.grime += 20, {create: clay_lump}]
  crafting_station:
    is: [renewable, bench_station]
    services:
      # The cost sends a crafter for material, if there is any about.
      craft:
        action: craft
        when: self.reserve >= 1
        cost: 50
        slots: 1
        takes: 20s
        do: [self.reserve -= 1, {create: crafted_good}, {if: 'is(actor, "producer")', do: [actor.goods_made += 1]}]
      craft_from_material:
        action: craft
        with: raw_material
        when: '!(is(self, "smithing_station") && is(tool, "ore_lump"))'
        slots: 1
        takes: 20s
        do: [{destroy: tool}, {create: crafted_good}, {if: 'is(actor, "producer")', do: [actor.goods_made += 1]}]
  smithing_station:
    is: [crafting_station]
    services:
      forge_tool:
        action: craft
        with: ore_lump
        slots: 1
        takes: 20s
        do: [{destroy: tool}, {create: new_tool}, {if: 'is(actor, "producer")', do: [actor.goods_made += 1]}]
  brewing_station:
    is: [renewable]
    services:
      brew:
        action: brew
        when: self.reserve >= 1
        slots: 1
        takes: 20s
        do: [self.reserve -= 1, {create: healing_draught}]
  building_site:
    attributes: [progress]
    services:
      build:
        action: build
        when: self.progress < 100
        reach: 1
        takes: 20s
        do: [self.progress += 5]
  repairable:
    attributes: [disrepair, broken]
    services:
      wear_out: {per: 1 game h, do: [self.disrepair += 3]}
      overhaul:
        action: repair
        when: self.disrepair > 10 && !self.broken
        reach: 1
        takes: 12s
        do: [self.disrepair = 0]

  chopping_tool: {}
  mining_tool: {}
  digging_tool: {}
  work_axe: {is: [chopping_tool, portable]}
  work_pick: {is: [mining_tool, portable]}
  work_spade: {is: [digging_tool, portable]}

  handiwork: {is: [portable]}
  raw_material: {is: [handiwork]}
  split_log: {is: [raw_material, solid_fuel]}
  ore_lump: {is: [raw_material]}
  clay_lump: {is: [raw_material]}
  crafted_good: {is: [handiwork]}
  new_tool: {is: [crafted_good]}
  healing_draught:
    is: [handiwork, remedy]
    services:
      quaff:
        action: drink
        reach: 1.5
        takes: 2s
        do: [actor.health += 40, {destroy: self}]

  # Where goods are left for whoever needs them. What nobody takes is carted off.
  depot:
    attributes: [deliveries]
    services:
      set_out_goods:
        action: set_out
        with: handiwork
        takes: 0.5s
        do: [{move: tool, to: self}, self.deliveries += 1]
      cart_off:
        every: 4 game h
        demands: [{class: handiwork, fate: consume}]

  storehouse: {is: [depot]}

  # It stops work while it carries two of its goods. Those that no table has room for leave the level, so it starts again.
  producer:
    is: [humanoid]
    can: [set_out, supply_shop]
    goals: [deliver, stock_up, supply_shop]
    attributes: [goods_made]
    services:
      earn_by_trade: {per: 6 game h, do: [self.spending_money += 1]}
      send_off:
        every: 2 game h
        demands: [{class: handiwork, fate: consume}]
  # It changes its worn tools for new ones, where a smith makes any.
  tool_user:
    is: [producer]
    can: [change_tools]
    goals: [change_tools]
    attributes: {tool_wear: 0..60}
    services:
      wear_tools: {per: 1 game h, do: [self.tool_wear += 4]}
      change_tools:
        action: change_tools
        with: new_tool
        when: actor == self
        takes: 3s
        do: [{destroy: tool}, self.tool_wear = 0]
  tree_feller: {is: [tool_user], can: [chop], inventory: {work_axe: 1}}
  mine_worker: {is: [tool_user], can: [mine], inventory: {work_pick: 1}}
  earth_worker: {is: [tool_user], can: [dig], inventory: {work_spade: 1}}
  craft_worker: {is: [producer], can: [craft]}
  potion_maker: {is: [producer], can: [brew]}
  repair_worker: {is: [humanoid], can: [repair], goals: [mend]}
  site_worker: {is: [humanoid], can: [build], goals: [repair]}

goals:
  # Goods go to a shop, else to a store, else onto a table or a shelf where they were made.
  stock_up:
    for: {store: storehouse}
    when: >-
      amount(actor, "handiwork") > amount(actor, "edible") && amount(store, "handiwork") < 10 && distance(actor, store) <= 60
    want: store.deliveries > was(store.deliveries)
    priority: 24.2
    commitment: 40
  deliver:
    for: {top: surface}
    when: >-
      amount(actor, "handiwork") >= 1 && amount(top, "handiwork") < 3 && !is(top, "altar_station") && !is(top, "diversion") &&
      (!is(top, "counter_station") || amount(actor, "edible") >= 1) &&
      distance(actor, top) <= 60 && space(top) == space(actor)
    want: top.deliveries > was(top.deliveries)
    priority: 24
    commitment: 40
  change_tools:
    when: on_duty(actor) && actor.tool_wear > 60 && any("new_tool", !is(holder(it), "animate"))
    want: actor.tool_wear < 10
    priority: 28
    commitment: 40
  chop:
    gives: tree_feller
    for: {tree: choppable}
    when: on_duty(actor) && tree.reserve >= 1 && amount(actor, "handiwork") < 2
    want: tree.reserve < was(tree.reserve)
    priority: 25
    commitment: 40
  mine:
    gives: mine_worker
    for: {rock: minable}
    when: on_duty(actor) && rock.reserve >= 1 && amount(actor, "handiwork") < 2
    want: rock.reserve < was(rock.reserve)
    priority: 25
    commitment: 40
  dig:
    gives: earth_worker
    for: {ground: diggable}
    when: on_duty(actor) && ground.reserve >= 1 && amount(actor, "handiwork") < 2
    want: ground.reserve < was(ground.reserve)
    priority: 25
    commitment: 40
  craft:
    gives: craft_worker
    when: on_duty(actor) && amount(actor, "crafted_good") < 1 && any("crafting_station", it.reserve >= 1 || any("raw_material", !is(holder(it), "animate")))
    want: actor.goods_made > was(actor.goods_made)
    priority: 25
    commitment: 40
  brew:
    gives: potion_maker
    for: {station: brewing_station}
    when: on_duty(actor) && station.reserve >= 1 && amount(actor, "handiwork") < 2
    want: station.reserve < was(station.reserve)
    priority: 25
    commitment: 40
  build:
    gives: site_worker
    for: {site: building_site}
    when: on_duty(actor) && site.progress < 100
    want: site.progress > was(site.progress)
    priority: 28
    commitment: 40
  repair:
    gives: repair_worker
    for: {thing: repairable}
    when: on_duty(actor) && thing.disrepair > 25 && !thing.broken
    want: thing.disrepair < was(thing.disrepair)
    priority: 27
    commitment: 40
  mend:
    for: {thing: forcible}
    when: thing.broken
    want: '!thing.broken'
    priority: 45
