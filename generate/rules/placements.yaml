# Where things go. What no entry covers rests where the suggester says that it does. Model-labelled.
kbd: 1
placements:
  # Buildings and streets are made of these, which the generator knows by name.
  wall: {concepts: [wall.n.01, partition.n.01], listed: true}
  window_wall: {concepts: [wall.n.01], words: [window, windows], listed: true}
  door_wall: {concepts: [wall.n.01], words: [door, doorway, doorframe, entrance], listed: true}
  doorway: {concepts: [doorway.n.01, doorframe.n.01], listed: true}
  door: {concepts: [door.n.01], listed: true}
  window: {concepts: [window.n.01], on: [wall], listed: true}
  floor: {concepts: [floor.n.01, tile.n.01, paving.n.01, road.n.01, path.n.02, sidewalk.n.01, soil.n.02], listed: true}
  person: {concepts: [person.n.01, operator.n.02], listed: true}

  # Parts that make sense only where an artist puts them.
  fragment:
    words: [corner, bend, curve, curved, diagonal, split, tsplit, crossing, junction, intersection, endcap, slope, sloped, foundation, lid, lod,
            collision, collider, ucx, ubx, usp, slice, slices, pieces, bottom, roof, spikes, grate, grates, hole]
    on: [nothing]
  ceiling_piece: {concepts: [structure.n.01, building_material.n.01, sheet.n.06, surface.n.01, tile.n.01], words: [ceiling], on: [nothing]}
  scenery:
    concepts: [structure.n.01, structural_member.n.01, way.n.06, stairway.n.01, step.n.04, ramp.n.01, ladder.n.01, movable_barrier.n.01, roof.n.01,
               ceiling.n.01, top.n.09, countertop.n.01, location.n.01, geological_formation.n.01, body_of_water.n.01, vehicle.n.01, pipe.n.02,
               curtain.n.01, faucet.n.01, decal.n.01, animal.n.01, imaginary_being.n.01, spiritual_being.n.01, body_part.n.01, torch.n.01,
               workplace.n.01, station.n.01, military_installation.n.01]
    on: [nothing]

  # Seats and tables.
  chair: {concepts: [chair.n.01], or: [office_chair, armchair, stool], around: [table], before: [desk, office_desk, school_desk], backed: true, listed: true}
  office_chair: {concepts: [chair.n.01], words: [office, desk, swivel, computer, gaming], before: [desk, office_desk], backed: true, listed: true}
  wheelchair: {concepts: [wheelchair.n.01], places: [ward], against: corner, backed: true}
  stool: {concepts: [stool.n.01], around: [table], before: [bar], listed: true}
  armchair: {concepts: [armchair.n.01, rocking_chair.n.01], facing: [fireplace, tv_stand], clearance: 0.7, backed: true}
  sofa: {concepts: [sofa.n.01], clearance: 0.6, backed: true}
  bench: {concepts: [bench.n.01], clearance: 0.7, backed: true}
  waiting_seat: {concepts: [bench.n.01, seat.n.03], or: [sofa, chair, office_chair, stool], beside: [waiting_seat], gap: 0.15, clearance: 0.7, backed: true, placeholder: [bench], listed: true}
  pew: {concepts: [pew.n.01], or: [bench, chair, office_chair, stool], against: nothing, facing: [altar, throne, lectern], backed: true, listed: true}
  throne: {concepts: [throne.n.01], or: [armchair, chair], against: back, clearance: 1.5, backed: true, listed: true}
  table: {concepts: [table.n.02, table.n.03], against: nothing, holds: 1, mix: alike, listed: true}
  worktable: {concepts: [kitchen_table.n.01, worktable.n.01], or: [table], against: nothing, holds: 2, listed: true}
  coffee_table: {concepts: [coffee_table.n.01], against: nothing, facing: [sofa], holds: 3, listed: true}
  side_table: {concepts: [console_table.n.01, stand.n.04, pedestal_table.n.01], beside: [sofa, armchair], gap: 0.1, holds: 3}
  nightstand: {words: [nightstand, bedside, nighttable], beside: [bed], gap: 0.05, holds: 3, listed: true}
  tv_stand: {concepts: [stand.n.04], or: [side_table, drawers, cabinet], facing: [sofa], clearance: 0.8, holds: 1, listed: true}
  desk: {concepts: [desk.n.01], or: [table, worktable], holds: 3, listed: true}
  office_desk: {concepts: [desk.n.01], or: [table, worktable], against: nothing, holds: 3, placeholder: [desk], listed: true}
  school_desk: {concepts: [desk.n.01], or: [table], against: nothing, facing: [blackboard], holds: 1, placeholder: [desk], listed: true}
  lectern: {concepts: [lectern.n.01, pulpit.n.01], clearance: 0.7}

  # Beds.
  bed: {concepts: [bed.n.01, bedstead.n.01], or: [bedroll, sickbed], beside: [bed], gap: 0.75, clearance: 0.7, backed: true, listed: true}
  bedroll: {concepts: [bedroll.n.01, sleeping_bag.n.01, mattress.n.01], beside: [bedroll], gap: 0.7, clearance: 0.6, listed: true}
  sickbed: {concepts: [hospital_bed.n.01], or: [stretcher, bed, bedroll], beside: [sickbed], gap: 1, clearance: 0.9, backed: true, placeholder: [hospital_bed], listed: true}
  operating_table: {concepts: [operating_table.n.01], or: [stretcher, sickbed, table], clearance: 0.9, listed: true}
  stretcher: {concepts: [litter.n.03], clearance: 0.7}
  crib: {concepts: [baby_bed.n.01], clearance: 0.6, listed: true}

  # Kitchens and bars.
  fireplace: {concepts: [fireplace.n.01], clearance: 1.1}
  counter: {concepts: [counter.n.01], beside: [counter, stove, sink, fridge], clearance: 0.9, holds: 2, mix: alike}
  bar: {concepts: [counter.n.01, bar.n.02], or: [table, worktable], against: back, behind: 1.1, beside: [bar], holds: 2, placeholder: [bar_counter], listed: true}
  shop_counter: {concepts: [counter.n.01, reception_desk.n.01], or: [desk, table, worktable], against: back, behind: 1.1, clearance: 1, holds: 2, placeholder: [counter], listed: true}
  stove: {concepts: [stove.n.01, oven.n.01, fireplace.n.01], or: [microwave], beside: [counter, stove, sink], clearance: 0.9, holds: 1, mix: all, placeholder: [stove, fireplace], listed: true}
  sink: {concepts: [sink.n.01, washbasin.n.01], or: [barrel], beside: [counter, stove], clearance: 0.8, placeholder: [sink, washbasin], listed: true}
  fridge: {concepts: [pantry.n.01, refrigerator.n.01], or: [crate, cabinet, chest, box], beside: [counter, fridge], clearance: 0.9, placeholder: [fridge, pantry], listed: true}
  specimen_fridge: {concepts: [refrigerator.n.01], words: [morgue, mortuary, specimen, blood, lab], clearance: 0.9, listed: true}
  water_cooler: {concepts: [water_cooler.n.01, cooler.n.01, drinking_fountain.n.01, vending_machine.n.01], clearance: 0.8}
  hood: {words: [hood, extractor], on: [wall], over: [stove], listed: true}
  wall_cabinet: {concepts: [cabinet.n.01, cupboard.n.01], words: [upper, wall, hanging], on: [wall], over: [counter, sink], listed: true}
  keg: {concepts: [keg.n.02, beer_barrel.n.01, wine_cask.n.01], or: [barrel], beside: [keg], gap: 0.1, clearance: 0.7}
  microwave: {concepts: [microwave.n.02], on: [counter, worktable]}
  appliance: {concepts: [coffee_maker.n.01, toaster.n.02, blender.n.01], on: [counter, worktable], mix: all}
  cookware: {concepts: [pot.n.01, pan.n.01, kitchen_utensil.n.01], on: [stove, counter, worktable], mix: all}
  cutting_board: {words: [cutting, chopping], on: [counter, worktable]}
  dish: {concepts: [plate.n.04, bowl.n.03, bowl.n.01, dish.n.01], on: [table], setting: true, mix: alike, listed: true}
  meal: {concepts: [dish.n.02, meal.n.01, bread.n.01, cake.n.03], on: [table, bar, counter, worktable], mix: all}
  ingredient: {concepts: [produce.n.01, meat.n.01, cheese.n.01, egg.n.02, seafood.n.01, bun.n.01], on: [counter, worktable, shop_counter], mix: all}
  cup: {concepts: [drinking_vessel.n.01, cup.n.01, glass.n.02], on: [table, bar, counter, desk, office_desk, coffee_table], mix: all}
  bottle: {concepts: [bottle.n.01, pitcher.n.02, jug.n.01], on: [table, bar, counter, shop_counter, worktable], mix: all}
  menu: {concepts: [menu.n.01, bill.n.07], on: [table, bar]}

  # Storage.
  barrel: {concepts: [barrel.n.02], against: corner, mix: all}
  crate: {concepts: [crate.n.01], against: corner, mix: all}
  box: {concepts: [box.n.01, sack.n.01], against: corner, mix: all}
  safe: {concepts: [strongbox.n.01, safe.n.01], or: [chest], against: corner, clearance: 0.6, placeholder: [safe, chest]}
  coffin: {concepts: [coffin.n.01], clearance: 0.6}
  toolbox: {concepts: [toolbox.n.01], on: [workbench]}
  chest: {concepts: [chest.n.02, trunk.n.02], clearance: 0.6, mix: all}
  cabinet: {concepts: [cabinet.n.01, cabinet.n.03, cupboard.n.01, buffet.n.01], clearance: 0.7, holds: 2}
  drawers: {concepts: [chest_of_drawers.n.01], clearance: 0.7, holds: 2}
  wardrobe: {concepts: [wardrobe.n.01, locker.n.01], clearance: 0.8}
  bookcase: {concepts: [bookcase.n.01, bookshelf.n.01], beside: [bookcase], clearance: 0.8, mix: alike}
  shelf: {concepts: [shelf.n.01, rack.n.01, rack.n.05], beside: [shelf], clearance: 0.7, mix: alike}
  bin: {concepts: [bin.n.01, ashcan.n.01, wastepaper_basket.n.01], against: corner}

  # Light and ornament.
  wall_light: {concepts: [sconce.n.03, sconce.n.04], or: [wall_torch], on: [wall], listed: true}
  wall_torch: {concepts: [torch.n.01, lamp.n.01, lamp.n.02, lantern.n.01, light.n.02], words: [wall, mounted, sconce], on: [wall], listed: true}
  ceiling_light: {concepts: [lighting_fixture.n.01], or: [pendant], on: [ceiling], listed: true}
  pendant: {concepts: [lamp.n.01, lamp.n.02, light.n.02], words: [ceiling, pendant], on: [ceiling], listed: true}
  chandelier: {concepts: [chandelier.n.01], on: [ceiling], listed: true}
  floor_lamp: {concepts: [floor_lamp.n.01], against: corner}
  lamp: {concepts: [lamp.n.02, table_lamp.n.01], on: [nightstand, side_table, desk, office_desk, drawers]}
  candle: {concepts: [candle.n.01, candlestick.n.01, candelabrum.n.01, lantern.n.01, oil_lamp.n.01], on: [table, bar, altar, desk, nightstand, side_table, shop_counter], mix: all}
  hanging: {concepts: [flag.n.01, hanging.n.01, tapestry.n.02], on: [wall], listed: true}
  picture: {concepts: [picture.n.01, painting.n.01, photograph.n.01, picture_frame.n.01, poster.n.01], on: [wall], mix: all, listed: true}
  shield: {concepts: [shield.n.02], on: [wall], mix: all}
  rug: {concepts: [rug.n.01, floor_cover.n.01], against: nothing, listed: true}
  plant: {concepts: [houseplant.n.01, pot_plant.n.01, flowerpot.n.01], against: corner, mix: all}
  statue: {concepts: [statue.n.01, sculpture.n.01], clearance: 0.6}

  # Work and pastimes.
  computer: {concepts: [computer.n.01], on: [desk, office_desk, shop_counter, workbench], placeholder: [computer, book], listed: true}
  television: {concepts: [television_receiver.n.01], on: [tv_stand], listed: true}
  till: {concepts: [cash_register.n.01], on: [shop_counter, bar], listed: true}
  book: {concepts: [book.n.01, book.n.02, scroll.n.02], on: [surface], mix: all}
  game: {concepts: [board_game.n.01, card_game.n.01, die.n.01], on: [table, coffee_table]}
  game_table: {concepts: [pool_table.n.01, table-tennis_table.n.01], against: nothing, listed: true}
  instrument: {concepts: [piano.n.01, keyboard_instrument.n.01], clearance: 0.9}
  blackboard: {concepts: [blackboard.n.01], on: [wall], against: back}
  medicine: {concepts: [medicine.n.02, pill_bottle.n.01, first-aid_kit.n.01, dressing.n.04, potion.n.01], on: [surface], mix: all, placeholder: [first_aid_kit, potion]}
  workbench: {concepts: [workbench.n.01], or: [worktable, table], clearance: 0.9, holds: 2, listed: true}
  anvil: {concepts: [anvil.n.01], against: nothing, facing: [forge], listed: true}
  forge: {concepts: [forge.n.01, furnace.n.01, kiln.n.01], against: back, clearance: 1, listed: true}
  machine: {concepts: [lathe.n.01, generator.n.02, engine.n.01, machine_tool.n.01], clearance: 0.9, mix: all}
  console: {concepts: [control_panel.n.01, console.n.02, terminal.n.04], beside: [console], gap: 0.2, clearance: 1, mix: all, placeholder: [control_panel]}
  altar: {concepts: [altar.n.01, altar.n.02], or: [table], against: back, clearance: 1.4, holds: 2, listed: true}
  training_aid: {concepts: [dummy.n.03, target.n.04, punching_bag.n.02, exercise_device.n.01], gap: 0.8, beside: [training_aid], clearance: 1.2, mix: all, placeholder: [punching_bag, training_dummy], listed: true}
  toilet: {concepts: [toilet.n.02], clearance: 0.7, backed: true, listed: true}
  bath: {concepts: [bathtub.n.01, shower.n.01], against: corner, clearance: 0.7, listed: true}
  washbasin: {concepts: [washbasin.n.01, sink.n.01], clearance: 0.7, placeholder: [sink], listed: true}
  towel_rail: {concepts: [towel_rail.n.01, towel_rack.n.01], on: [wall], listed: true}
  mirror: {concepts: [mirror.n.01], on: [wall], over: [washbasin, drawers]}

  # Out of doors.
  well: {concepts: [well.n.01, fountain.n.01], against: nothing, placeholder: [fountain, well], listed: true}
  stall: {concepts: [stall.n.03, booth.n.04], or: [table], beside: [stall], gap: 1, clearance: 1.2, mix: all, placeholder: [market_stall], listed: true}
  street_light: {concepts: [streetlight.n.01, lamppost.n.01], against: corner, listed: true}
  tree: {concepts: [tree.n.01], against: nothing, mix: all, listed: true}
  bush: {concepts: [shrub.n.01, cactus.n.01, flower.n.01, flower.n.02], mix: all, listed: true}
  rock: {concepts: [boulder.n.01, rock.n.01, ore.n.01], mix: all, listed: true}
  crop: {concepts: [crop.n.02, crop.n.01, cereal.n.01], against: nothing, placeholder: [crop], listed: true}
  hay: {concepts: [hay.n.01, haystack.n.01], against: corner, placeholder: [haystack]}
  manger: {concepts: [manger.n.01], clearance: 0.8}
  trough: {concepts: [trough.n.05], or: [manger, barrel], clearance: 0.8, listed: true}
  livestock: {concepts: [cattle.n.01, sheep.n.01, goat.n.01, swine.n.01, domestic_fowl.n.01, equine.n.01], against: nothing, mix: all, listed: true}
  cart: {concepts: [handcart.n.01, wagon.n.01, horse-drawn_vehicle.n.01], listed: true}
  hitching_post: {concepts: [hitching_post.n.01], listed: true}
  tent: {concepts: [tent.n.01], beside: [tent], gap: 1, clearance: 1, listed: true}
  campfire: {concepts: [campfire.n.01, bonfire.n.01, brazier.n.01], against: nothing, listed: true}
  grave: {concepts: [gravestone.n.01, grave.n.02], against: nothing, mix: all, placeholder: [gravestone], listed: true}

  # What filters strew.
  litter: {concepts: [rubbish.n.01, garbage.n.01, debris.n.01, litter.n.02, cobweb.n.01, bone.n.01, skull.n.01], mix: all, listed: true}
  dirty_dish: {concepts: [plate.n.04, bowl.n.03, bowl.n.01, dish.n.01], words: [dirty, used], or: [dish], on: [table, bar], mix: all, listed: true}
