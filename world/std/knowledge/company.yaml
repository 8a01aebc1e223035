# What is placed together, for offering the next object. It holds both ways round, and the
# concepts of one entry count as alike.
kbd: 1
kinds:
  seating: {concepts: [seat.n.03], beside: [table.n.02, table.n.03, fireplace.n.01, cushion.n.03]}
  place_setting: {concepts: [tableware.n.01, drinking_vessel.n.01, glass.n.02, table_linen.n.01], beside: [table.n.02, table.n.03]}
  serving: {concepts: [food.n.01, food.n.02], beside: [flatware.n.01, dish.n.01, cutlery.n.02, table.n.02, table.n.03]}
  drinks: {concepts: [beverage.n.01], beside: [drinking_vessel.n.01, glass.n.02, cup.n.01, bottle.n.01]}
  kitchen: {concepts: [kitchen_appliance.n.01, refrigerator.n.01, blender.n.01, food_processor.n.01, dishwasher.n.01], beside: [kitchen_utensil.n.01, counter.n.01, sink.n.01]}
  bedroom: {concepts: [bed.n.01], beside: [bedclothes.n.01, pillow.n.01, wardrobe.n.01, chest_of_drawers.n.01]}
  bathroom: {concepts: [plumbing_fixture.n.01, bathtub.n.01], beside: [towel.n.01, toiletry.n.01, cleansing_agent.n.01, mirror.n.01]}
  study: {concepts: [desk.n.01, bookcase.n.01], beside: [book.n.01, book.n.02, writing_implement.n.01, computer.n.01, lamp.n.01]}
  dressing: {concepts: [wardrobe.n.01, chest_of_drawers.n.01], beside: [clothing.n.01]}
  workshop: {concepts: [workbench.n.01, anvil.n.01], beside: [hand_tool.n.01, power_tool.n.01, toolbox.n.01]}
  armory: {concepts: [weapon.n.01], beside: [armor.n.01, armor_plate.n.01]}
  shooting: {concepts: [gun.n.01], beside: [ammunition.n.01, bullet.n.01]}
  archery: {concepts: [bow.n.04], beside: [arrow.n.02, quiver.n.03]}
  locking: {concepts: [key.n.01], beside: [door.n.01, gate.n.01, chest.n.02, lock.n.01]}
  walling: {concepts: [wall.n.01], beside: [door.n.01, window.n.01, floor.n.01, roof.n.01]}
  woodland: {concepts: [tree.n.01], beside: [rock.n.01, grass.n.01, stump.n.01, log.n.01, flower.n.01]}
  housework: {concepts: [cleaning_implement.n.01, vacuum.n.04], beside: [bucket.n.01, ashcan.n.01, cleansing_agent.n.01]}
  living_room: {concepts: [television_receiver.n.01, radio_receiver.n.01, stereo.n.01], beside: [sofa.n.01, armchair.n.01, coffee_table.n.01, remote_control.n.01]}
  office_machines: {concepts: [computer.n.01, printer.n.03, telephone.n.01, duplicator.n.01], beside: [desk.n.01, file.n.03]}

  # Characters go with their workplaces, their tools and those whom they serve. What is said of a
  # broad concept, such as person, counts for less.
  with_people: {concepts: [person.n.01], beside: [chair.n.01, bench.n.01, bed.n.01, house.n.01]}
  with_cooks:
    concepts: [cook.n.01, baker.n.02, baker.n.01, butcher.n.03, butcher.n.01]
    beside: [kitchen_appliance.n.01, refrigerator.n.01, kitchen_utensil.n.01, knife.n.01, counter.n.01, sink.n.01]
  with_servers:
    concepts: [dining-room_attendant.n.01, servant.n.01, steward.n.03, bartender.n.01, barmaid.n.01, host.n.08, publican.n.01]
    beside: [table.n.02, table.n.03, counter.n.01, tray.n.01, tableware.n.01, drinking_vessel.n.01, beverage.n.01, menu.n.01, customer.n.01]
  with_guests:
    concepts: [customer.n.01, guest.n.01, diner.n.01]
    beside: [chair.n.01, stool.n.01, table.n.02, table.n.03, menu.n.01, dish.n.02, beverage.n.01, flatware.n.01]
  with_merchants:
    concepts: [merchant.n.01, salesperson.n.01, cashier.n.02, banker.n.01]
    beside: [counter.n.01, booth.n.04, cash_register.n.01, coin.n.01, crate.n.01, shelf.n.01, scale.n.07, customer.n.01]
  with_cleaners:
    concepts: [cleaner.n.03, janitor.n.01, domestic.n.01, charwoman.n.01, garbage_man.n.01]
    beside: [cleaning_implement.n.01, vacuum.n.04, bucket.n.01, ashcan.n.01, cleansing_agent.n.01]
  with_warriors:
    concepts: [warrior.n.01, combatant.n.01, knight.n.01, mercenary.n.01, viking.n.01, ninja.n.01, guard.n.01, watchman.n.01, lookout.n.01]
    beside: [sword.n.01, spear.n.01, shield.n.02, armor.n.01, armor_plate.n.01]
  with_soldiers:
    concepts: [serviceman.n.01, gunman.n.01, marksman.n.01]
    beside: [gun.n.01, ammunition.n.01, grenade.n.01, helmet.n.02, helmet.n.01, tent.n.01, sandbag.n.01, military_vehicle.n.01]
  with_police: {concepts: [lawman.n.01], beside: [pistol.n.01, handcuff.n.01, truncheon.n.01, car.n.01, criminal.n.01]}
  with_hunters: {concepts: [hunter.n.01, poacher.n.01, archer.n.01], beside: [bow.n.04, arrow.n.02, quiver.n.03, trap.n.01, deer.n.01, dog.n.01]}
  with_thieves: {concepts: [thief.n.01, rogue.n.01], beside: [dagger.n.01, chest.n.02, strongbox.n.01, coin.n.01, jewelry.n.01]}
  with_sailors: {concepts: [sailor.n.01, pirate.n.02], beside: [vessel.n.02, anchor.n.01, barrel.n.02, rope.n.01, cannon.n.01]}
  with_fishers: {concepts: [fisherman.n.01], beside: [fishing_rod.n.01, fishnet.n.01, fish.n.01, fish.n.02, boat.n.01, bucket.n.01]}
  with_healers:
    concepts: [health_professional.n.01, therapist.n.01, paramedic.n.01, medical_officer.n.01, patient.n.01]
    beside: [medical_instrument.n.01, medicine.n.02, dressing.n.04, first-aid_kit.n.01, litter.n.03, bed.n.01]
  with_clerics:
    concepts: [spiritual_leader.n.01, religious.n.01, pilgrim.n.03, believer.n.02]
    beside: [altar.n.01, altar.n.02, pew.n.01, candle.n.01, sacred_text.n.01, place_of_worship.n.01]
  with_magicians: {concepts: [sorcerer.n.01, alchemist.n.01, witch.n.02], beside: [potion.n.01, caldron.n.01, wand.n.03, staff.n.02, scroll.n.02, book.n.01, book.n.02]}
  with_schools:
    concepts: [educator.n.01, student.n.01, schoolchild.n.01, scholar.n.01, librarian.n.01]
    beside: [desk.n.01, blackboard.n.01, book.n.01, book.n.02, bookcase.n.01, writing_implement.n.01]
  with_scientists: {concepts: [scientist.n.01], beside: [microscope.n.01, test_tube.n.01, flask.n.01, beaker.n.01, computer.n.01, desk.n.01]}
  with_office_workers:
    concepts: [clerk.n.01, secretary.n.02, administrator.n.01, businessperson.n.01, lawyer.n.01, programmer.n.01, writer.n.01]
    beside: [desk.n.01, computer.n.01, printer.n.03, telephone.n.01, file.n.03, writing_implement.n.01]
  with_builders:
    concepts: [builder.n.03, mason.n.04, carpenter.n.01, bricklayer.n.01, construction_worker.n.01, roofer.n.01]
    beside: [hammer.n.02, saw.n.02, drill.n.01, ladder.n.01, board.n.02, brick.n.01, workbench.n.01]
  with_repairers:
    concepts: [mender.n.01, automobile_mechanic.n.01, machinist.n.01, plumber.n.01, electrician.n.01, technician.n.01, engineer.n.01]
    beside: [wrench.n.03, screwdriver.n.01, drill.n.01, toolbox.n.01, workbench.n.01]
  with_smiths: {concepts: [smith.n.10], beside: [anvil.n.01, forge.n.01, hammer.n.02, tongs.n.01, ingot.n.01, grindstone.n.01]}
  with_tailors: {concepts: [garmentmaker.n.01, weaver.n.01], beside: [fabric.n.01, loom.n.01, sewing_machine.n.01, scissors.n.01, spinning_wheel.n.01]}
  with_farmers:
    concepts: [farmer.n.01, farmhand.n.01, peasant.n.01, gardener.n.01]
    beside: [hoe.n.01, pitchfork.n.01, scythe.n.01, plow.n.01, farm_machine.n.01, watering_can.n.01, cereal.n.01, hay.n.01, farm_building.n.01]
  with_herders: {concepts: [herder.n.02, farmer.n.01, cowboy.n.01, dairymaid.n.01], beside: [cattle.n.01, sheep.n.01, goat.n.01, horse.n.01, domestic_fowl.n.01]}
  with_miners: {concepts: [miner.n.01], beside: [pick.n.07, shovel.n.01, ore.n.01, rock.n.01, lantern.n.01, handcart.n.01]}
  with_woodcutters: {concepts: [lumberman.n.01, woodcutter.n.01], beside: [ax.n.01, saw.n.02, tree.n.01, log.n.01, stump.n.01]}
  with_musicians: {concepts: [musician.n.01, bard.n.01], beside: [musical_instrument.n.01, microphone.n.01, stage.n.03]}
  with_painters: {concepts: [painter.n.01, sculptor.n.01], beside: [easel.n.01, paintbrush.n.01, painting.n.01, plastic_art.n.01]}
  with_drivers: {concepts: [driver.n.01, coachman.n.01], beside: [motor_vehicle.n.01, bus.n.01, horse-drawn_vehicle.n.01]}
  with_pilots: {concepts: [aviator.n.01, astronaut.n.01], beside: [aircraft.n.01, spacecraft.n.01]}
  with_firefighters: {concepts: [fireman.n.04], beside: [fire_engine.n.01, fire_extinguisher.n.01, hose.n.03, fireplug.n.01, ladder.n.01]}
  with_athletes: {concepts: [athlete.n.01], beside: [ball.n.01, sports_equipment.n.01, sports_implement.n.01, exercise_device.n.01]}
  with_rulers: {concepts: [sovereign.n.01, ruler.n.01, aristocrat.n.01], beside: [throne.n.01, crown.n.04, scepter.n.02, flag.n.01, castle.n.02, knight.n.01]}
  with_children: {concepts: [child.n.01, male_child.n.01, female_child.n.01], beside: [plaything.n.01, ball.n.01]}
  with_monsters:
    concepts: [monster.n.01, evil_spirit.n.01, ghost.n.03, zombi.n.03]
    beside: [coffin.n.01, gravestone.n.01, grave.n.02, skull.n.01, chest.n.02, cave.n.01]
  with_robots: {concepts: [automaton.n.02], beside: [computer.n.01, control_panel.n.01, battery.n.02]}
  with_livestock: {concepts: [bovid.n.01, swine.n.01, domestic_fowl.n.01, horse.n.01], beside: [hay.n.01, manger.n.01, fence.n.01, farm_building.n.01]}
  with_horses: {concepts: [horse.n.01, domestic_ass.n.01], beside: [stable_gear.n.01, saddle.n.01, horse-drawn_vehicle.n.01]}
  with_pets: {concepts: [dog.n.01, cat.n.01], beside: [kennel.n.01, bowl.n.03, bowl.n.01, bone.n.01, ball.n.01, basket.n.01]}
  with_animals: {concepts: [animal.n.01], beside: [tree.n.01, shrub.n.01, grass.n.01, rock.n.01]}
