# What is placed together, for offering the next object. It holds both ways round.
kbd: 1
kinds:
  seating: {concepts: [seat.n.03], beside: [table.n.02, table.n.03, fireplace.n.01, cushion.n.03]}
  place_setting: {concepts: [tableware.n.01, drinking_vessel.n.01, glass.n.02, table_linen.n.01], beside: [table.n.02, table.n.03]}
  serving: {concepts: [food.n.01, food.n.02], beside: [flatware.n.01, dish.n.01, cutlery.n.02, table.n.02, table.n.03]}
  drinks: {concepts: [beverage.n.01], beside: [drinking_vessel.n.01, glass.n.02, cup.n.01, bottle.n.01]}
  kitchen: {concepts: [kitchen_appliance.n.01, refrigerator.n.01], beside: [kitchen_utensil.n.01, counter.n.01, sink.n.01]}
  bedroom: {concepts: [bed.n.01], beside: [bedclothes.n.01, pillow.n.01, wardrobe.n.01, chest_of_drawers.n.01]}
  bathroom: {concepts: [plumbing_fixture.n.01, bathtub.n.01], beside: [towel.n.01, toiletry.n.01, cleansing_agent.n.01, mirror.n.01]}
  study: {concepts: [desk.n.01, bookcase.n.01], beside: [book.n.01, book.n.02, writing_implement.n.01, computer.n.01, lamp.n.01]}
  dressing: {concepts: [wardrobe.n.01, chest_of_drawers.n.01], beside: [clothing.n.01]}
  workshop: {concepts: [workbench.n.01, anvil.n.01], beside: [hand_tool.n.01]}
  armory: {concepts: [weapon.n.01], beside: [armor.n.01, armor_plate.n.01]}
  shooting: {concepts: [gun.n.01], beside: [ammunition.n.01, bullet.n.01]}
  archery: {concepts: [bow.n.04], beside: [arrow.n.02, quiver.n.03]}
  locking: {concepts: [key.n.01], beside: [door.n.01, gate.n.01, chest.n.02, lock.n.01]}
  walling: {concepts: [wall.n.01], beside: [door.n.01, window.n.01, floor.n.01, roof.n.01]}
  woodland: {concepts: [tree.n.01], beside: [rock.n.01, grass.n.01, stump.n.01, log.n.01, flower.n.01]}
