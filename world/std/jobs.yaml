# Working hours, and work that makes no goods: at a desk, a console, a counter, a throne or an altar.
kbd: 1

attributes:
  work_start: {min: 0, max: 24, default: 8}
  work_end: {min: 0, max: 24, default: 17}
  shifts_worked: {min: 0}
  idle_hours: {min: 0, max: 24}

actions:
  work: {animation: work}
  sweep: {animation: scrub, sound: scrub}

kinds:
  desk_workers: {traits: {tools: [desk.n.01, computer.n.01]}, is: [desk_worker]}
  people_with_paperwork:
    concepts: [businessperson.n.01, administrator.n.01, professional.n.01, executive.n.01, official.n.01, military_officer.n.01]
    is: [paper_worker]
  console_workers: {traits: {tools: [control_panel.n.01, toolbox.n.01]}, is: [console_worker]}
  people_at_the_controls: {concepts: [aviator.n.01, astronaut.n.01, military_officer.n.01, technician.n.01, engineer.n.01], is: [console_worker]}
  lab_workers: {traits: {tools: [microscope.n.01, test_tube.n.01, stethoscope.n.01, caldron.n.01]}, is: [lab_worker]}
  counter_workers: {traits: {tools: [counter.n.01, cash_register.n.01]}, is: [counter_worker]}
  people_at_counters: {concepts: [receptionist.n.01, teller.n.02, librarian.n.01, pharmacist.n.01], is: [counter_worker]}
  bench_workers: {traits: {tools: [anvil.n.01, workbench.n.01, toolbox.n.01, hammer.n.02]}, is: [bench_worker]}
  rulers: {traits: {tools: [throne.n.01]}, is: [enthroned_worker]}
  clergy: {traits: {tools: [altar.n.01]}, is: [altar_worker]}

  desk_stations: {concepts: [desk.n.01, computer.n.01, typewriter.n.01, drafting_table.n.01], is: [desk_station]}
  things_like_desks: {traits: {like: [desk.n.01, computer.n.01]}, is: [desk_station]}
  teaching_stations: {concepts: [blackboard.n.01, lectern.n.01], is: [teaching_station]}
  console_stations: {traits: {like: [control_panel.n.01]}, is: [console_station]}
  engine_stations: {traits: {like: [generator.n.02]}, is: [engine_station]}
  lab_stations: {concepts: [microscope.n.01, lab_bench.n.01, centrifuge.n.01, operating_table.n.01, x-ray_machine.n.01, medicine_chest.n.01], is: [lab_station]}
  things_like_lab_stations: {traits: {like: [x-ray_machine.n.01, litter.n.03]}, is: [lab_station]}
  counter_stations: {concepts: [counter.n.01, cash_register.n.01, booth.n.04, stall.n.03], is: [counter_station]}
  thrones: {concepts: [throne.n.01], is: [throne_station]}
  altars: {concepts: [altar.n.01, altar.n.02, shrine.n.01, dais.n.01], is: [altar_station]}

predicates:
  # Whoever has no day of its own, such as a game's own class, works at all hours.
  on_duty: '!is(it, "dweller") || ((hour() >= it.work_start) == (hour() < it.work_end)) == (it.work_start < it.work_end)'
  workplace_of: >-
    is(it, "desk_station") && (is(judge, "desk_worker") || is(judge, "paper_worker") || is(judge, "lab_worker") || is(judge, "instructor")) ||
    is(it, "console_station") && (is(judge, "console_worker") || is(judge, "desk_worker") || is(judge, "lab_worker")) ||
    is(it, "engine_station") && is(judge, "console_worker") ||
    is(it, "teaching_station") && is(judge, "instructor") ||
    is(it, "lab_station") && is(judge, "lab_worker") ||
    is(it, "counter_station") && is(judge, "counter_worker") ||
    is(it, "bench_station") && is(judge, "bench_worker") ||
    is(it, "throne_station") && is(judge, "enthroned_worker") ||
    is(it, "altar_station") && is(judge, "altar_worker")

classes:
  workstation:
    attributes: [shifts_worked]
    services:
      work_standing:
        action: work
        when: workplace_of(self, actor)
        cost: 12
        slots: 1
        reach: 1
        takes: 30 game min
        do: [self.shifts_worked += 1, actor.spending_money += 0.4, actor.idle_hours = 0]
      work_seated:
        action: work
        when: workplace_of(self, actor) && actor.seated
        slots: 1
        reach: 1.5
        takes: 40 game min
        do: [self.shifts_worked += 1, actor.spending_money += 0.5, actor.idle_hours = 0]
  desk_station: {is: [workstation]}
  console_station: {is: [workstation]}
  engine_station: {is: [workstation]}
  teaching_station: {is: [workstation]}
  lab_station: {is: [workstation]}
  counter_station: {is: [workstation]}
  bench_station: {is: [workstation]}
  throne_station: {is: [workstation, poor_seat], slots: 1}
  altar_station: {is: [workstation]}

  desk_worker: {}
  paper_worker: {}
  console_worker: {}
  lab_worker: {}
  counter_worker: {}
  bench_worker: {}
  enthroned_worker: {}
  altar_worker: {}

goals:
  # It comes after a role's own goals, and so fills the time between them.
  do_shift:
    for: {station: workstation}
    when: on_duty(actor) && actor.boredom < 85 && !actor.visiting && workplace_of(station, actor) && !is(holder(station), "animate")
    want: station.shifts_worked > was(station.shifts_worked)
    priority: 20
    commitment: 30
  # Cleaners sweep, soldiers drill and guards look about them, wherever they have come to.
  odd_job:
    when: (is(actor, "house_worker") || is(actor, "sentry") || is(actor, "exerciser")) && on_duty(actor) && actor.idle_hours > 0.6
    want: actor.idle_hours < 0.1
    priority: 19
    commitment: 30
