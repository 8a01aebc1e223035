# Tools, machines, weapons, playthings and vehicles.
kbd: 1
kinds:
  device: {concepts: [device.n.01, equipment.n.01], affords: {pick_up: 0.72, operate: 0.35}}
  implement: {concepts: [implement.n.01], affords: {pick_up: 0.95, wield: 0.25}}
  tool: {concepts: [tool.n.01], affords: {pick_up: 0.96, wield: 0.4}}
  heavy_tool:
    concepts: [ax.n.01, hammer.n.02, mallet.n.03, pick.n.07, knife.n.01, scythe.n.01, sickle.n.01, pitchfork.n.01, crowbar.n.01, flail.n.01, spear.n.02]
    affords: {wield: 0.88, pick_up: 0.96}
  cutting_tool: {concepts: [cutting_implement.n.01, saw.n.02], affords: {cut: 0.95}}
  axe: {concepts: [ax.n.01], affords: {chop: 0.97}}
  digging_tool: {concepts: [shovel.n.01, hand_shovel.n.01, hoe.n.01, pick.n.07], affords: {dig: 0.96, wield: 0.6}}
  farm_implement: {concepts: [plow.n.01, farm_machine.n.01], affords: {pick_up: 0.1, wield: 0.05}}
  anvil: {concepts: [anvil.n.01, millstone.n.03, grindstone.n.01, anchor.n.01], affords: {pick_up: 0.2}}
  utensil: {concepts: [kitchen_utensil.n.01], affords: {cook: 0.7, wield: 0.1}}
  cleaning_tool: {concepts: [cleaning_implement.n.01, brush.n.02], affords: {clean: 0.92}}
  writing_tool: {concepts: [writing_implement.n.01], affords: {write: 0.96, wield: 0.05}}
  stick: {concepts: [stick.n.01, whip.n.01], affords: {wield: 0.75, pick_up: 0.95, operate: 0.02}}
  rod: {concepts: [rod.n.01, bar.n.03], affords: {wield: 0.35, pick_up: 0.75}}
  lever: {concepts: [lever.n.01], affords: {operate: 0.7, pick_up: 0.4, wield: 0.1}}
  hand_lever: {concepts: [compound_lever.n.01, crowbar.n.01], affords: {operate: 0.05, pick_up: 0.95}}
  spar: {concepts: [spar.n.02, rail.n.04, shaft.n.03], affords: {wield: 0.05, pick_up: 0.2}}
  key: {concepts: [key.n.01], affords: {pick_up: 0.98, operate: 0.05}}
  fastener: {concepts: [restraint.n.06], affords: {pick_up: 0.9, operate: 0.05}}
  lock: {concepts: [lock.n.01], affords: {open: 0.7, lock: 0.95}}
  support: {concepts: [support.n.10, strengthener.n.01], affords: {pick_up: 0.5, operate: 0.02}}
  machine_part:
    concepts: [mechanism.n.05, conductor.n.04, electrical_device.n.01, airfoil.n.01, indicator.n.03, stabilizer.n.03]
    affords: {pick_up: 0.65, operate: 0.25}
  control:
    concepts: [control.n.09, faucet.n.01, wall_socket.n.01, doorbell.n.01, pump.n.01]
    affords: {operate: 0.9, pick_up: 0.35, contain: 0.02, push: 0.6}
  hand_control: {concepts: [remote_control.n.01, joystick.n.02], affords: {pick_up: 0.92}}
  pointing_device: {concepts: [mouse.n.04], modelled: 0.24}
  cord: {concepts: [line.n.18, chain.n.03, wire.n.01, cable.n.02, strip.n.02], affords: {pick_up: 0.88, operate: 0.02}}
  trap: {concepts: [trap.n.01, bait.n.02], affords: {pick_up: 0.75, operate: 0.3}}

  machine:
    concepts: [machine.n.01, apparatus.n.01, lifting_device.n.01, heater.n.01, cooling_system.n.02, automaton.n.02]
    affords: {operate: 0.88, pick_up: 0.3}
  power_tool: {concepts: [power_tool.n.01], affords: {operate: 0.92, pick_up: 0.85, wield: 0.35}}
  appliance: {concepts: [appliance.n.02], affords: {operate: 0.96, pick_up: 0.6}}
  large_appliance:
    concepts: [white_goods.n.01, stove.n.01, oven.n.01, microwave.n.02]
    affords: {open: 0.88, contain: 0.7, pick_up: 0.1}
  cooker: {concepts: [stove.n.01, oven.n.01, microwave.n.02, toaster.n.02, barbecue.n.03, grill.n.02], affords: {cook: 0.95, operate: 0.93}}
  mixer: {concepts: [mixer.n.04, food_processor.n.01, coffee_maker.n.01], affords: {operate: 0.95, contain: 0.55, pick_up: 0.8}}
  electronics:
    concepts: [electronic_equipment.n.01, electronic_device.n.01, computer.n.01, camera.n.01, recorder.n.01, record_player.n.01, projector.n.02,
               electro-acoustic_transducer.n.01, fan.n.01, detector.n.01, alarm.n.02, keyboard.n.01, calculator.n.02]
    affords: {operate: 0.9, pick_up: 0.72}
  screen: {concepts: [television_receiver.n.01, display.n.06, desktop_computer.n.01], affords: {pick_up: 0.42, watch: 0.9}}
  recording: {concepts: [memory_device.n.01, cassette.n.01, photographic_paper.n.01], affords: {pick_up: 0.95, operate: 0.15, contain: 0.05}}
  instrument: {concepts: [instrument.n.01, optical_device.n.01], affords: {pick_up: 0.85, operate: 0.35}}
  timepiece: {concepts: [timepiece.n.01], affords: {operate: 0.55, pick_up: 0.8}}
  watch: {concepts: [watch.n.01], affords: {wear: 0.75, pick_up: 0.96}}
  scaffold: {concepts: [instrument_of_execution.n.01, instrument_of_torture.n.01, pillory.n.01], affords: {pick_up: 0.2}}
  lamp:
    concepts: [source_of_illumination.n.01, lamp.n.02, lighter.n.02]
    affords: {operate: 0.88, light: 0.95, pick_up: 0.55, push: 0.1, burn: 0.2}
  hand_light: {concepts: [candle.n.01, torch.n.01, lantern.n.01, flashlight.n.01, lighter.n.02], affords: {pick_up: 0.93, operate: 0.75, burn: 0.55}}
  fixed_light:
    concepts: [streetlight.n.01, lighting_fixture.n.01, floor_lamp.n.01, traffic_light.n.01, searchlight.n.01, flood.n.03]
    evidence: true
    affords: {operate: 0.75, light: 0.9, pick_up: 0.15}
  musical_instrument: {concepts: [musical_instrument.n.01], affords: {play: 0.96, pick_up: 0.9, operate: 0.2}}
  large_instrument: {concepts: [piano.n.01, organ.n.05, harpsichord.n.01], affords: {pick_up: 0.08}}
  noisemaker: {concepts: [acoustic_device.n.01, noisemaker.n.01], affords: {play: 0.4, pick_up: 0.8}}

  weapon: {concepts: [weapon.n.01, club.n.03], affords: {wield: 0.95, pick_up: 0.95, operate: 0.08}}
  blade: {concepts: [sword.n.01, knife.n.02], affords: {cut: 0.9}}
  shooting_weapon: {concepts: [gun.n.01, bow.n.04, sling.n.04, slingshot.n.01], affords: {shoot: 0.97, wield: 0.95, operate: 0.3}}
  projectile: {concepts: [projectile.n.01], affords: {wield: 0.55, throw: 0.7}}
  ammunition: {concepts: [bullet.n.01, cannonball.n.01, pellet.n.02, ammunition.n.01], affords: {wield: 0.35, pick_up: 0.92, shoot: 0.7}}
  explosive: {concepts: [explosive_device.n.01], affords: {wield: 0.55, pick_up: 0.8, throw: 0.85}}
  heavy_weapon:
    concepts: [artillery.n.01, engine.n.04, missile.n.01, weapon_of_mass_destruction.n.01, naval_weaponry.n.01]
    affords: {wield: 0.25, pick_up: 0.12, operate: 0.65, shoot: 0.85}
  shield: {concepts: [shield.n.02], affords: {wield: 0.75, wear: 0.55, pick_up: 0.93}}

  plaything: {concepts: [plaything.n.01, game_equipment.n.01], affords: {play: 0.88, pick_up: 0.92, operate: 0.05}}
  table_game: {concepts: [board_game.n.01, card_game.n.01, computer_game.n.01, table_game.n.01, puzzle.n.02], affords: {play: 0.92, pick_up: 0.65}}
  game_board: {concepts: [board.n.09], affords: {play: 0.85, pick_up: 0.85}}
  ball: {concepts: [ball.n.01, ball.n.06, frisbee.n.01], affords: {throw: 0.97, pick_up: 0.97, play: 0.85}}
  playground:
    concepts: [seesaw.n.01, slide.n.04, swing.n.02, sandbox.n.02, playhouse.n.01, gymnastic_apparatus.n.01, goal.n.03, pool_table.n.01, ride.n.02]
    affords: {play: 0.7, pick_up: 0.08}
  gym_machine: {concepts: [exercise_device.n.01], affords: {operate: 0.7, pick_up: 0.15}}
  sports_gear: {concepts: [sports_equipment.n.01, sports_implement.n.01], affords: {pick_up: 0.92, play: 0.4, operate: 0.03}}

  conveyance: {concepts: [conveyance.n.03], affords: {pick_up: 0.2, ride: 0.4}}
  vehicle:
    concepts: [vehicle.n.01, wheeled_vehicle.n.01, public_transport.n.01, ski_tow.n.01, sidecar.n.02]
    affords: {ride: 0.92, drive: 0.8, pick_up: 0.04, contain: 0.25, open: 0.2, operate: 0.35}
  handcart: {concepts: [handcart.n.01, baby_buggy.n.01, cart.n.01], affords: {push: 0.95, contain: 0.7, ride: 0.5, drive: 0.3, pick_up: 0.12, operate: 0.05}}
  tire: {concepts: [tire.n.01], affords: {wear: 0.02, pick_up: 0.6}}
  riding_board: {concepts: [skateboard.n.01, surfboard.n.01, snowboard.n.01, sled.n.01, ski.n.01], affords: {ride: 0.8, pick_up: 0.75, drive: 0.1, contain: 0.03, operate: 0.05}}
