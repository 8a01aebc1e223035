# What places are made of. Whatever else the suggester says belongs in one is added to it. Model-labelled.
kbd: 1
places:
  # What any room, building or open place is, if no other entry is nearer.
  room:
    concepts: [room.n.01]
    area: 9
    floor: [wood, wooden, tile]
    has: {wall_light: 1 per 11 m2, ceiling_light: 1 per 22 m2}
  decorated_room: {is: room, has: {hanging: 1 per 22 m2, picture: 1 per 14 m2}}
  building:
    concepts: [building.n.01, establishment.n.04, facility.n.01, workplace.n.01, building_complex.n.01, station.n.01]
    is: decorated_room
    area: 35
    usual: 6
    needs: {shop_counter: 1, waiting_seat: 0.4 each}
    has: {shelf: 2, plant: 2}
    people: {clerk: 1, villager: rest}
    rooms: {study: 1, storeroom: 1}
  grounds: {concepts: [tract.n.01], open: true, area: 120, floor: [grass, dirt], has: {tree: 3, bench: 2, bush: 5}, people: {villager: rest}, usual: 4}
  corridor: {concepts: [corridor.n.01], is: room, has: {wall_light: 1 per 9 m2, picture: 1 per 12 m2}}

  # Rooms of a home.
  kitchen:
    concepts: [kitchen.n.01, galley.n.03]
    is: room
    floor: [kitchen, tile, stone]
    meets: [eat, drink]
    usual: 2
    holds: 60
    needs: {stove: 0.1 each, sink: 1, fridge: 0.07 each}
    has: {counter: 0.25 each, worktable: 1, crate: 1, barrel: 1, hood: 2, wall_cabinet: 2, shelf: 1, cookware: 3, appliance: 2}
    people: {cook: 0.06 each}
  bedroom:
    concepts: [bedroom.n.01]
    is: decorated_room
    meets: [sleep]
    usual: 2
    holds: 2
    needs: {bed: 1 each}
    has: {nightstand: 1 each, wardrobe: 1, chest: 1, rug: 1, lamp: 1}
    people: {villager: rest}
  dormitory: {concepts: [dormitory.n.02], is: bedroom, usual: 4, holds: 4, has: {chest: 0.5 each}}
  bathroom: {concepts: [bathroom.n.01, toilet.n.01], is: room, period: modern, area: 5, floor: [tile, stone], usual: 1, needs: {toilet: 1, washbasin: 1}, has: {bath: 1, mirror: 1, towel_rail: 1}}
  living_room:
    concepts: [living_room.n.01, den.n.04, lounge.n.02]
    is: decorated_room
    area: 16
    usual: 3
    holds: 12
    needs: {table: 0.8 each}
    has: {sofa: 1, coffee_table: 1, tv_stand: 1, television: 1, armchair: 1, bookcase: 1, fireplace: 1, floor_lamp: 1, plant: 1, rug: 1, book: 2, candle: 1}
    people: {villager: rest}
  dining_room:
    concepts: [dining_room.n.01]
    is: decorated_room
    usual: 6
    holds: 30
    needs: {table: 1 each}
    has: {chandelier: 1, dish: 1 each, cabinet: 1, candle: 0.25 each, plant: 1}
    people: {villager: rest}
  study:
    concepts: [study.n.05]
    like: [office.n.01, library.n.01]
    is: decorated_room
    usual: 1
    needs: {desk: 1}
    has: {computer: 1, bookcase: 2, chest: 1, book: 2, candle: 1}
  storeroom:
    concepts: [storeroom.n.01, cellar.n.01, cellar.n.03, storage_space.n.01]
    like: [warehouse.n.01]
    is: room
    area: 11
    floor: [stone, tile, dirt]
    usual: 1
    has: {shelf: 1, crate: 3, barrel: 2, box: 2}

  # Homes.
  home:
    concepts: [dwelling.n.01, house.n.01, housing.n.01]
    usual: 4
    holds: 4
    rooms: {living_room: 1, kitchen: 1, bedroom: 1, bathroom: 1}
    people: {villager: rest}
  cottage:
    concepts: [bungalow.n.01, hovel.n.01, hut.n.01, cabin.n.02, farmhouse.n.01]
    like: [kitchen.n.01]
    is: decorated_room
    period: old
    meets: [eat, drink]
    area: 20
    usual: 3
    holds: 4
    needs: {stove: 1, sink: 1, table: 1 each}
    has: {fridge: 1, barrel: 1, shelf: 1, dish: 1 each, candle: 1, bottle: 1, book: 1}
    rooms: {bedchamber: 1}
    people: {villager: rest}
  bedchamber: {is: dormitory}
  # Where the people of a place without beds go at night.
  lodgings: {concepts: [boarding_house.n.01, dormitory.n.01], usual: 8, holds: 24, rooms: {lounge: 1, dormitory: 1}, people: {villager: rest}}
  lounge: {like: [living_room.n.01], is: decorated_room, area: 16, has: {sofa: 1, coffee_table: 1, table: 1, bookcase: 1, plant: 1, chest: 1, book: 2, candle: 1}}

  # Eating and drinking.
  tavern:
    concepts: [tavern.n.01, barroom.n.01, hostel.n.01]
    is: decorated_room
    period: old
    area: 55
    floor: [stone, tile, wood]
    usual: 12
    holds: 36
    needs: {bar: 0.17 each, keg: 1, table: 1.3 each}
    has: {chandelier: 1 per 30 m2, fireplace: 1, barrel: 3, shelf: 2, instrument: 1, shield: 1, candle: 0.4 each, dish: 0.6 each, cup: 0.5 each, bottle: 0.6 each}
    people: {bartender: 0.03 each, waiter: 0.08 each, customer: rest}
    rooms: {kitchen: 1, storeroom: 1, dormitory: 1}
  restaurant:
    concepts: [restaurant.n.01]
    like: [dining_room.n.01]
    is: decorated_room
    area: 40
    usual: 12
    holds: 40
    needs: {table: 1.4 each}
    has: {chandelier: 1 per 30 m2, shop_counter: 1, till: 1, plant: 3, dish: 1 each, menu: 0.4 each, cup: 0.5 each, meal: 0.3 each}
    people: {waiter: 0.12 each, customer: rest}
    rooms: {kitchen: 1, storeroom: 1}
  hotel:
    concepts: [hotel.n.01]
    like: [living_room.n.01]
    is: decorated_room
    area: 30
    usual: 10
    needs: {shop_counter: 1}
    has: {chandelier: 1, sofa: 2, coffee_table: 1, armchair: 2, plant: 3, rug: 1}
    people: {receptionist: 1, janitor: 0.05 each, tourist: rest}
    rooms: {kitchen: 1, dining_room: 1, bedroom: 1}

  # Trade and craft.
  shop:
    concepts: [shop.n.01, mercantile_establishment.n.01]
    is: decorated_room
    area: 26
    usual: 4
    needs: {shop_counter: 1}
    has: {till: 1, shelf: 4, crate: 2, barrel: 1, chest: 1}
    people: {shopkeeper: 1, villager: rest}
    rooms: {storeroom: 1}
  bakery: {concepts: [bakery.n.01], like: [kitchen.n.01], is: shop, meets: [eat], needs: {stove: 1}, has: {fridge: 1, meal: 4, shelf: 2}, people: {baker: 1, villager: rest}}
  smithy:
    concepts: [forge.n.02]
    is: room
    period: old
    area: 24
    usual: 2
    floor: [stone, tile, dirt]
    needs: {forge: 1, anvil: 1}
    has: {workbench: 1, barrel: 2, crate: 1, chest: 1, shield: 2}
    people: {blacksmith: rest}
  workshop:
    concepts: [workshop.n.01, garage.n.02, garage.n.01]
    is: room
    area: 22
    usual: 2
    holds: 8
    needs: {workbench: 1 each}
    has: {shelf: 2, crate: 2, machine: 1, barrel: 1}
    people: {craftsman: rest}
  factory: {concepts: [factory.n.01, plant.n.01], is: workshop, area: 70, usual: 8, holds: 16, floor: [concrete, metal, tile], has: {machine: 0.5 each, crate: 4}, rooms: {storeroom: 1, study: 1}}
  warehouse: {concepts: [storehouse.n.01], is: storeroom, area: 60, usual: 3, needs: {desk: 1}, has: {shelf: 5, crate: 8, barrel: 5, box: 6}, people: {clerk: 1, janitor: rest}}
  office:
    concepts: [office.n.01, office_building.n.01, bank.n.09]
    is: decorated_room
    usual: 8
    holds: 16
    floor: [carpet, tile, wood]
    needs: {office_desk: 1 each, computer: 1 each}
    has: {cabinet: 2, bookcase: 1, water_cooler: 1, plant: 2, bin: 1, sofa: 1}
    people: {manager: 1, janitor: 0.04 each, clerk: rest}
    rooms: {break_room: 1, study: 1, bathroom: 0}
  break_room: {like: [kitchen.n.01], is: room, floor: [kitchen, tile], meets: [eat, drink], holds: 40, needs: {stove: 0.1 each, sink: 1, table: 0.5 each}, has: {fridge: 0.07 each, counter: 2, worktable: 1, appliance: 2, water_cooler: 1, cup: 2}}

  # Care and learning.
  clinic:
    concepts: [clinic.n.03, medical_building.n.01]
    like: [hospital.n.01]
    is: decorated_room
    area: 24
    usual: 8
    floor: [tile]
    needs: {shop_counter: 1, waiting_seat: 0.4 each}
    has: {computer: 1, plant: 2, water_cooler: 1, book: 1}
    people: {receptionist or nurse: 1, patient: rest}
    rooms: {surgery: 1, ward: 1, break_room: 1, bathroom: 0}
  hospital: {concepts: [hospital.n.01], is: clinic, usual: 12}
  morgue: {concepts: [morgue.n.01], is: room, area: 24, usual: 2, floor: [tile], needs: {operating_table: 2, desk: 1}, has: {specimen_fridge: 3, coffin: 2, washbasin: 1, cabinet: 1}, people: {doctor: rest}}
  surgery:
    concepts: [surgery.n.02, operating_room.n.01]
    like: [hospital.n.01]
    is: room
    floor: [tile]
    usual: 2
    holds: 12
    needs: {operating_table: 1, desk: 1, medicine: 2}
    has: {washbasin: 1, cabinet: 1, computer: 1}
    people: {doctor: 0.13 each}
  ward: {concepts: [ward.n.03, sickbay.n.01], like: [hospital.n.01], is: room, floor: [tile], meets: [sleep], usual: 6, holds: 12, needs: {sickbed: 1 each, desk: 1}, has: {cabinet: 1, nightstand: 0.5 each, medicine: 2}, people: {nurse: 0.1 each, patient: rest}}
  school:
    concepts: [school.n.02, classroom.n.01]
    is: decorated_room
    usual: 10
    holds: 20
    needs: {blackboard: 1, school_desk: 1 each, book: 0.3 each}
    has: {desk: 1, bookcase: 2}
    people: {teacher: 0.05 each, student: rest}
  library:
    concepts: [library.n.01, library.n.05, library.n.03]
    is: decorated_room
    area: 35
    usual: 6
    holds: 24
    needs: {bookcase: 5, table: 1 each, book: 0.7 each}
    has: {desk: 1, armchair: 2, candle: 2, plant: 1}
    people: {librarian: 1, student: rest}
  laboratory:
    concepts: [lab.n.01]
    is: room
    floor: [tile, metal]
    usual: 4
    holds: 10
    needs: {workbench: 0.5 each, desk: 0.5 each, book: 1}
    has: {computer: 0.5 each, console: 1, specimen_fridge: 1, cabinet: 2, washbasin: 1}
    people: {scientist: rest}
    rooms: {storeroom: 1}
  church:
    concepts: [place_of_worship.n.01, church.n.02, monastery.n.01]
    is: decorated_room
    period: old
    area: 45
    usual: 10
    floor: [stone, tile]
    needs: {altar: 1, pew: 0.8 each}
    has: {chandelier: 1 per 30 m2, hanging: 1 per 12 m2, lectern: 1, statue: 2, candle: 3, book: 1}
    people: {priest: 1, villager: rest}
  gym: {concepts: [gymnasium.n.02], is: room, area: 40, usual: 6, needs: {training_aid: 0.7 each}, has: {bench: 2, water_cooler: 1, wardrobe: 2}, people: {athlete: rest}}
  theater: {concepts: [theater.n.01], is: decorated_room, area: 50, usual: 12, needs: {lectern: 1, pew: 0.8 each}, has: {instrument: 1}, people: {singer: 1, dancer: 1, villager: rest}}

  # Strongholds and ships.
  castle:
    concepts: [castle.n.02, palace.n.01, stronghold.n.01, hall.n.03]
    is: decorated_room
    period: old
    area: 80
    usual: 14
    floor: [stone, tile]
    needs: {throne: 1, table: 1 each}
    has: {chandelier: 1 per 30 m2, hanging: 1 per 12 m2, fireplace: 1, chest: 2, shield: 3, statue: 2, dish: 0.8 each, candle: 0.3 each, bottle: 0.3 each}
    people: {king: 1, servant: 0.1 each, guard: 0.25 each, villager: rest}
    rooms: {kitchen: 1, armory: 1, storeroom: 1, dormitory: 1}
  armory: {concepts: [arsenal.n.02, armory.n.03], is: room, area: 18, usual: 2, floor: [stone, tile], needs: {training_aid: 1, chest: 1}, has: {shelf: 2, chest: 1, shield: 3, barrel: 1}, people: {guard: 1}}
  guardhouse:
    concepts: [guardroom.n.02, guardhouse.n.01, barrack.n.01, fortification.n.01]
    is: decorated_room
    period: old
    usual: 4
    holds: 24
    floor: [stone, tile]
    needs: {table: 1 each, chest: 1}
    has: {training_aid: 1, shield: 2, barrel: 2, bottle: 2, candle: 1}
    people: {guard or police_officer: rest}
    rooms: {dormitory: 1}
  dungeon: {concepts: [dungeon.n.02], is: guardhouse, usual: 6, area: 35, has: {chest: 2, crate: 2}, rooms: {cell: 3, storeroom: 1, dormitory: 1}}
  cell: {concepts: [cell.n.07], is: room, area: 7, usual: 1, holds: 2, floor: [dirt, stone, tile], meets: [sleep], needs: {bed: 1 each}, has: {toilet: 1, litter: 1}, people: {prisoner: rest}}
  jail:
    concepts: [jail.n.01, correctional_institution.n.01]
    like: [prison.n.01]
    is: decorated_room
    area: 20
    usual: 5
    floor: [stone, concrete, tile]
    needs: {desk: 1, safe: 1}
    has: {wardrobe: 1, bench: 1}
    people: {guard or police_officer: 0.2 each, prisoner: rest}
    rooms: {cell: 1}
  prison: {concepts: [prison.n.01], is: jail, usual: 12, rooms: {kitchen: 1, dining_room: 1, cell: 1}}
  police_station:
    concepts: [police_station.n.01]
    is: decorated_room
    usual: 6
    holds: 16
    floor: [tile]
    needs: {shop_counter: 1, office_desk: 0.5 each, safe: 1}
    has: {computer: 0.5 each, waiting_seat: 1, cabinet: 1, water_cooler: 1}
    people: {police_officer: rest}
    rooms: {break_room: 1, cell: 2}
  spaceship:
    concepts: [spacecraft.n.01, space_station.n.01, starship.n.01]
    is: room
    area: 30
    usual: 6
    holds: 16
    floor: [metal, tile]
    needs: {console: 0.7 each}
    has: {office_desk: 1, computer: 1, machine: 1}
    people: {engineer: 0.2 each, scientist: 0.2 each, astronaut: rest}
    rooms: {break_room: 1, laboratory: 1, storeroom: 1, dormitory: 1}

  # Out of doors.
  square: {concepts: [public_square.n.01], like: [street.n.01], open: true, area: 130, usual: 4, floor: [cobble, cobblestone, stone, tile], meets: [drink], needs: {well: 1}, has: {street_light: 4, bench: 4, cart: 1, hitching_post: 2}, people: {villager: rest}}
  street: {concepts: [street.n.01], open: true, area: 80, usual: 4, floor: [road, path, cobble, cobblestone, dirt, stone], has: {street_light: 2, bench: 2}, people: {villager: rest}}
  yard: {concepts: [yard.n.02], open: true, area: 30, usual: 2, has: {street_light: 1, barrel: 1 per 30 m2, crate: 1 per 50 m2, bush: 1 per 12 m2, cart: 1 per 90 m2}}
  woods: {concepts: [forest.n.02], open: true, area: 200, usual: 2, needs: {tree: 2}, has: {tree: 1 per 60 m2, bush: 1 per 60 m2, rock: 1 per 150 m2}, people: {woodcutter: rest}}
  market:
    concepts: [marketplace.n.02, market.n.05, grocery_store.n.01]
    open: true
    period: old
    area: 70
    usual: 6
    floor: [cobble, cobblestone, stone, tile]
    needs: {stall: 0.6 each}
    has: {crate: 2, barrel: 3, box: 2, cart: 1}
    people: {merchant: 0.3 each, villager: rest}
  farm:
    concepts: [farm.n.01, field.n.01, farm_building.n.01, garden.n.01]
    open: true
    period: old
    area: 80
    usual: 3
    floor: [soil, farm]
    needs: {crop: 4 each, trough: 1}
    has: {hay: 2, livestock: 2, cart: 1, crate: 1}
    people: {farmer: rest}
  camp: {concepts: [camp.n.01, camp.n.03, camp.n.08], open: true, period: old, area: 90, usual: 5, floor: [dirt, grass], meets: [eat, drink, sleep], needs: {campfire: 0.15 each, bedroll: 1 each, chest: 1, trough: 1}, has: {tent: 0.4 each, bench: 2, barrel: 2, crate: 2}, people: {guard: 1, hunter: 1, villager: rest}}
  graveyard: {concepts: [cemetery.n.01], open: true, period: old, area: 80, usual: 2, floor: [dirt, grass], needs: {grave: 12}, has: {tree: 1, bench: 1}, people: {gravedigger: 1, villager: rest}}

  # Settlements. Workplaces are taken in this order, for as long as there are people to work in them.
  village:
    concepts: [village.n.02, settlement.n.06, village.n.01]
    like: [street.n.01, market.n.05, farm.n.01]
    period: old
    usual: 24
    buildings: {tavern: 0.02 each, farm: 0.06 each, smithy: 0.02 each, shop: 0.02 each, church: 0.01 each, bakery: 0.02 each, market: 0.02 each, workshop: 0.03 each, guardhouse: 0.01 each, cottage: rest}
    people: {villager: rest}
  town:
    concepts: [town.n.01, municipality.n.01, district.n.01]
    like: [street.n.01, park.n.02]
    usual: 40
    buildings: {restaurant: 0.02 each, shop: 0.03 each, office: 0.02 each, clinic: 0.01 each, workshop: 0.02 each, bakery: 0.02 each, library: 0.01 each, grounds: 0.01 each, home: rest}
    people: {citizen: rest}
  # With a kit of an earlier age, old_town stands for town, and likewise for any place.
  old_town: {is: village, usual: 40}
