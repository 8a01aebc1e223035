# Characters, and what each role wants.
kbd: 1
kinds:
  person: {concepts: [person.n.01, operator.n.02], character: true, affords: {talk: 0.95, fight: 0.55, pick_up: 0.02}}
  # What ConceptNet says of people by origin, faith, sex or age is mostly prejudice.
  people_by_origin:
    concepts: [inhabitant.n.01, person_of_color.n.01, white.n.01, african.n.01, jew.n.01, native.n.01, religious_person.n.01, homosexual.n.01,
               male.n.02, female.n.02, unpleasant_person.n.01, simpleton.n.01]
    evidence: false
  townsperson:
    concepts: [man.n.01, woman.n.01, child.n.01, male_child.n.01, female_child.n.01, oldster.n.01, villager.n.01, citizen.n.01, parent.n.01]
    evidence: false
    goals: {sit: 0.6, eat: 0.65}
  creature:
    concepts: [imaginary_being.n.01, spiritual_being.n.01, ghost.n.03, zombi.n.03]
    character: true
    evidence: true
    affords: {pick_up: 0.03}
  monster: {concepts: [monster.n.01, evil_spirit.n.01, zombi.n.03, enemy.n.02], affords: {fight: 0.92}, goals: {fight: 0.88}}
  robot: {concepts: [automaton.n.02], character: true}
  patron:
    concepts: [customer.n.01, guest.n.01, diner.n.01]
    goals: {sit: 0.9, eat: 0.95, drink: 0.8, read: 0.85, serve: 0.02, clean: 0.02, cook: 0.02, sell: 0.02}
  shopper: {concepts: [customer.n.01], goals: {buy: 0.9}}
  traveler: {concepts: [tourist.n.01, passenger.n.01, visitor.n.01, spectator.n.01], goals: {sit: 0.7}}
  attendant:
    concepts: [dining-room_attendant.n.01, servant.n.01, steward.n.03]
    goals: {serve: 0.95, clean: 0.85, sit: 0.05, eat: 0.05, read: 0.05}
  host: {concepts: [bartender.n.01, barmaid.n.01, host.n.08, attendant.n.01, publican.n.01], goals: {serve: 0.9, sell: 0.45, clean: 0.6}}
  cleaner: {concepts: [cleaner.n.03, janitor.n.01, domestic.n.01, charwoman.n.01, washer.n.01, garbage_man.n.01], goals: {clean: 0.95}}
  cook: {concepts: [cook.n.01, baker.n.02, baker.n.01], goals: {cook: 0.96}}
  merchant: {concepts: [merchant.n.01, salesperson.n.01, cashier.n.02], goals: {sell: 0.95, buy: 0.45}}
  fighter:
    concepts: [serviceman.n.01, warrior.n.01, combatant.n.01, knight.n.01, mercenary.n.01, archer.n.01, gunman.n.01, marksman.n.01, attacker.n.01, murderer.n.01, pirate.n.02, viking.n.01, ninja.n.01]
    affords: {fight: 0.85}
    goals: {fight: 0.93, serve: 0.03}
  killer: {concepts: [murderer.n.01], goals: {steal: 0.2}}
  guard: {concepts: [defender.n.01, lookout.n.01, lawman.n.01, lifeguard.n.01], goals: {guard: 0.92, fight: 0.45, serve: 0.05}}
  thief: {concepts: [thief.n.01], goals: {steal: 0.96}}
  criminal: {concepts: [criminal.n.01, rogue.n.01], goals: {steal: 0.6, fight: 0.45}}
  healer: {concepts: [health_professional.n.01, therapist.n.01, paramedic.n.01, medical_officer.n.01, pharmacist.n.01], goals: {heal: 0.94, fight: 0.05}}
  cleric: {concepts: [spiritual_leader.n.01, religious.n.01, pilgrim.n.03, believer.n.02], goals: {pray: 0.94}}
  magician: {concepts: [sorcerer.n.01], goals: {read: 0.55, study: 0.55, fight: 0.45}}
  teacher: {concepts: [educator.n.01, trainer.n.01], goals: {teach: 0.95, read: 0.55}}
  scholar: {concepts: [student.n.01, schoolchild.n.01, scholar.n.01, scientist.n.01, librarian.n.01], goals: {study: 0.88, read: 0.85, sit: 0.55}}
  builder: {concepts: [builder.n.03, mason.n.04, carpenter.n.01, bricklayer.n.01, construction_worker.n.01, roofer.n.01], goals: {build: 0.93, repair: 0.45}}
  repairer: {concepts: [mender.n.01, automobile_mechanic.n.01, machinist.n.01, plumber.n.01, electrician.n.01, technician.n.01, engineer.n.01], goals: {repair: 0.88}}
  artisan: {concepts: [craftsman.n.03, smith.n.10, maker.n.01], goals: {craft: 0.85}}
  farmer: {concepts: [farmer.n.01, farmhand.n.01, peasant.n.01, gardener.n.01, herder.n.02], goals: {farm: 0.9}}
  hunter: {concepts: [hunter.n.01, poacher.n.01], goals: {hunt: 0.96}}
  driver: {concepts: [driver.n.01, coachman.n.01], goals: {drive: 0.96}}
  flier: {concepts: [aviator.n.01], goals: {drive: 0.6}}
  athlete: {concepts: [athlete.n.01], goals: {play: 0.8}}
  singer: {concepts: [singer.n.01, bard.n.01], goals: {sing: 0.95, play: 0.4}}
  musician: {concepts: [musician.n.01], goals: {play: 0.85}}
